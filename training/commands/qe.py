"""`selector-train qe`: exports a quality model into a folder of the user's."""

import shlex
import shutil
from argparse import Namespace
from pathlib import Path

from selector.errors import UsageError
from selector.pretrained.quality import CARD, FILES, Card, read_card
from training.pretrained import export

DEFAULT = "google/metricx-24-hybrid-large-v2p6"


def run(args: Namespace) -> str:
    card = export_quality_model(args.name, args.out)
    command = shlex.join(["selector", "--qe", str(args.out), "source.txt", "a.txt", "b.txt"])
    return f"{card.model}, in {card.precision}, passed its checks. To use it:\n  {command}"


def export_quality_model(name: str | None, out: Path) -> Card:
    out.mkdir(parents=True, exist_ok=True)  # Before the long work, which a wrong path would waste.
    if not (out / CARD).exists() and (out / "config.json").exists():
        raise UsageError(f"{out} holds another model; give --out a folder of its own")
    cached = export("qe", name or DEFAULT).graph.parent
    card = read_card(cached)
    for file in (*FILES, CARD):
        # A running selector maps the old file into its memory, so that must not be written over.
        shutil.copyfile(cached / file, out / f".{file}.draft")
    for file in (*FILES, CARD):
        (out / f".{file}.draft").replace(out / file)
    return card
