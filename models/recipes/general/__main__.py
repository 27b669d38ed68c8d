"""Rebuilds the general model: `python -m models.recipes.general SETS READERS`."""

import hashlib
import sys
from dataclasses import replace
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks import readers, sets
from models.recipes.general import network, ranker
from selector.model import general
from training.deploy.package import to_files
from training.fit.model import Package

NOTICE = (
    "using the bundled general model; one trained on your own translations does better: "
    "see `selector-train train --help`"
)


def write(networks: dict[str, Package], fitted: ranker.Fitted) -> None:
    for path in general.FOLDER.iterdir():
        if path.suffix != ".md":
            path.unlink()
    for variant, package in networks.items():
        artifacts = {**package.artifacts, **fitted.graphs}
        manifest = replace(
            package.manifest,
            ranker=fitted.spec,
            settings={"preset": "general"},
            fingerprint=hashlib.sha256(b"".join(artifacts.values())).hexdigest(),  # type: ignore[arg-type]
            notice=NOTICE,
        )
        manifest, contents = to_files(Package(manifest, artifacts))
        (general.FOLDER / variant).write_text(manifest.to_json(), "utf-8")
        for name, content in contents.items():
            assert isinstance(content, bytes)
            (general.FOLDER / name).write_bytes(content)


if __name__ == "__main__":
    pool, judged = sets.load(Path(sys.argv[1]), ["pool"]), readers.load(Path(sys.argv[2]), "fit")
    with threadpool_limits(1):  # Or the sums, and so the model, would depend on the cores.
        networks = {
            each: network.fit(pool, each) for each in (general.ENGLISH, general.MULTILINGUAL)
        }
        write(networks, ranker.fit(ranker.describe_all(pool, judged, networks)))
