"""The report of a training run: the same facts as JSON and as one self-contained page."""

from training.report.files import write_report

__all__ = ["write_report"]
