import errno
import json
import stat
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from selector.errors import SelectorError
from training.commands.train import Job, train
from training.evaluation.scores import Line, Scores
from training.report.axis import Axis
from training.report.calibration import Bin, calibration_bins, calibration_error
from training.report.cases import Candidate, Case, differences
from training.report.facts import Facts, MoreData
from training.report.files import Reports
from training.report.importance import Feature
from training.report.page import render
from training.report.thresholds import Threshold, find_thresholds
from training.targets.scores import SCORE
from training.targets.significance import Estimate

EXAMPLE = Path(__file__).parents[2] / "examples" / "syllabus.tsv"
MARKUP = "</style><script>alert(1)</script><img src=x>\"'&{{ 7 * 7 }}"


def about(value):
    return Estimate(value, value - 0.5, value + 0.5)


def facts_of(engines=("rbmt", "smt"), text="The course ends", **changes):
    names = [*engines, "general model", "selector", "best possible"]
    chosen, rival = Candidate(engines[0], f"{text} today."), Candidate(engines[1], f"{text} now.")
    case = Case(text, text, chosen, rival, 0.8, 0.02)
    facts = Facts(
        verdict=text,
        notes=[text],
        accepted=True,
        engines=list(engines),
        languages=["sv", "en"],
        preset="fast",
        labels="anneal",
        metric="BLEU",
        lower_is_better=False,
        signature="nrefs:1",
        rows=1200,
        fixed_engine=None,
        features=[
            Feature("language", 0.7, "a language model"),
            Feature(f"is_{engines[0]}", 0.3, ""),
        ],
        model="abc",
        faults={engines[0]: {"number": 12, "loop": 3}},
        thresholds=[Threshold(0.2, 1.0, 0.7, None), Threshold(0.8, 0.25, 0.9, 0.6)],
        best_engine=engines[-1],
        scores=[
            Line(name, about(20 + at), about(at + 1 - len(engines)))
            for at, name in enumerate(names)
        ],
        annealing=[20.0, 22.5, 23.0],
        more_data=MoreData(700, about(0.4), about(1.0), about(0.6)),
        calibration=[Bin(600, 0.6, 0.5), Bin(600, 0.9, 0.9)],
        best_choices=[case],
        worst_choices=[replace(case, margin=-0.02)],
    )
    return replace(facts, **changes)


def page_of(facts):
    return html.fromstring(render(facts))


def words_of(page):
    return " ".join(page.body.text_content().split())


def trained(folder, header=None, **given):
    """The report of a real training on part of the example, as JSON and as a page."""
    lines = EXAMPLE.read_bytes().splitlines(keepends=True)
    (data := folder / "data.tsv").write_bytes(b"".join([header or lines[0], *lines[1:201]]))
    given = {"source_lang": "sv", "target_lang": "en", "features": ("language",), **given}
    train(Job([data], folder / "model", report=folder / "report"), given)
    facts = json.loads((folder / "report" / "report.json").read_bytes())
    return facts, html.fromstring((folder / "report" / "report.html").read_bytes())


def test_a_training_reports_the_same_figures_in_both_files(one_fold, tmp_path):
    facts, page = trained(tmp_path)
    assert page.findtext(".//h1") == facts["verdict"]
    assert [line["name"] for line in facts["scores"]][2:] == [
        "general model",
        "selector",
        "best possible",
    ]
    for line in facts["scores"]:
        assert "{low:.2f} to {high:.2f}".format(**line["score"]) in words_of(page)
    assert facts["annealing"][-1] == pytest.approx(facts["scores"][-1]["score"]["value"])
    assert facts["thresholds"] and "Which segments need a person?" in words_of(page)
    assert 0.9 < sum(each["share"] for each in facts["features"]) < 1.001
    best, worst = (
        [case["margin"] for case in facts[f"{end}_choices"]] for end in ("best", "worst")
    )
    assert best == sorted(best, reverse=True) and best[-1] > 0
    assert worst == sorted(worst) and worst[-1] < 0
    assert len(page.findall(".//article")) == len(best) + len(worst)


def test_ter_falls_as_it_anneals_and_ngram_labels_are_not_credited_to_annealing(one_fold, tmp_path):
    facts, page = trained(tmp_path, metric="ter", labels="ngram", features=("surface",))
    assert 0 < facts["annealing"][-1] < facts["annealing"][0]
    assert "A lower TER is better" in words_of(page)
    assert "learned from the n-gram heuristic" in words_of(page)


def test_plain_post_edits_show_no_score(one_fold, tmp_path):
    facts, page = trained(tmp_path, b"document\tsource\trbmt\tsmt\tpost_edit\n")
    assert not any(facts[key] for key in ("scores", "annealing", "calibration", "best_choices"))
    assert page.findtext(".//h2") == "No gain was measured"


def test_users_text_stays_text():
    engines = (f"a{MARKUP}", f"b{MARKUP}")
    page = page_of(facts_of(engines, MARKUP, languages=[MARKUP, MARKUP]))
    assert [each.tag for each in page.iter()] == [each.tag for each in page_of(facts_of()).iter()]
    assert page.findtext(".//h1") == page.findtext(".//dd") == page.find(".//dd").get("lang")
    assert page.findtext(".//h1") == MARKUP
    assert page.findtext(".//th[@scope='row']/bdi") == engines[0]


