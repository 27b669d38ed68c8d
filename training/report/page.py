"""Turns the facts into the page. Its words and charts are in `templates`."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from selector import __version__
from training.report.axis import Axis
from training.report.calibration import calibration_error
from training.report.cases import differences
from training.report.facts import Facts


def render(facts: Facts) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        signed=lambda gain: f"{gain:+z.2f}".replace("-", "−"),
        score="{:.2f}".format,
        percent="{:.0%}".format,
        thousands="{:,}".format,
        tick=lambda value: f"{value:g}".replace("-", "−"),
    )
    environment.globals.update(
        axis=Axis.over, calibration_error=calibration_error, differences=differences
    )
    return environment.get_template("page.html").render(vars(facts), version=__version__)
