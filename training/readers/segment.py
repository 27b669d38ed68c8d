"""Whether what a translation tool says about a segment makes it a reference."""

import logging
from collections.abc import Iterable, Iterator

from selector.bilingual.segment import Match, Segment
from selector.engines import engine_named
from training.readers.record import Reason, Record, Skipped, Wanted

logger = logging.getLogger(__name__)


def records(segments: Iterable[Segment], name: str, wanted: Wanted) -> Iterator[Record | Skipped]:
    """Judge each segment of the file `name`, and warn of machine output from other engines."""
    other_engines: set[str] = set()
    for segment in segments:
        outputs = [
            (engine, match)
            for match in segment.matches
            if (engine := engine_named(match.origin, wanted.engines)) or match.machine
        ]
        other_engines.update(match.origin for engine, match in outputs if match.text and not engine)
        if flaw := _flaw(segment, [match for _, match in outputs]):
            yield Skipped(segment.where, flaw)
            continue
        yield Record(
            segment.where,
            segment.source,
            segment.target,
            # Reversed, since an engine's first suggestion is its best.
            candidates={e: m.text for e, m in reversed(outputs) if e and m.text is not None},
            post_edit=True if outputs else None,
            edited_from=next((e for e, match in outputs if e and match.inserted), None),
            document=segment.document,
        )
    if other_engines and not wanted.memory:
        logger.warning(
            "%s: machine output from %s is not used as a candidate, since the engines are %s. "
            "To use it, give an engine the name of its origin with --engines.",
            name,
            ", ".join(repr(each) if each else "no origin" for each in sorted(other_engines)[:5]),
            ", ".join(wanted.engines),
        )


def _flaw(segment: Segment, outputs: list[Match]) -> Reason | None:
    """Return why the target is no reference, given the machine `outputs` behind it."""
    if segment.in_other_languages:
        return Reason.OTHER_LANGUAGES
    if not segment.translatable and (not segment.confirmed or segment.target == segment.source):
        return Reason.NOT_TRANSLATABLE
    if not segment.target.strip():
        return Reason.NO_TARGET
    if not segment.source.strip():
        return Reason.NO_SOURCE
    if segment.confirmed:
        return None
    texts = [match.text for match in outputs if match.text]
    inserted = any(match.inserted for match in outputs) and not any(m.edited for m in outputs)
    # An unconfirmed target is machine output unless it can be seen to differ from that.
    if segment.target in texts or (inserted and not texts):
        return Reason.MACHINE_OUTPUT
    if segment.target == segment.source:
        return Reason.COPIED_SOURCE
    return None if segment.confirmed is None else Reason.UNCONFIRMED
