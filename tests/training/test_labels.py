import random
from itertools import product

import numpy as np
import pytest

from tests.training.made_up import make_rows, save
from training.settings import Schedule
from training.targets.anneal import anneal, selected
from training.targets.labels import ngram_labels, winners
from training.targets.metrics import METRICS

BLEU = METRICS["bleu"]("en")
OF_TEXT = list(METRICS)


def random_texts(rows, engines, seed):
    """Outputs that lose, change and add words, so that length matters too."""
    rng = random.Random(seed)

    def spoil(words):
        edits = (rng.choices([[w], [], ["x"], [w, "y"]], [7, 1.5, 1, 0.7])[0] for w in words)
        return " ".join(word for edit in edits for word in edit)

    references = [rng.choices("abcdefgh", k=rng.randint(1, 12)) for _ in range(rows)]
    outputs = [[spoil(words) for _ in range(engines)] for words in references]
    return outputs, list(map(" ".join, references))


def objective_of(counts, labels, metric=BLEU):
    return metric.objective(selected(counts, labels).sum(axis=0))


def brute_force(counts, metric=BLEU):
    def every_sum(rows):
        sums = np.zeros((1, counts.shape[2]))
        for row in rows:
            sums = (sums[:, None] + row).reshape(-1, counts.shape[2])
        return sums

    heads = every_sum(counts[:8])
    return max(metric.objective(heads + tail).max() for tail in every_sum(counts[8:]))


@pytest.mark.parametrize("name", OF_TEXT)
@pytest.mark.parametrize("engines", [2, 3])
def test_annealing_equals_brute_force(name, engines):
    metric = METRICS[name]("en")
    for rows, seed in [*product((1, 2, 5, 10), range(3)), (14, 0)]:
        counts = metric.count(*random_texts(rows, engines, seed))
        found = anneal(counts, metric.objective, Schedule(), seed)
        assert objective_of(counts, found.labels, metric) == pytest.approx(
            brute_force(counts, metric)
        )


@pytest.mark.parametrize(
    "schedule",
    [Schedule(move_size=3), Schedule(move_size=99), Schedule(cooling=0.1), Schedule(patience=1)],
    ids=str,
)
def test_other_schedules_reach_the_best_too(schedule):
    counts = BLEU.count(*random_texts(12, 2, 5))
    found = anneal(counts, BLEU.objective, schedule, 0)
    assert objective_of(counts, found.labels) == pytest.approx(brute_force(counts))


@pytest.fixture(scope="module")
def counts():
    return BLEU.count(*random_texts(1200, 2, 0))


def test_on_many_rows_no_single_switch_helps_and_the_heuristic_loses(counts):
    found = anneal(counts, BLEU.objective, Schedule(), 0)
    best, sums = objective_of(counts, found.labels), selected(counts, found.labels).sum(axis=0)
    for row, label in zip(counts, found.labels, strict=True):
        assert BLEU.objective(sums - row[label] + row[1 - label]) < best + 1e-6
    assert best > objective_of(counts, ngram_labels(counts, 0))
    assert found.curve[-1] == pytest.approx(best)


def test_the_seed_decides_the_search(counts):
    first, again, other = (anneal(counts, BLEU.objective, Schedule(sweeps=3), s) for s in (1, 1, 2))
    assert first.labels.tolist() == again.labels.tolist()
    assert first.curve == again.curve != other.curve


def test_the_search_starts_where_it_is_told(counts):
    start = np.ones(len(counts), int)
    curve = anneal(counts, BLEU.objective, Schedule(sweeps=1), 0, start).curve
    assert curve[0] == pytest.approx(objective_of(counts, start))
    assert start.all()


def test_sweeps_patience_and_cooling_end_the_search(counts):
    def sweeps(**options):
        return len(anneal(counts, BLEU.objective, Schedule(**options), 0).curve) - 2

    assert sweeps(sweeps=4) == 4
    quick = sweeps(cooling=0.05, patience=1, sweeps=25)
    assert quick < sweeps(cooling=0.05, patience=4, sweeps=25)
    assert quick < sweeps(cooling=0.95, patience=1, sweeps=25)


def plain_winners(outputs, reference):
    def matches(text, n):
        left, found = grams(reference, n), 0
        for gram in grams(text, n):
            if gram in left:
                left.remove(gram)
                found += 1
        return found

    def grams(text, n):
        words = text.split()
        return [words[at : at + n] for at in range(len(words) - n + 1)]

    ranks = [[matches(text, n) for n in (4, 3, 2, 1)] for text in outputs]
    return [rank == max(ranks) for rank in ranks]


@pytest.mark.parametrize("engines", [2, 4])
def test_the_heuristic_equals_a_plain_loop(engines):
    texts = random_texts(200, engines, 0)
    counts, wanted = BLEU.count(*texts), list(map(plain_winners, *texts))
    assert winners(counts).tolist() == wanted
    assert selected(np.array(wanted), ngram_labels(counts, 0)).all()


def test_the_heuristic_breaks_ties_at_random_by_seed():
    counts = BLEU.count([["a x", "y b"]] * 400, ["a b"] * 400)
    first, again, other = (ngram_labels(counts, seed).tolist() for seed in (0, 0, 1))
    assert first == again != other
    assert 160 < sum(first) < 240


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--labels ngram",
        "--labels ngram --metric chrf",
        "--metric ter --start ngram",
        "--metric chrf --start smt --seed 3",
        "--start rbmt --move-size 2 --cooling 0.5 --sweeps 9 --patience 1",
    ],
)
def test_the_command_names_the_better_engine_for_each_row(run, tmp_path, options):
    engines = ("rbmt", "smt", "nmt")
    rows = [row | {row["good"]: row["reference"]} for row in make_rows(20, engines=engines)]
    data = save(tmp_path / "rows.tsv", rows)
    done = run("label", "--data", data, "--engines", ",".join(engines), *options.split())
    assert (done.status, done.out) == (0, "".join(f"{row['good']}\n" for row in rows))


def test_a_row_without_a_translation_gets_an_empty_line(run, tmp_path):
    first, second, third = make_rows(3)
    data = save(tmp_path / "rows.tsv", [first, second | {"reference": ""}, third])
    done = run("label", "--data", data)
    assert done.out.splitlines() == [first["good"], "", third["good"]]
    assert "Skipped 1 rows: no translation" in done.err


@pytest.mark.parametrize("options", ["--labels ngram", *(f"--metric {name}" for name in OF_TEXT)])
@pytest.mark.parametrize(
    "smt",
    [
        "Anna &apos;s well @-@ known tenta ( part 2 ) , sadly , isn &apos;t held today . ",
        "Anna's|UNK|UNK well-known UNKtenta (part 2), sadly, isn't held today.",
        "*Anna's well-known *tenta (@part 2), sadly, isn't #held today.",
    ],
)
def test_labels_do_not_punish_tokenisation_or_marks(run, tmp_path, options, smt):
    reference = "Anna's well-known tenta (part 2), sadly, isn't held today."
    row = {"source": "Annas tenta", "rbmt": reference.replace("today", "todays"), "smt": smt}
    data = save(tmp_path / "rows.tsv", [row | {"reference": reference}])
    assert run("label", "--data", data, *options.split()).out == "smt\n"
