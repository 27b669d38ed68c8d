"""Fits `merit`, the SVM and the calibrator to pairs of outputs, of which one is known to be better.

Between today's engines, people's scores say which. Between the pool's, BLEU does.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from random import Random
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import Ridge

from benchmarks.readers import JudgedSet, Texts, share
from benchmarks.sets import BenchmarkSet
from models.recipes.checks.examples import inputs
from models.recipes.general.network import drawn
from selector.arrays import Bools, Floats
from selector.checks import Checker
from selector.checks.fitted import merit
from selector.checks.fitted.vocabulary import vocabulary
from selector.features.appraisal import DOUBT, MERIT
from selector.languages import language
from selector.model import general, ranking, sentences
from selector.model.manifest import RankerSpec
from selector.model.model import CALIBRATOR, SVM, Model
from selector.text.batch import spans, tokenize
from selector.text.row import prepare
from training.corpus.blocks import BLOCKS
from training.fit import graphs
from training.fit.confidence import calibrate
from training.fit.model import Package
from training.fit.ranker import PENALTIES, fit_linear_ranker
from training.fit.svm import Pairs
from training.targets import judge_for
from training.targets.rows import weigh_rows

PAIRS = 7000  # Of a set's strongest engines, and as many of any two.
POOL_WEIGHT = 0.25  # Of all the pool's sets together, against all of people's scores.
RIDGE = 0.05
WIDEST = 0.95  # The quantile at which leads are cut, so that no freak segment decides.
CAUTION = 2  # Times a trained model's cost of unknown words, of which its lexicon knows too.
# The SVM weighs the first two. The others are there for the penalties and the calibrator.
FEATURES = [sentences.EXPECTED_UTILITY, MERIT, "length", "word_agreement", *PENALTIES]


@dataclass(frozen=True)
class Described:
    """One set's pairs, where the checks leave both outputs."""

    language: str  # The one beside English.
    is_judged: bool  # By people.
    lead: Floats  # [pairs]: how much better the first output is, in standard deviations.
    values: Floats  # [pairs, 2, `FEATURES`]
    measures: Floats  # [pairs, 2, measures]


class Fitted(NamedTuple):
    spec: RankerSpec
    graphs: dict[str, bytes]


def describe_all(
    pool: Sequence[BenchmarkSet], judged: Iterable[JudgedSet], networks: Mapping[str, Package]
) -> list[Described]:
    def describe(tags: Sequence[str], texts: list[Texts], lead: Floats, judged: bool) -> Described:
        langs = language(tags[0]), language(tags[1])
        found = inputs(texts, (tags[0], tags[1]), vocabulary(*langs))
        values, is_open = _values(tags, texts, networks[general.variant(tags[1])])
        measures = found.values[..., : len(found.names[0])]
        lead = lead.clip(-(widest := np.quantile(abs(lead), WIDEST)), widest)
        arrays = (each[is_open] for each in (lead / np.mean(lead**2) ** 0.5, values, measures))
        return Described(langs[langs[0] == "en"], judged, *arrays)

    found = []
    for each in judged:
        everyone = sorted({engine for row in each.rows for engine in row["outputs"]})
        texts, leads = list[Texts](), list[float]()
        for engines in each.engines, everyone:
            own, scores = each.pairs(combinations(engines, 2))
            for at in Random(0).sample(range(len(own)), min(PAIRS, len(own))):
                texts.append(own[at])
                leads.append(scores[at, 0] - scores[at, 1])
        found.append(describe(each.languages, texts, np.array(leads), True))
    for seed, task in enumerate(pool):
        examples, settings = drawn(task, 2, seed)
        rows = weigh_rows(examples, judge := judge_for(examples, settings), BLOCKS)
        utility = judge.target(rows.examples, rows.weight, rows.unbiased, rows.group).utility
        texts = [
            (e.request.source, e.request.candidates[0], e.request.candidates[1]) for e in examples
        ]
        spread = np.sqrt([len(each[0].split()) + 4 for each in texts])  # It grows with the text.
        lead = (utility[:, 0] - utility[:, 1]) / spread
        found.append(describe((task.source_lang, task.target_lang), texts, lead, False))
    return found


