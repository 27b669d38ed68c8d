"""Reads the files that people have into records. `docs/data.md` is the manual."""

from training.readers.files import read
from training.readers.record import Record, Skipped, Wanted

__all__ = ["Record", "Skipped", "Wanted", "read"]