def test_the_page_runs_and_fetches_nothing():
    page = page_of(facts_of())
    assert not page.xpath("//script") and not list(page.iterlinks())


def test_a_refused_model_is_called_so():
    assert "Refused" in words_of(page_of(facts_of(accepted=False)))
    assert "Refused" not in words_of(page_of(facts_of()))


def test_the_line_of_the_model_that_is_published_stands_out():
    for kind, names in (
        ("trained", ["selector"]),
        ("general", ["general model"]),
        ("one engine", []),
    ):
        assert page_of(facts_of(kind=kind)).xpath("//tr[@class='ours']//bdi/text()") == names


def test_faults_are_counted_by_engine_and_thresholds_show_the_editing():
    words = words_of(page_of(facts_of()))
    assert "rbmt 12 number 3 loop smt none" in words
    assert "0.80 25% 10% 40%" in words


def test_thresholds_agree_with_a_plain_loop():
    estimated, true = np.random.default_rng(0).random((2, 100))
    true[:10] = np.nan
    for found in find_thresholds(estimated, true):
        passed = [t for e, t in zip(estimated[10:], true[10:], strict=True) if e >= found.quality]
        assert (found.passing, found.true_quality) == pytest.approx(
            (len(passed) / 90, np.mean(passed))
        )


def test_scores_on_a_fine_scale_get_more_decimals():
    line = Line("smt", Estimate(0.8412, 0.83, 0.85), Estimate(0.0042, -0.002, 0.011))
    lines = [line, replace(line, name="rbmt")]
    decimals = Scores(SCORE, 100, "smt", lines, lines).decimals
    words = words_of(page_of(facts_of(metric="score", scores=lines, decimals=decimals)))
    assert "0.841" in words and "+0.004" in words


def test_a_fixed_engine_has_no_features():
    assert "always takes smt" in words_of(page_of(facts_of(fixed_engine="smt", features=[])))


def test_each_of_many_engines_has_a_line_even_one_called_selector():
    engines = ("selector", *"abcdefghijklmno")
    rows = page_of(facts_of(engines)).xpath("//table[@class='scores']/tr[@class]")
    assert [row.findtext("th/bdi") for row in rows[:-3]] == list(engines)
    assert [row.get("class") for row in rows] == ["engine"] * 16 + ["general", "ours", "oracle"]


@pytest.mark.parametrize(
    ("doubling", "answer"),
    [(0.6, "Yes."), (0.2, "Perhaps."), (0.0, "no sign of it"), (-0.6, "Not more of the same.")],
)
def test_whether_more_data_would_help_is_said_in_words(doubling, answer):
    more_data = MoreData(700, about(1), about(1 + doubling), about(doubling))
    assert answer in words_of(page_of(facts_of(more_data=more_data)))


def test_only_the_words_that_differ_are_marked():
    assert [each.text for each in page_of(facts_of()).iter("mark")] == ["today", "now"] * 2
    assert differences("我喜欢猫。", "我喜欢狗。")[0] == [
        ("我喜欢", False),
        ("猫", True),
        ("。", False),
    ]


@settings(derandomize=True)
@given(st.text(), st.text())
def test_marking_loses_no_text(first, second):
    joined = ["".join(text for text, _ in runs) for runs in differences(first, second)]
    assert joined == [first, second]


@settings(derandomize=True)
@given(st.lists(st.floats(-200, 200), min_size=1))
def test_an_axis_holds_its_values_with_few_ticks(values):
    axis = Axis.over(values)
    assert 2 <= len(axis.ticks) <= 8
    assert all(0 <= axis.across(value) <= 100 for value in values)


def test_calibration_agrees_with_a_plain_loop():
    rng = np.random.default_rng(0)
    confidence, right, weight = rng.random(80), rng.random(80) < 0.7, rng.random(80)
    rows, gaps = sorted(zip(confidence, right, weight, strict=True)), []
    for start in range(0, 80, 10):
        own = rows[start : start + 10]
        gaps.append(abs(sum((c - r) * w for c, r, w in own)) / sum(w for *_, w in own))
    found = calibration_error(calibration_bins(confidence, right, weight))
    assert found == pytest.approx(sum(gaps) / 8)


def test_only_the_user_can_read_the_report(tmp_path):
    facts = facts_of(text="half a pair \ud83d", accepted=False)
    page = Reports(tmp_path / "new" / "report").write(facts)
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in page.parent.iterdir()}
    assert modes == {"refused.html": 0o600, "refused.json": 0o600, ".models": 0o700}
    assert page.name == "refused.html"


def test_a_full_disk_leaves_the_last_report_whole(tmp_path, monkeypatch):
    Reports(tmp_path).write(facts_of(accepted=False))
    before, write = {path: path.read_bytes() for path in tmp_path.glob("re*")}, Path.write_bytes

    def fill_up(path, data):
        write(path, data[:10])
        if path.suffix == ".html":
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(SelectorError, match=r"No space left.*--report"):
        Reports(tmp_path).write(facts_of(text="Newer", accepted=False))
    assert {path: path.read_bytes() for path in tmp_path.glob("re*")} == before


def test_a_file_in_the_folders_place_is_a_clear_error(tmp_path):
    (tmp_path / "report").touch()
    with pytest.raises(SelectorError, match="cannot write the report"):
        Reports(tmp_path / "report").write(facts_of())
