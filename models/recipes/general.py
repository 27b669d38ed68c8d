"""`make general` rebuilds the general model from the `pool` sets.

Each set is drawn from several times, with some of its engines in a random order for each run of
rows. The network and the SVM get no feature that names an engine or comes from a learned table.
"""

import hashlib
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from itertools import product
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.rows import read
from benchmarks.sets import BenchmarkSet, load
from selector.arrays import Floats
from selector.bundled import frequency_files
from selector.features.family import Artifacts
from selector.model import general, ngrams, sentences
from selector.model.manifest import Manifest, NetworkSpec
from selector.model.model import CALIBRATOR, NETWORK, SVM
from selector.model.ranking import Ranker
from selector.request import Request
from selector.text.clean import clean
from selector.text.row import prepare as prepare_row
from training.corpus.example import Corpus, Example
from training.deploy.package import to_files
from training.features.extract import Features, extract
from training.features.families import Families
from training.features.training_set import TrainingSet, prepare
from training.fit import graphs
from training.fit.confidence import fit_calibrator
from training.fit.model import Package
from training.fit.network import Learner, Weights
from training.fit.ngrams import fit_linear_weights
from training.fit.ranker import PENALTIES, fit_linear_ranker
from training.fit.reference_bias import measure_bias
from training.fit.svm import Pairs
from training.settings import Settings
from training.targets import Target

UNITS, STEPS = 32, 50_000
DRAWS = (2, 2, 4)  # How many engines each draw from a set has.
RUN = 100  # Rows that share a draw of engines.
BREVITY = 0.7  # Between engines that are too wordy and too terse, since either may come.
CAUTION = 2  # Times a trained model's penalties, whose lexicon also tells what is untranslated.
FAMILIES = ["surface", "unknowns", "consensus", "frequency"]
SVM_FEATURES = [sentences.EXPECTED_UTILITY, "length", "word_agreement", *PENALTIES]
NOTICE = (
    "using the bundled general model; one trained on your own translations does better: "
    "see `selector-train train --help`"
)


@dataclass(frozen=True)
class Draw:
    data: TrainingSet
    features: Features
    nuisance: Floats  # [n-grams, 2]


def draw(task: BenchmarkSet, size: int, files: Artifacts, seed: int) -> Draw:
    rng, examples = np.random.default_rng(seed), []
    for at, row in enumerate(read(task.path)):
        if at % RUN == 0:
            engines = rng.choice(task.engines, size, replace=False)
        request = Request(row["source"], [row[engine] for engine in engines])
        example = Example(at, request, prepare_row(*request), clean(row["reference"]))
        examples.append(replace(example, document=str(at // RUN)))
    names = tuple(map(str, range(size)))
    settings = Settings(names, task.source_lang, task.target_lang, metric="bleu")
    families = Families(FAMILIES + ["background"] * ("background.onnx" in files), files)
    data = prepare(Corpus(names, examples, [], len(examples), []), settings, families)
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


def fit(draws: Sequence[Draw]) -> Package:
    network, pairs = fit_network(draws), [each for each in draws if each.data.usable.shape[1] == 2]
    matches = [d.features.contested.expected_matches(network(d.features.inputs)) for d in pairs]
    linear = np.mean(
        [
            fit_linear_weights(each.data, each.features, own, np.array([BREVITY]))
            for each, own in zip(pairs, matches, strict=True)
        ],
        axis=0,
    )
    values = np.concatenate([each.features.values(SVM_FEATURES) for each in pairs])
    values[..., 0] = ngrams.expected_utility(np.concatenate(matches), values[..., 1], linear)
    usable, target = np.concatenate([each.data.usable for each in pairs]), _joined(pairs)
    labelled = Pairs.of(target, target.utility.argmax(axis=1), usable)
    # The other features are there for the penalties and the calibrator. What the SVM would learn of
    # them holds for the pool's engines only.
    scale = np.where(np.array(SVM_FEATURES) == sentences.EXPECTED_UTILITY, 1, 1e-4)
    spec, svm = fit_linear_ranker(SVM_FEATURES, values, labelled, scale)
    spec = replace(spec, penalties={name: CAUTION * cost for name, cost in PENALTIES.items()})
    scores = Ranker(spec, svm.decision_function).scores(values)

    artifacts = {
        NETWORK: graphs.export_network(network, draws[0].features.inputs),
        SVM: graphs.export_svm(svm, values),
        CALIBRATOR: fit_calibrator(scores, values, SVM_FEATURES, usable, target),
    }
    engines = list(general.DEFAULT_ENGINES)
    manifest = Manifest(
        *(engines, "", "", engines, [0.5, 0.5], draws[0].data.families.names),
        network=NetworkSpec(symmetric_inputs(draws[0].features), linear.tolist()),
        ranker=replace(spec, symmetric=True),
        settings={"preset": "general"},
        fingerprint=hashlib.sha256(b"".join(artifacts.values())).hexdigest(),
        data={"references": sum(len(each.data.block) for each in draws) // len(DRAWS)},
        notice=NOTICE,
    )
    return Package(manifest, artifacts)


def _joined(draws: Sequence[Draw]) -> Target:
    targets = [each.data.target for each in draws]
    names = (each.name for each in fields(Target) if each.name != "metric")
    arrays = {name: np.concatenate([getattr(each, name) for each in targets]) for name in names}
    return Target(targets[0].metric, **arrays)


def draws(tasks: Sequence[BenchmarkSet], variant: str) -> Iterator[Draw]:
    for seed, (task, size) in enumerate(product(tasks, DRAWS)):
        english = variant == general.ENGLISH
        files = general.language_files("en") if english else frequency_files(task.target_lang)
        yield draw(task, size, files, seed)


def rebuild(sets: Path, folder: Path = general.FOLDER) -> None:
    tasks = load(sets, ["pool"])
    packages = {
        variant: to_files(fit(list(draws(tasks, variant))))
        for variant in (general.ENGLISH, general.MULTILINGUAL)
    }
    for path in folder.iterdir():
        if path.suffix != ".md":
            path.unlink()
    for variant, (manifest, contents) in packages.items():
        (folder / variant).write_text(manifest.to_json(), "utf-8")
        for name, content in contents.items():
            assert isinstance(content, bytes)
            (folder / name).write_bytes(content)


if __name__ == "__main__":
    with threadpool_limits(1):  # Or the sums, and so the model, would depend on the cores.
        rebuild(Path(sys.argv[1]))
