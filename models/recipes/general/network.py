"""Fits the general n-gram network to the `pool` sets.

Each set is drawn from several times, with some of its engines in a random order for each run of
rows. The network gets no feature that names an engine or comes from a learned table.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from benchmarks.rows import read
from benchmarks.sets import BenchmarkSet
from selector.arrays import Floats
from selector.bundled import frequency_files
from selector.features.family import Artifacts
from selector.model import general
from selector.model.manifest import Manifest, NetworkSpec
from selector.model.model import NETWORK
from selector.request import Request
from selector.text.clean import clean
from selector.text.row import prepare as prepare_row
from training.corpus.example import Corpus, Example
from training.features.extract import Features, extract
from training.features.families import Families
from training.features.training_set import TrainingSet, prepare
from training.fit import graphs
from training.fit.model import Package
from training.fit.network import Learner, Weights
from training.fit.ngrams import fit_linear_weights
from training.fit.reference_bias import measure_bias
from training.settings import Settings

UNITS, STEPS = 32, 50_000
DRAWS = (2, 2, 4)  # How many engines each draw from a set has.
RUN = 100  # Rows that share a draw of engines.
BREVITY = 0.7  # Between engines that are too wordy and too terse, since either may come.
FAMILIES = ["surface", "unknowns", "consensus", "appraisal", "frequency"]


@dataclass(frozen=True)
class Draw:
    data: TrainingSet
    features: Features
    nuisance: Floats  # [n-grams, 2]


def drawn(task: BenchmarkSet, size: int, seed: int) -> tuple[list[Example], Settings]:
    rng, examples = np.random.default_rng(seed), []
    for at, row in enumerate(read(task.path)):
        if at % RUN == 0:
            engines = rng.choice(task.engines, size, replace=False)
        request = Request(row["source"], [row[engine] for engine in engines])
        example = Example(at, request, prepare_row(*request), clean(row["reference"]))
        examples.append(replace(example, document=str(at // RUN)))
    names = tuple(map(str, range(size)))
    return examples, Settings(names, task.source_lang, task.target_lang, metric="bleu")


def draw(task: BenchmarkSet, size: int, files: Artifacts, seed: int) -> Draw:
    examples, settings = drawn(task, size, seed)
    families = Families(FAMILIES + ["background"] * ("background.onnx" in files), files)
    data = prepare(Corpus(settings.engines, examples, [], len(examples), []), settings, families)
    features = extract(data)
    # The engines change with each run, so this takes out how much better one of them is throughout.
    nuisance = measure_bias(data).nuisance_inputs
    wanted = np.isin(features.input_names(), symmetric_inputs(features))
    features = replace(features, inputs=features.inputs.compress(wanted, axis=1))
    return Draw(data, features, nuisance[features.contested.candidate])


def symmetric_inputs(features: Features) -> list[str]:
    return [name for name in features.input_names() if "_engine_" not in name]


def fit_network(draws: Sequence[Draw]) -> Weights:
    parts = (
        (d.features.inputs, d.nuisance, d.features.in_reference, d.features.contested.share)
        for d in draws
    )
    inputs, nuisance, labels, weight = map(np.concatenate, zip(*parts, strict=True))
    learner = Learner(inputs, nuisance, labels, STEPS)
    return learner.fit(learner.blank(UNITS, seed=0), weight, seed=0)


def fit(pool: Sequence[BenchmarkSet], variant: str) -> Package:
    """A model that lacks its ranker."""
    draws, is_english = [], variant == general.ENGLISH
    for seed, (task, size) in enumerate(product(pool, DRAWS)):
        files = general.language_files("en") if is_english else frequency_files(task.target_lang)
        draws.append(draw(task, size, files, seed))
    network, weights = fit_network(draws), []
    for each in (each for each in draws if each.data.usable.shape[1] == 2):
        matches = each.features.contested.expected_matches(network(each.features.inputs))
        weights.append(fit_linear_weights(each.data, each.features, matches, np.array([BREVITY])))
    engines, linear = list(general.DEFAULT_ENGINES), np.mean(weights, axis=0).tolist()
    manifest = Manifest(
        *(engines, "", "", engines, [0.5, 0.5], draws[0].data.families.names),
        network=NetworkSpec(symmetric_inputs(draws[0].features), linear, per_word=True),
        data={"references": sum(len(each.data.block) for each in draws) // len(DRAWS)},
    )
    return Package(manifest, {NETWORK: graphs.export_network(network, draws[0].features.inputs)})
