"""Named checks that set broken candidates aside before the model chooses."""

from selector.checks.checker import GRAVE, NAMES, Checker, Screening
from selector.checks.terms import Glossary

__all__ = ["GRAVE", "NAMES", "Checker", "Glossary", "Screening"]
