"""Reads an XML file whole or a unit at a time, with no entities, no DTD and no network."""

import codecs
import logging
import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from html.entities import html5
from typing import Any, TypeAlias

from lxml import etree

from selector.errors import DataError
from selector.tables.streams import File

logger = logging.getLogger(__name__)

Element: TypeAlias = Any  # lxml ships no types.
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

# Control characters, which XML forbids and tools export anyway, as they are or as references.
_FORBIDDEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
    r"|&#(?:x0*(?:[0-8bcef]|1[0-9a-f]|fff[ef])|0*(?:[0-8]|1[124-9]|2[0-9]|3[01]|6553[45]));",
    re.IGNORECASE,
)
_UNFINISHED = re.compile(r"[&<\]][^\s>;]*\Z")  # A reference or a CDATA mark that a block cuts.
_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(\w+;)|<!\[CDATA\[|\]\]>")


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
            yield _without_entities(element, file)
        element.clear()
        while element.getprevious() is not None and element.getparent() is not None:
            del element.getparent()[0]


def tree(file: File, expected: str) -> Element:
    """Return the root with all that is in it."""
    *_, element = _parse(file, "end", [root(file, expected).tag])
    return _without_entities(element, file)


def serialise(element: Element, like: File) -> bytes:
    """Return the document of `element` with the declaration, encoding and line ends of a file."""
    document, head = element.getroottree(), like.head()
    with like.open() as text:
        encoding = document.docinfo.encoding if text.encoding == "utf-8" else text.encoding
    declaration = "".join(re.findall(r"\A<\?xml\s[^>]*>\s*", head.replace("\r\n", "\n")))
    content = declaration + etree.tostring(document, encoding="unicode") + "\n"
    content = content.replace("\n", "\r\n") if "\r\n" in head else content
    return content.encode(encoding, "xmlcharrefreplace")


def lacking(name: str, wanted: str, found: Iterable[str]) -> DataError:
    """Return the error for a file that has nothing in the `wanted` languages."""
    return DataError(
        f"{name}: has no text {wanted}. Its languages: {', '.join(sorted(found))}. Check "
        "--source-lang and --target-lang (a code such as pt takes every variety), or leave it out."
    )


def _without_entities(element: Element, file: File) -> Element:
    for entity in element.iter(etree.Entity):
        raise DataError(
            f"{file.name}, line {entity.getparent().sourceline}: the entity {entity.text} is not "
            "part of XML. Write the character itself in its place."
        )
    return element


def _parse(file: File, event: str, tags: list[str] | None = None) -> Generator[Element, None, None]:
    mended: list[int] = []
    parser = etree.XMLPullParser(
        events=(event,),
        tag=tags,
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        strip_cdata=False,
        huge_tree=True,  # An SDLXLIFF holds the whole original document in one text node.
    )
    try:
        for block in _blocks(file, mended):
            parser.feed(block)
            for fault in parser.feed_error_log.filter_from_fatals():  # Some are not raised.
                raise etree.XMLSyntaxError(fault.message, fault.type, fault.line, fault.column)
            yield from (element for _, element in parser.read_events())
        parser.close()
        yield from (element for _, element in parser.read_events())
    except etree.XMLSyntaxError as error:
        raise DataError(
            f"{file.name}, line {max(error.lineno, 1)}: not well-formed XML ({error.msg}). "
            "Export it again, or repair that place."
        ) from error
    except UnicodeError as error:
        raise DataError(f"{file.name}: damaged or cut off ({error}). Export it again.") from error
    if mended:
        logger.warning(
            "%s: read control characters as spaces, since XML forbids them (first at line %d).",
            file.name,
            mended[0],
        )


def _blocks(file: File, mended: list[int]) -> Iterator[bytes]:
    """Yield the file's bytes with spaces for control characters, and note their lines in `mended`.

    HTML's entities, such as `&nbsp;`, become references that XML knows. Bytes of any other
    encoding that the file declares pass through as surrogates.
    """
    in_cdata, rest = False, ""

    def by_number(found: re.Match[str]) -> str:
        nonlocal in_cdata
        if not found[1]:
            in_cdata = found[0] != "]]>"
        characters = "" if in_cdata else html5.get(found[1], "")
        return "".join(f"&#{ord(each)};" for each in characters) or found[0]

    with file.open("surrogateescape") as text:
        encoder, line = codecs.getincrementalencoder(text.encoding)("surrogateescape"), 1
        while block := rest + (more := text.read(2**16)):
            cut = _UNFINISHED.search(block[-40:]) if more else None
            rest = cut[0] if cut else ""
            block = _ENTITY.sub(by_number, block.removesuffix(rest))
            if found := _FORBIDDEN.search(block):
                mended.append(line + block.count("\n", 0, found.start()))
                block = _FORBIDDEN.sub(" ", block)
            line += block.count("\n")
            yield encoder.encode(block)
