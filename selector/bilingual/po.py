"""Reads a PO catalogue. Each entry keeps its own lines, so that it can be written as it came."""

import gettext
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import polib

from selector.bilingual import stamp
from selector.errors import DataError
from selector.tables.streams import File

_HEADER_BYTES = 2**16
_ADVICE = "Repair that place; `msgfmt --check` may tell more."
# polib lets a string without its closing quote pass, and an entry without a msgstr.
_LINES = re.compile(r'(?:[ \t]*+(?:#.*+|(?:msg\S++[ \t]++)?"(?:[^"\\\n]++|\\.)*+")?[ \t]*+\n)*+')
_KEYWORD = re.compile(r"\n[ \t]*(msgid|msgstr)(?:\[0\])?[ \t]")
# It need not see the comments, and would end a line at characters that are text.
_COMMENT = re.compile(r"\n[ \t]*#(?!~[ |]).*")
_SEPARATOR = re.compile("[\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_END = 'msgid "end"\nmsgstr ""'  # It drops a last entry that a comment follows.
_FUZZY = re.compile(r"(?m)^[ \t]*#,(.*,)?[ \t]*fuzzy\b")


class Message(NamedTuple):
    entry: Any  # polib's, without the comments.
    lines: str

    @property
    def key(self) -> tuple[str | None, str]:
        return self.entry.msgctxt, self.entry.msgid

    @property
    def forms(self) -> list[str]:
        return [*self.entry.msgstr_plural.values()] or [self.entry.msgstr]

    @property
    def is_fuzzy(self) -> bool:
        return "fuzzy" in self.lines and bool(_FUZZY.search(self.lines))

    @property
    def stamp(self) -> stamp.Stamp | None:
        return next(filter(None, map(stamp.read, re.findall(r"(?m)^# (.*)", self.lines))), None)


@dataclass(frozen=True)
class Catalogue:
    name: str
    encoding: str
    newline: str
    preamble: str  # The header's lines.
    metadata: dict[str, str]
    messages: list[Message]  # The obsolete ones too.
    plurals: tuple[bool, ...]  # For each form: whether it is for counts above 1. Empty if unstated.

    def where(self, message: Message) -> str:
        return f"{self.name}, line {max(message.entry.linenum, 1)}"

    def sources(self, message: Message, forms: int) -> list[str]:
        """What each form translates. A plural has so many `forms` unless the header says."""
        if not (plural := message.entry.msgid_plural):
            return [message.entry.msgid]
        kinds = self.plurals or [at > 0 or forms == 1 for at in range(forms)]
        return [plural if is_plural else message.entry.msgid for is_plural in kinds]


def read(file: File) -> Catalogue:
    data = file.path.read_bytes()
    encoding = polib.detect_encoding(data[:_HEADER_BYTES])
    raw = _decode(data, encoding, file.name)
    newline = "\r\n" if "\r\n" in raw else "\r" if "\r" in raw and "\n" not in raw else "\n"
    text = raw.replace(newline, "\n").removesuffix("\n") + "\n"
    lines, (sound, *_) = text.split("\n"), _LINES.findall(text)
    if sound != text:
        raise _broken(file, sound.count("\n") + 1, "expected a comment or a whole string")
    try:
        parsed = polib.pofile(_SEPARATOR.sub(" ", _COMMENT.sub("\n#", f"\n{text}")[1:]) + _END)
    except (OSError, ValueError) as error:
        number = int([*re.findall(r"line (\d+)", str(error)), len(lines)][0])
        raise _broken(file, min(number, len(lines) - 1), "a keyword is out of place") from None

    starts = [max(entry.linenum, 1) - 1 for entry in parsed[:-1]] + [len(lines) - 1]
    blocks = ("\n".join([*lines[start:stop], ""]) for start, stop in pairwise(starts))
    messages, seen = list(map(Message, parsed, blocks)), set()
    for message in (each for each in messages if not each.entry.obsolete):
        if _KEYWORD.findall(f"\n{message.lines}") != ["msgid", "msgstr"] or message.key in seen:
            problem = "it is there twice" if message.key in seen else "it lacks a msgstr"
            raise _broken(file, max(message.entry.linenum, 1), f"an entry is wrong: {problem}")
        seen.add(message.key)
    preamble, plurals = "\n".join([*lines[: starts[0]], ""]), _plurals(parsed.metadata)
    return Catalogue(file.name, encoding, newline, preamble, parsed.metadata, messages, plurals)


def _decode(data: bytes, declared: str, name: str) -> str:
    """A byte order mark overrules the header, since an editor that adds one leaves that alone."""
    encoding = declared if (marked := json.detect_encoding(data)) == "utf-8" else marked
    try:
        return data.decode(encoding)
    except (UnicodeError, LookupError) as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise DataError(
            f"{name}, line {line}: not {encoding.upper()} text. Correct the charset in its header."
        ) from None


def _plurals(metadata: dict[str, str]) -> tuple[bool, ...]:
    rule = re.search(r"nplurals *= *(\d) *; *plural *=([^;]+)", metadata.get("Plural-Forms", ""))
    with suppress(ValueError, ZeroDivisionError):
        if rule:
            used = set(map(gettext.c2py(rule[2]), range(2, 200)))
            return tuple(form in used or form > 1 for form in range(int(rule[1])))
    return ()


def _broken(file: File, line: int, problem: str) -> DataError:
    return DataError(f"{file.name}, line {line}: not well-formed PO ({problem}). {_ADVICE}")
