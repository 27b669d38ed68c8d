"""Tells a glossary's header from a pair of terms, and which columns it names."""

import logging
import re
from collections.abc import Sequence
from typing import NamedTuple

from selector import languages
from selector.errors import DataError
from selector.glossary.names import CODES, LANGUAGES, NOTES, SOURCE, TARGET, TERM, VARIETIES

logger = logging.getLogger(__name__)

_ROLE_WORDS = SOURCE | TARGET | TERM
_TAG = re.compile(r"[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2}|-\d{3})?")
_ROW_NUMBERS = ("id", "no")  # Also the codes of Indonesian and Norwegian.


class Columns(NamedTuple):
    source: int
    targets: tuple[int, ...]  # Several hold alternatives.
    width: int


class _Heading(NamedTuple):
    language: str = ""
    role: str = ""  # "source" or "target".


class Header:
    """A row, read as if it were the header. A language is empty if the user named none."""

    def __init__(self, cells: Sequence[str], source_lang: str, target_lang: str) -> None:
        self._cells, self._wanted = cells, (source_lang, target_lang)
        self._headings = [_heading(cell, self._wanted) for cell in cells]
        self._sources = self._find("source", source_lang)
        self._targets = [at for at in self._find("target", target_lang) if at not in self._sources]

    @property
    def is_certain(self) -> bool:
        """Whether it names both columns, by their roles or by the languages in use."""
        return bool(self._sources and self._targets)

    @property
    def is_likely(self) -> bool:
        """Whether it names two columns in some way, as `en,fr` does even for another pair."""
        named = {each.language or each.role for each in self._headings} - {""}
        # Acronyms such as `IT,ES` are terms, unless one of them is a language in use.
        acronyms = all(len(cell) == 2 and cell.isupper() for cell in self._cells[:2])
        return len(named) > 1 and not (
            acronyms and all(self._wanted) and not (self._sources or self._targets)
        )

    def columns(self, where: str) -> Columns:
        """The columns to read, or DataError if the header does not settle them."""
        sources, targets = self._sources, self._targets
        spare = [at for at, each in enumerate(self._headings) if each.language]
        spare = [at for at in spare if at not in sources + targets]
        missing = [
            w for w, found in zip(self._wanted, (sources, targets), strict=True) if not found
        ]
        if missing and (any(missing) or len(spare) != len(missing)):
            problem = (
                f"no column for {' or '.join(filter(None, missing))}. Add one, or correct"
                if any(missing)
                else "more than two languages. Say which to use with"
            )
            raise DataError(
                f"{where}: the header ({', '.join(filter(None, self._cells))}) has {problem} "
                "--source-lang and --target-lang."
            )
        sources, targets = sources or spare[:1], targets or spare[-1:]
        if len(missing) == 2:
            logger.warning(
                "%s: read as %s to %s. If that is backwards, name the languages.",
                where,
                *(self._cells[at] for at in spare),
            )
        # In `Term,Translation,Source`, the last is where the term was found.
        source = targets[0] - 1 if targets[0] - 1 in sources else sources[0]
        width = 1 + max(at for at, cell in enumerate(self._cells) if cell)
        return Columns(source, tuple(targets), width)

    def _find(self, role: str, language: str) -> list[int]:
        """The columns in this language, or else those that have this role and no other language."""
        tags = languages.closest([each.language for each in self._headings], language)
        found = [at for at, each in enumerate(self._headings) if each.language in tags]
        found = [at for at in found if self._cells[at].lower() not in _ROW_NUMBERS] or found[-1:]
        by_role = [
            at
            for at, each in enumerate(self._headings)
            if each.role == role and not (each.language and language)
        ]
        if languages.agree(*self._wanted):  # Such as en-US to en-GB: the role says more.
            return by_role or (found[:1] if role == "source" else found[-1:])
        return found or by_role


def _heading(cell: str, wanted: tuple[str, str]) -> _Heading:
    """What a cell such as `Target term`, `pt_BR`, `Term (de)` or `German (Austria)` names."""
    words = re.findall(r"[^\s_\-()\[\]:.,/]+", cell.casefold())
    role = "target" if TARGET.intersection(words) else "source"
    role = role if _ROLE_WORDS.intersection(words) else ""
    rest = [word for word in words if word not in _ROLE_WORDS]
    if not NOTES.isdisjoint(rest):
        return _Heading()
    if not rest or (role and len(rest) == 1 and rest[0].isdigit()):
        return _Heading(role=role)
    names = [word for word in rest if word not in VARIETIES]
    if re.search(r"\w ?\(|_", cell):  # What follows is a region, as in `English_United_States`.
        names = names[:1]
    if len(names) == 1 and names[0] in LANGUAGES:
        return _Heading(LANGUAGES[names[0]], role)
    tag = "-".join(rest)
    if _TAG.fullmatch(tag) and (role or " " not in cell.strip()):
        in_use = any(languages.agree(tag, each) for each in wanted)
        if in_use or (rest[0] in CODES and tag not in _ROW_NUMBERS):
            return _Heading(tag, role)
    return _Heading()
