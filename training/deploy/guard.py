"""What is put to the gate: the trained model or, if that lost to the best engine, a fallback."""

from dataclasses import dataclass, replace
from typing import Literal

from selector.arrays import Bools
from training.evaluation.cross_validation import Predictions, load, predict
from training.evaluation.measure import Evaluated
from training.evaluation.scores import SELECTOR, Scores, score_choices
from training.features.training_set import TrainingSet
from training.fit.fallback import can_follow_qe, fit_fallback
from training.fit.model import Package
from training.fit.reference_bias import trust_in_rows
from training.targets.significance import PROBABLY, paired_test

_MANY_SUSPECT = 0.1  # A share of the rows. Chance alone makes a few percent look suspect.


@dataclass(frozen=True)
class Proposal(Evaluated):
    """`package` and `held_out` are the fallback's if there is one, and `scores` never are."""

    kind: Literal["trained", "general", "one engine"] = "trained"
    without_suspects: Scores | None = None  # If biased references made the selector seem to lose.


def never_worse(trained: Evaluated, data: TrainingSet) -> Proposal:
    chooses = trained.package.manifest.ranker is not None
    new = Proposal(**vars(trained), kind="trained" if chooses else "one engine")
    if (scores := new.scores) is None:
        return new
    chosen, deciding = new.held_out.only(data.comparable), data.comparable
    if _loses(scores, chosen, data) and (suspect := _suspect_rows(data)).any():
        # References that were made from one engine's output must not decide for that engine.
        chosen = chosen.only(deciding := deciding & ~suspect)
        choices = {SELECTOR: chosen.engine}
        scores = score_choices(data.as_given[chosen.rows], data.settings.engines, choices)
        new = replace(new, without_suspects=scores)
    target = data.target[chosen.rows]
    loses = not chooses or _loses(scores, chosen, data)
    follows_qe = can_follow_qe(data, new.package)
    if not (loses or follows_qe):
        return new
    if not (chooses or follows_qe):
        return _falling_back(new, new.package, data)
    package = fit_fallback(data, deciding, new.package, int(target.ranking[0]))
    fallback = _falling_back(new, package, data)
    # A few hundred ratings are too noisy to improve on a good signal, so it takes a clear lead.
    lead = paired_test(target, chosen.engine, fallback.held_out.only(deciding).engine)
    return new if not loses and lead.exceeds(PROBABLY) else fallback


def _falling_back(new: Proposal, package: Package, data: TrainingSet) -> Proposal:
    """A fallback's choices owe nothing to the tables, so they are as good as held out."""
    chosen = predict(load(package, data), data.examples, new.held_out.rows)
    chosen = replace(chosen, quality=new.held_out.quality)
    new = replace(new, package=package, held_out=chosen, with_half=None)
    return replace(new, kind="general" if package.manifest.ranker else "one engine")


def _loses(scores: Scores, chosen: Predictions, data: TrainingSet) -> bool:
    """To the best engine as it is, or to the one that is best when the checks stand behind it."""
    target = data.target[chosen.rows]
    gain = min(scores[SELECTOR].gain, paired_test(target, chosen.engine, int(target.ranking[0])))
    # A few references must not overrule many post-edits by chance. Nor may the price of keeping
    # documents consistent, which a fallback would pay too, cost a model that gains row by row.
    is_excused = data.target.mostly_biased or _gains_row_by_row(chosen, data)
    return data.settings.tuned and gain.value < 0 and not (is_excused and gain.exceeds(-PROBABLY))


def _gains_row_by_row(chosen: Predictions, data: TrainingSet) -> bool:
    targets = data.target[chosen.rows], data.as_given[chosen.rows]
    return all(paired_test(t, chosen.row_by_row, int(t.ranking[0])).value > 0 for t in targets)


def _suspect_rows(data: TrainingSet) -> Bools:
    """[rows]: those in documents that look like hidden post-edits, if there are many."""
    suspect = (trust_in_rows(data) < 0.5) & data.comparable
    return suspect & (_MANY_SUSPECT <= suspect.sum() / data.comparable.sum() < 0.5)
