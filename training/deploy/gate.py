"""Whether a new model may replace the deployed one. The two are compared on the same rows."""

from typing import NamedTuple

from training.corpus.example import Corpus
from training.deploy.deployed import Rival
from training.deploy.guard import Proposal
from training.evaluation.cross_validation import predict
from training.features.training_set import TrainingSet
from training.targets.significance import PROBABLY, Estimate, paired_test

_FEWEST_ROWS = 30  # To compare on.
_LESS_DATA = 0.8  # A share of the deployed model's. Dropping a few bad rows is no reason to refuse.


class Decision(NamedTuple):
    objection: str = ""  # Why the new model is refused, if it is.
    had_rival: bool = False
    gain: Estimate | None = None  # Over the rival, if enough rows could compare the two,
    rows: int = 0  # and how many did.
    lost: int = 0  # Sources that the rival learned from and the new model did not.

    @property
    def accepted(self) -> bool:
        return not self.objection


def decide(
    new: Proposal, data: TrainingSet, corpus: Corpus, old: Rival | None, force: bool
) -> Decision:
    """Refuse what is probably worse. A tie goes to the model with more data."""
    if old is None:
        return Decision()
    gain, rows = _compare(new, data, old) if new.scores else (None, 0)
    # If the engines have retranslated the same sources, do not favour the deployed model for
    # having more rows.
    is_known = old.seen.has_source(data.examples).sum() >= _FEWEST_ROWS
    has, objection = len(corpus.examples) + corpus.left_out, ""
    smaller = has < _LESS_DATA * old.rows and not (new.scores and not gain and is_known)
    if gain and gain.value < 0 and not gain.exceeds(-PROBABLY):
        objection = "it is probably worse"
    elif smaller and not (gain and gain.exceeds(PROBABLY)):
        objection = f"it has {has:,} rows against {old.rows:,}, and is not clearly better"
    return Decision("" if force else objection, True, gain, rows, old.seen.missing_from(corpus))


def _compare(new: Proposal, data: TrainingSet, old: Rival) -> tuple[Estimate | None, int]:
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
