import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from sacrebleu import corpus_bleu, corpus_chrf

from benchmarks import quality
from benchmarks.quality import Result, Trial, families_of
from benchmarks.rows import read, write
from benchmarks.sets import BenchmarkSet
from selector.choice import Choice
from selector.errors import UsageError
from training.evaluation import cross_validation as cv
from training.targets.significance import Estimate

EXAMPLE = Path(__file__).parents[2] / "examples" / "syllabus.tsv"
TASK = BenchmarkSet("syllabus", "even", "sv", "en", ("rbmt", "smt"), EXAMPLE)
ROWS = read(EXAMPLE)[:102]


def cells(table):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()[2:]]


def test_each_block_is_chosen_by_a_model_trained_on_the_other_four(monkeypatch, one_fold):
    seen, train = [], quality.train
    monkeypatch.setattr(
        quality, "train", lambda job, given: seen.append(read(job.data[0])) or train(job, given)
    )
    choices = list(quality.held_out_choices(Trial(TASK, ROWS), {"features": ("surface",)}))
    assert all(each.text == row[each.engine] for each, row in zip(choices, ROWS, strict=True))
    blocks = [(0, 20), (20, 40), (40, 61), (61, 81), (81, 102)]
    for rows, (start, stop) in zip(seen, blocks, strict=True):
        assert [row["source"] for row in rows] == [r["source"] for r in ROWS[:start] + ROWS[stop:]]


def test_gains_are_sacrebleus_over_the_engine_with_the_best_bleu():
    shorter = [min(TASK.engines, key=lambda engine: len(row[engine])) for row in ROWS]
    choices = [Choice(row[e], e, 0.5, "model") for row, e in zip(ROWS, shorter, strict=True)]
    first = {"first": lambda rows: [0] * len(rows)}
    ours, peer = quality.measure(Trial(TASK, ROWS), {"shorter": lambda _: choices}, first)

    references, chosen = [[row["reference"] for row in ROWS]], list(map(str, choices))
    outputs = ([row[engine] for row in ROWS] for engine in TASK.engines)
    best = max(outputs, key=lambda texts: corpus_bleu(texts, references).score)
    for gain, metric in [(ours.bleu.value, corpus_bleu), (ours.chrf, corpus_chrf)]:
        expected = metric(chosen, references).score - metric(best, references).score
        assert gain == pytest.approx(expected)
    assert 0 < ours.calibration_error < 0.5
    assert (peer.chooser, peer.calibration_error) == ("first", None)


def test_consensus_is_a_peer_only_among_three_or_more_engines():
    three = replace(TASK, engines=(*TASK.engines, "third"))
    rows = [row | {"third": row["smt"]} for row in ROWS]
    assert not list(quality.measure(Trial(TASK, rows), {}))
    assert [each.chooser for each in quality.measure(Trial(three, rows), {})] == ["chrF consensus"]


def test_a_learning_curve_goes_from_the_general_model_to_all_rows(tmp_path, monkeypatch, capsys):
    entry = {"pair": "sv-en", "engines": TASK.engines, "file": "rows"}
    index = {kind: entry | {"kind": kind} for kind in ("even", "pool")}
    (tmp_path / "index.json").write_text(json.dumps(index))
    write(tmp_path / "rows.tsv", ROWS[:100], list(ROWS[0]))
    sizes = []

    def train(job, given):
        sizes.append(len(read(job.data[0])))
        shutil.copytree(EXAMPLE.parents[1] / "tests/released/format-1/model", job.folder)

    monkeypatch.setattr(quality, "train", train)
    assert quality.main([str(tmp_path), "--presets", "fast", "--prefer", "--curve", "60"]) == 0
    by_set, _ = capsys.readouterr().out.split("\n\n")
    choosers = ["general", "general, --prefer", "fast, 60 rows", "fast"]
    assert [(line[0], line[2]) for line in cells(by_set)] == [("even", each) for each in choosers]
    assert sizes == [60] * 5 + [80] * 5


def test_a_variant_is_cross_validated_with_its_own_families_alone(monkeypatch):
    used, real = set(), cv.load

    def load(package, data):
        used.add(tuple(package.manifest.families))
        return real(package, data)

    monkeypatch.setattr(cv, "load", load)
    variants = {"one": ("surface",), "two": ("surface", "unknowns")}
    assert len(quality._variant_gains(Trial(TASK, ROWS), "paper", variants)) == 2
    assert used == set(variants.values())


def test_a_kind_gets_its_mean_and_its_worst():
    results = [Result(TASK, "fast", 20, Estimate(g, 0, 0), 2 * g, 0.02) for g in (1.0, -0.5)]
    _, by_kind = quality.tables(results).split("\n\n")
    assert cells(by_kind) == [["even", "2", "fast", "+0.25", "-0.50", "+0.50", "0.020"]]


def test_a_family_adds_what_is_lost_without_it_or_won_with_it(monkeypatch):
    worth = {"language": 0.3, "pos": -0.1}

    def gains(trial, preset, variants):
        return [sum(worth.get(family, 0) for family in each) for each in variants.values()]

    monkeypatch.setattr(quality, "_variant_gains", gains)
    lines = {name: rest for name, *rest in cells(quality.family_table([Trial(TASK, ROWS)], "fast"))}
    assert lines["language"] == lines["all n-gram confidence"]
    assert lines["language"] == ["left out", "+0.00", "+0.30", "1 of 1"]
    assert lines["pos"] == ["added", "+0.20", "-0.10", "0 of 1"]


def test_only_a_family_that_can_go_is_left_out():
    assert families_of("paper", ["pos"]) == ("surface", "unknowns", "dependencies")
    with pytest.raises(UsageError, match="surface"):
        families_of("fast", ["surface"])


def test_memory_is_taken_from_the_columns_of_the_sets_languages(tmp_path, monkeypatch):
    memory = write(tmp_path / "all.tsv", [{"de": "Kurs", "en": "course"}], ["de", "en"])
    jobs = []
    monkeypatch.setattr(quality, "train", lambda job, _: jobs.append(job))
    Trial(TASK, ROWS, memory).train(ROWS, {}, tmp_path)
    assert read(jobs[0].memory[0]) == [{"reference": "course"}]


def test_post_edits_are_left_to_their_own_benchmark(tmp_path, capsys):
    index = {"qt": {"kind": "edits", "pair": "en-de", "engines": ["a", "b"]}}
    (tmp_path / "index.json").write_text(json.dumps(index))
    (tmp_path / "qt.tsv").touch()
    assert quality.main([str(tmp_path), "edits"]) == 1
    assert "benchmarks.edits" in capsys.readouterr().err
