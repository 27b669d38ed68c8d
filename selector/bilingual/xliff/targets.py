"""Writes a choice into an XLIFF segment, marked as machine output that nobody has confirmed."""

from collections.abc import Sequence
from copy import deepcopy

from selector.bilingual import stamp
from selector.bilingual.segment import Segment
from selector.bilingual.xliff import inline, units
from selector.bilingual.xliff.markup import Element, name

_REFERENCES = ("dataRef", "dataRefStart", "dataRefEnd")


def fill(segment: Segment, chosen: Element | None, engine: str, review: Sequence[str]) -> None:
    """Without a `chosen` element no target is made, since tools would take it for a translation."""
    source, target = segment.source_element, segment.target_element
    unit = units.around(source)
    if chosen is not None and chosen is not target:
        target = _replace(_new_target(source) if target is None else target, chosen)
        _repoint(target, source)

    _note(unit, segment.number).text = stamp.write(
        engine, review, inline.tagged(target), segment.number
    )
    if name(unit) == "unit":
        state = "selector:mt-needs-review" if review else "selector:mt"
        source.getparent().attrib.update({"state": "initial", "subState": state})
    elif (whole := unit.find("{*}target")) is not None:
        whole.set("state-qualifier", "mt-suggestion")
        if not whole.get("state", "").startswith("needs-review"):
            whole.attrib.pop("state", None)
            whole.attrib.update({"state": "needs-review-translation"} if review else {})


def _note(unit: Element, segment: int) -> Element:
    """The one of an earlier run, or a new one."""
    for note in unit.iter("{*}note"):
        if (found := stamp.read(note.text or "")) and found.segment == segment:
            return note
    note = _sibling(unit, "note")
    if name(unit) == "trans-unit":
        *_, last = unit.iterchildren("{*}source", "{*}seg-source", "{*}target")
        _insert(note, after=last)
        return note
    if (notes := unit.find("{*}notes")) is None:
        rest = unit.iterchildren("{*}originalData", "{*}segment", "{*}ignorable")
        next(rest).addprevious(notes := _sibling(unit, "notes"))
    notes.append(note)
    return note


def _new_target(source: Element) -> Element:
    """For a `source` that is a marked segment, that segment's marker in the unit's target."""
    marked = next(source.iterancestors("{*}seg-source"), None)
    holder = (source if marked is None else marked).getparent()
    if (target := holder.find("{*}target")) is None:
        last = list(holder.iterchildren("{*}source", "{*}seg-source"))[-1]
        _insert(target := _sibling(holder, "target"), after=last)
    if marked is None:
        return target
    if not inline.markers(target):  # What stands between the segments is the source's.
        target = _replace(target, marked)
        for marker in inline.markers(target).values():
            marker[:], marker.text = [], None
    if (marker := inline.markers(target).get(source.get("mid", ""))) is None:
        target.append(marker := target.makeelement(source.tag, source.attrib))
    return marker


def _replace(element: Element, content: Element) -> Element:
    """Give `element` the content of another. Only a copy of a whole element keeps its CDATA."""
    new = deepcopy(content)
    new.tag, new.tail = element.tag, element.tail
    new.attrib.clear()
    new.attrib.update(element.attrib)
    element.getparent().replace(element, new)
    return new


def _repoint(target: Element, source: Element) -> None:
    """In XLIFF 2 a code refers to data of its own match or file, and now needs the unit's."""
    originals = {code.get("id"): code for code in source.iterdescendants("*")}
    for code in target.iterdescendants("*"):
        original = originals.get(code.get("id"), {})
        for attribute in _REFERENCES:
            if code.attrib.pop(attribute, None) and (value := original.get(attribute)):
                code.set(attribute, value)


def _sibling(element: Element, tag: str) -> Element:
    """A new element in the same namespace."""
    return element.makeelement(element.tag.removesuffix(name(element)) + tag)


def _insert(element: Element, after: Element) -> None:
    """With the same indentation."""
    previous = after.getprevious()
    after.addnext(element)
    element.tail = after.tail
    after.tail = after.getparent().text if previous is None else previous.tail
