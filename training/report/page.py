"""Turns the facts into the page. Its words and charts are in `templates`."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context

from selector import __version__
from training.report.axis import Axis
from training.report.calibration import calibration_error
from training.report.cases import differences
from training.report.facts import Facts

_ENVIRONMENT = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters.update(
    signed=pass_context(lambda page, gain: f"{gain:+z.{page['decimals']}f}".replace("-", "−")),
    score=pass_context(lambda page, score: f"{score:z.{page['decimals']}f}".replace("-", "−")),
    percent="{:.0%}".format,
    thousands="{:,}".format,
    tick=lambda value: f"{value:g}".replace("-", "−"),
)
_ENVIRONMENT.globals.update(
    axis=Axis.over, calibration_error=calibration_error, differences=differences
)


def render(facts: Facts) -> str:
    return _ENVIRONMENT.get_template("page.html").render(vars(facts), version=__version__)
