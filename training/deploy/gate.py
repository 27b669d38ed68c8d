"""Whether a new model may replace the deployed one. The two are compared on the same rows."""

from typing import NamedTuple

from training.corpus.example import Corpus
from training.deploy.deployed import Deployed
from training.evaluation.cross_validation import predict
from training.evaluation.guard import Evaluated
from training.features.training_set import TrainingSet
from training.report.summary import in_words
from training.targets.significance import PROBABLY, Estimate, paired_test

_FEWEST_ROWS = 30  # To compare on.
_LESS_DATA = 0.8  # A share of the deployed model's. Dropping a few bad rows is no reason to refuse.


class Decision(NamedTuple):
    accepted: bool
    remarks: list[str]  # The first is the verdict on a model that is refused.


def decide(
    new: Evaluated, data: TrainingSet, corpus: Corpus, old: Deployed | None, force: bool
) -> Decision:
    """Refuse what is probably worse. A tie goes to the model with more data."""
    if old is None:
        return Decision(True, [])
    remarks, objection = [], None
    gain, rows = _compare(new, data, old) if new.scores else (None, 0)
    if gain:
        over = in_words(gain, data.target.metric.name, "the earlier one")
        remarks.append(f"On {rows:,} rows that both held out or never saw, the new model {over}.")
    elif new.scores:
        remarks.append(
            "Too few rows are unknown to both this and the earlier model to compare them."
        )
    else:
        remarks.append("The balance between the engines is that of the earlier model.")

    # The size of its data is no merit of a model whose engines have changed since.
    retranslated = (
        new.scores and not gain and old.seen.has_source(data.examples).sum() >= _FEWEST_ROWS
    )
    had, has = old.rows, len(corpus.examples) + corpus.left_out
    smaller = has < _LESS_DATA * had and not retranslated
    if gain and gain.value < 0 and not gain.exceeds(-PROBABLY):
        objection = "it is probably worse"
    elif smaller and not (gain and gain.exceeds(PROBABLY)):
        objection = f"it has {has:,} rows against {had:,}, and is not clearly better"
    if objection and not force:
        remarks.insert(0, f"The new model was refused: {objection}.")
        remarks.append("The model in place stays, unless you train with --force.")
    if lost := old.seen.missing_from(corpus):
        remarks.append(
            f"The earlier model learned from {lost:,} sources that are missing now: "
            "--data and --memory take the whole history, not only what is new."
        )
    return Decision(force or not objection, remarks)


def _compare(new: Evaluated, data: TrainingSet, old: Deployed) -> tuple[Estimate | None, int]:
    """The new model's gain over the old one, and on how many rows.

    Neither may have seen a row's reference when it chose. So the new model's choices are those of
    its cross-validation, and the old model's for rows that it was trained on are those of its own.
    """
    held_out = new.held_out.only(data.comparable)
    examples = data.examples[held_out.rows]
    before = old.seen.held_out_choices(examples)
    (unseen,) = (~old.seen.has_source(examples)).nonzero()
    before[unseen] = predict(old.model, examples, unseen).engine
    if (fair := before >= 0).sum() < _FEWEST_ROWS:
        return None, int(fair.sum())
    target = data.target[held_out.rows[fair]]
    return paired_test(target, held_out.engine[fair], before[fair]), int(fair.sum())
