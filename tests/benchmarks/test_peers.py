from pathlib import Path

from sacrebleu import sentence_chrf

from benchmarks.commands import python, run
from benchmarks.peers import PlainScript, consensus
from benchmarks.rows import read, write

ROWS = read(Path(__file__).parents[2] / "examples" / "syllabus.tsv")


def test_consensus_takes_the_candidate_that_sacrebleus_chrf_finds_nearest_the_others():
    rows = [[row["rbmt"], row["smt"], row["reference"]] for row in ROWS[:40]]
    for texts, best in zip(rows, consensus(rows), strict=True):
        totals = [sum(sentence_chrf(text, [other]).score for other in texts) for text in texts]
        assert totals[best] > max(totals) - 1e-3


def test_the_consensus_script_gives_a_line_for_each_row(tmp_path):
    path = write(tmp_path / "rows.tsv", ROWS, ["source", "rbmt", "smt"], header=False)
    pairs = [[row["rbmt"], row["smt"]] for row in ROWS]
    expected = [pair[best] for pair, best in zip(pairs, consensus(pairs), strict=True)]
    assert run(python("-m", "benchmarks.peers", path)).stdout.decode().splitlines() == expected


def test_the_plain_script_learns_to_avoid_a_cut_off_output():
    rows = []
    for at, row in enumerate(ROWS[:100]):
        pair = row["reference"], row["reference"].split()[0]
        rows.append([row["source"], *(pair if at % 2 else pair[::-1])])
    script = PlainScript(rows, [row["reference"] for row in ROWS[:100]], ("sv", "en"))
    source, whole = "Kursen ges på svenska under hösten.", "The course is in Swedish in autumn."
    assert script.choose(source, whole, "The") == script.choose(source, "The", whole) == whole