def _values(tags: Sequence[str], texts: list[Texts], network: Package) -> tuple[Floats, Bools]:
    manifest = replace(network.manifest, source_lang=tags[0], target_lang=tags[1])
    model = Model(manifest, {**network.artifacts, **general.language_files(tags[1])})
    checker, rows = Checker(tags[0], tags[1]), [prepare(each[0], each[1:]) for each in texts]
    values, is_open = [], []
    for span in spans(rows):
        batch = tokenize(rows[span], model.tokenizers)
        screenings, checked = checker(batch, texts[span])
        batch = replace(batch, rows=checked)
        own = model.features(batch, model.columns(batch))
        values.append(own[..., [*map(model.names.index, FEATURES)]])
        is_open += [all(each.usable) for each in screenings]
    return np.concatenate(values), np.array(is_open)


def fit(sets: Sequence[Described]) -> Fitted:
    judged = [each for each in sets if each.is_judged]
    usual = np.concatenate([each.measures for each in judged]).mean((0, 1), float).astype("f4")
    # With the expected utility beside them, the measures learn what it does not already say.
    terms = [np.dstack([merit.terms(e.measures, usual), e.values[..., 0]]) for e in sets]
    sets = [replace(each, measures=own) for each, own in zip(sets, terms, strict=True)]
    judged = [each for each in sets if each.is_judged]
    differences = np.concatenate([each.measures[:, 0] - each.measures[:, 1] for each in judged])
    typical = (np.sqrt(np.square(differences).mean(axis=0, dtype=float)) + 1e-12).astype("f4")
    for lang in sorted({each.language for each in judged}):
        weights = _regress([each for each in sets if each.language != lang], typical)
        held = [each for each in judged if each.language == lang]
        shares = (share(each.lead, _leads(each, typical) @ weights > 0) for each in held)
        print(f"{lang}, left out:", *(f"{each:+.1f}" for each in shares))
    weights = _regress(sets, typical)[:-1]
    np.savez(merit.WEIGHTS, usual=usual, typical=typical[:-1], weights=weights.astype("f4"))

    values, lead = (np.concatenate([getattr(e, name) for e in sets]) for name in ("values", "lead"))
    leads = np.concatenate([_leads(each, typical)[:, :-1] @ weights for each in sets])
    values[..., FEATURES.index(MERIT)] = leads[:, None] * [0.5, -0.5]
    weight, first_loses = _weights(sets), (lead < 0).astype(int)
    pairs = Pairs(
        np.arange(len(lead)), first_loses, 1 - first_loses, weight * abs(lead) * len(lead)
    )
    scale = np.where(np.arange(len(FEATURES)) < 2, 1, 1e-4)
    spec, svm = fit_linear_ranker(FEATURES, values, pairs, scale)
    costs = {name: cost * (1 if name == DOUBT else CAUTION) for name, cost in PENALTIES.items()}
    spec = replace(spec, penalties=costs, symmetric=True)

    # Confidence is for readers alone. Ties are left out: they say how coarse the judges' scale is.
    rows = np.concatenate([(each.lead != 0) & each.is_judged for each in sets])
    scores = ranking.Ranker(spec, svm.decision_function).scores(values[rows])
    unbeaten, usable = lead[rows, None] * [1, -1] >= 0, np.ones(scores.shape, bool)
    weight = weight[rows] * len(lead)
    calibrator = calibrate(scores, values[rows], FEATURES, usable, unbeaten, weight)
    return Fitted(spec, {SVM: graphs.export_svm(svm, values), CALIBRATOR: calibrator})


def _regress(sets: Sequence[Described], typical: Floats) -> Floats:
    x, lead = np.concatenate([_leads(e, typical) for e in sets]), [each.lead for each in sets]
    return Ridge(RIDGE, fit_intercept=False).fit(x, np.concatenate(lead), _weights(sets)).coef_


def _leads(each: Described, typical: Floats) -> Floats:
    return merit.lead(each.measures[:, 0], each.measures[:, 1], typical)


def _weights(sets: Sequence[Described]) -> Floats:
    """[pairs]. Each set counts as much as the others of its kind."""
    kinds = [each.is_judged for each in sets]
    return np.concatenate(
        [
            np.full(size, (1 if kind else POOL_WEIGHT) / kinds.count(kind) / size)
            for kind, size in zip(kinds, (len(each.lead) for each in sets), strict=True)
        ]
    )
