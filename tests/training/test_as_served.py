"""Training sees rows as the runtime does: with `--qe`, in documents, and with engines not asked."""

import numpy as np

from selector import Document, Selector
from tests.training.made_up import make_rows, save
from training.commands.plan import first_settings, read_corpus
from training.evaluation.cross_validation import predict
from training.settings import Settings

ROWS = make_rows(80)


def test_the_quality_model_supplies_the_signal_and_is_inherited(train, retrain, model, qe_folder):
    def marked(row):
        worse = "rbmt" if row["smt"] == row["reference"] else "smt"
        return row | {worse: f"given {row[worse]}"}

    done = train([*map(marked, ROWS)], "--qe", qe_folder)
    assert f"--qe {qe_folder}" in done.out
    assert retrain([*map(marked, make_rows(100))]).status == 0
    selector = Selector.load(model, qe=qe_folder)
    assert [each.name for each in selector.manifest.signals] == ["qe"]
    assert selector.manifest.data["references"] == 100
    assert selector.choose("ab cd", "given ef gh", "ij ef gh").engine == "smt"


def test_evaluation_chooses_by_document_as_the_pipe_does(tmp_path, basic_checks):
    quotes = {"source": '"{}"', "rbmt": '"{}"', "smt": "“{}”"}
    rows = [
        row
        | {name: form.format(row[name]) for name, form in quotes.items()}
        | {"document": at // 20}
        for at, row in enumerate(ROWS)
    ]
    settings = Settings(source_lang="sv", target_lang="en")
    examples = read_corpus(settings, [save(tmp_path / "rows.tsv", rows)], []).examples
    selector = Selector.load(source_lang="sv", target_lang="en")
    served = list(selector.choose_many(rows))
    measured = predict(selector._chooser.model, examples, np.arange(len(rows)))
    assert "document" in {each.reason for each in served}
    assert [selector.engines[at] for at in measured.engine] == [each.engine for each in served]
    alone = [each.engine for each in selector.choose_many(row | {"document": None} for row in rows)]
    assert [selector.engines[at] for at in measured.row_by_row] == alone


def test_an_engine_that_was_not_asked_or_failed_is_not_compared(tmp_path, basic_checks):
    selector, document = Selector.load(engines="a,b", log=tmp_path / "log"), Document("job")
    for at, row in enumerate(ROWS):
        a, b = row["rbmt"], row["smt"]
        outputs = [(a, str), (lambda _: 1 / 0, b), (a, b), (a, b)][at % 4]
        selector.choose(row["source"], *outputs, document=document)
    edits = [{name: row[name] for name in ("source", "reference")} for row in ROWS]
    settings = first_settings([tmp_path / "log"])
    corpus = read_corpus(settings, [save(tmp_path / "edits.tsv", edits)], [tmp_path / "log"])
    assert settings.engines == ("a", "b")
    assert [each.number % 4 for each in corpus.examples] == [2, 3] * 20
    assert {each.request.document for each in corpus.examples} == {"job"}
    assert len(corpus.memory) == 40
    assert "an engine was not asked or failed" in " ".join(corpus.notes)
