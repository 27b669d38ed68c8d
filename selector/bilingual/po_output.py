"""Makes one PO catalogue of several engines': the first, with each entry's best translation."""

import re
from collections.abc import Sequence

from selector.bilingual import msgfmt, po, stamp
from selector.bilingual.choosing import Entry, Verdict, unrelated
from selector.bilingual.po import Catalogue, Message
from selector.errors import DataError
from selector.tables.streams import File

_MSGSTR = re.compile(r'(\n[ \t]*msgstr.*(?:\n\s*(?:msgstr|").*)*)')
_FLAGS = re.compile(r"(?m)^[ \t]*(?=#,|#\||msg)")  # Where they are, or belong.
_STAMP = re.compile(r"(?m)^# selector: .*\n")


class Output:
    def __init__(self, files: Sequence[File]) -> None:
        self._first, *others = catalogues = list(map(po.read, files))
        by_key = [{m.key: m for m in each.messages if not m.entry.obsolete} for each in catalogues]
        for other, own in zip(others, by_key[1:], strict=True):
            if own and by_key[0] and own.keys().isdisjoint(by_key[0]):
                raise unrelated(other.name, self._first.name)
        # Each entry as the first file that has it gives it, and each engine's version or None.
        self._messages: dict[object, tuple[Message, list[Message | None]]] = {}
        self.entries: list[Entry] = []
        for catalogue, own in zip(catalogues, by_key, strict=True):
            for key, message in own.items():
                if key not in self._messages:
                    versions = [_same(message, each.get(key)) for each in by_key]
                    self._messages[key] = message, versions
                    self.entries.append(self._entry(catalogue, message, versions))

    def write(self, verdicts: Sequence[Verdict]) -> bytes:
        """Entries that the first file lacks come last, and take the place of obsolete ones."""
        first, pairs = self._first, zip(self._messages.items(), verdicts, strict=True)
        new = {key: _lines(*found, verdict) for (key, found), verdict in pairs}
        kept = (m for m in first.messages if not (m.entry.obsolete and m.key in new))
        parts = [first.preamble, *(m.lines if m.entry.obsolete else new.pop(m.key) for m in kept)]
        parts += (f"\n{lines.strip()}\n" for lines in new.values())
        try:
            return "".join(parts).replace("\n", first.newline).encode(first.encoding)
        except UnicodeEncodeError as error:
            raise DataError(
                f"{first.name}: its charset, {first.encoding}, has no {error.object[error.start]!r}"
                ", which another engine wrote. Convert it with `msgconv --to-code=UTF-8`."
            ) from None

    def _entry(self, file: Catalogue, message: Message, versions: list[Message | None]) -> Entry:
        outputs = [each.forms if each else [] for each in versions]
        sources = self._first.sources(message, max(map(len, outputs)))
        forms = [
            [source, *(own[at] if at < len(own) else "" for own in outputs)]
            for at, source in enumerate(sources)
        ]
        flaws = [tuple(msgfmt.flaws(message, sources, own)) for own in outputs]
        return Entry(file.where(message), message.entry.msgctxt, forms, flaws)


def _same(message: Message, other: Message | None) -> Message | None:
    return other if other and other.entry.msgid_plural == message.entry.msgid_plural else None


def _lines(message: Message, versions: list[Message | None], verdict: Verdict) -> str:
    chosen, lines = versions[verdict.engine] or message, _STAMP.sub("", message.lines)
    if chosen is not message:
        before, _, after = _MSGSTR.split(lines, 1)
        lines = before + _MSGSTR.split(chosen.lines, 1)[1] + after
    fuzzy = message.is_fuzzy
    if not fuzzy and (verdict.review or chosen.is_fuzzy):
        before, after = _FLAGS.split(lines, 1)
        rest = after[1:] if after.startswith("#,") else f"\n{after}"
        lines, fuzzy = f"{before}#, fuzzy{rest}", True
    # Whoever clears the fuzzy flag confirms the text, so such an entry needs no checksum.
    text = None if fuzzy else "".join(chosen.forms)
    return f"# {stamp.write(verdict.choice.engine, verdict.review, text)}\n{lines}"
