"""Streams the units of an XML file, with no entities, no DTD and no network."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import Any, TypeAlias

from lxml import etree

from selector.errors import DataError
from training.readers.streams import File

Element: TypeAlias = Any  # lxml ships no types.
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def name(element: Element) -> str:
    """Return the tag without its namespace, which tools often get wrong or leave out."""
    return str(element.tag).rpartition("}")[2]


def root(file: File, expected: str) -> Element:
    """Return the root, whose attributes are complete but whose children may not be."""
    with closing(_parse(file, "start")) as elements:
        element = next(elements)
    dtd = element.getroottree().docinfo.internalDTD
    if dtd is not None and dtd.entities():
        raise DataError(
            f"{file.name}: declares XML entities, which are never expanded. "
            "Export it without them, or write their text in their place."
        )
    if name(element) != expected:
        raise DataError(
            f"{file.name}: not {expected.upper()}, since its root element is <{name(element)}>. "
            "Give the file the extension of its format."
        )
    return element


def units(file: File, unit: str, *containers: str) -> Iterator[Element]:
    """Yield each `unit` with its ancestors in place, and forget it when the next is asked for.

    Finished `containers` are forgotten too, so that memory stays flat.
    """
    for element in _parse(file, "end", [f"{{*}}{tag}" for tag in (unit, *containers)]):
        if name(element) == unit:
            for entity in element.iter(etree.Entity):
                raise DataError(
                    f"{file.name}, line {element.sourceline}: the entity {entity.text} is not "
                    "part of XML. Write the character itself in its place."
                )
            yield element
        element.clear()
        while element.getprevious() is not None:
            del element.getparent()[0]


def lacking(name: str, wanted: str, found: Iterable[str]) -> DataError:
    """Return the error for a file that has nothing in the `wanted` languages."""
    return DataError(
        f"{name}: has no text {wanted}. Its languages: {', '.join(sorted(found))}. Check "
        "--source-lang and --target-lang (a code such as pt takes every variety), or leave it out."
    )


def _parse(file: File, event: str, tags: list[str] | None = None) -> Generator[Element, None, None]:
    with file.path.open("rb") as stream:
        events = etree.iterparse(
            stream,
            events=(event,),
            tag=tags,
            resolve_entities=False,
            load_dtd=False,
            no_network=True,
            remove_comments=True,
            remove_pis=True,
            huge_tree=True,  # An SDLXLIFF holds the whole original document in one text node.
        )
        try:
            for _, element in events:
                yield element
        except etree.XMLSyntaxError as error:
            raise DataError(
                f"{file.name}, line {max(error.lineno, 1)}: not well-formed XML ({error.msg}). "
                "Export it again, or repair that place."
            ) from error
