"""The opt-out from text and data mining (TDMRep) in an EPUB's package and in a PDF's XMP."""

import re
from collections.abc import Iterable, Iterator

from lxml import etree

# TDMRep ends its namespace with # for EPUB and with / for PDF.
_NAMESPACE = r"https?://www\.w3\.org/ns/tdmrep[/#]?"
_NAME = re.compile(rf"(?:\{{?{_NAMESPACE}\}}?(?:tdm-)?|tdm[:-])reservation", re.IGNORECASE)
_PREFIX = re.compile(rf"(?<!\S)([\w.-]+):\s*{_NAMESPACE}")
_VALUES = {"1": "1", "true": "1", "0": "0", "false": "0"}


def parsed_xml(content: bytes, huge_tree: bool = False) -> etree._Element | None:
    """Parse untrusted XML as far as it goes, without expanding entities or fetching anything."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, recover=True, huge_tree=huge_tree
    )
    return etree.fromstring(content.lstrip() or b"<empty/>", parser)


def of_package(package: etree._Element) -> str | None:
    """EPUB 3 has a `property` under a prefix that the book may choose, and EPUB 2 a `name`."""
    own = {f"{prefix}:reservation" for prefix in _PREFIX.findall(package.get("prefix", ""))}
    metas = (
        (name, meta.get("content") or meta.text or "")
        for meta in package.iter("{*}meta")
        if (name := (meta.get("property") or meta.get("name") or "").strip())
    )
    values = [value for name, value in metas if name in own or _NAME.fullmatch(name)]
    return _strictest([*values, *_properties(package)])


def of_xmp(packet: bytes) -> str | None:
    root = parsed_xml(packet, huge_tree=True)
    return None if root is None else _strictest(_properties(root))


def _properties(root: etree._Element) -> Iterator[str]:
    """RDF writes a property as an element or as an attribute."""
    for element in root.iter("{*}*"):
        if _NAME.fullmatch(str(element.tag)):
            yield "".join(map(str, element.itertext()))
        yield from (str(value) for name, value in element.items() if _NAME.fullmatch(str(name)))


def _strictest(values: Iterable[str]) -> str | None:
    return max(filter(None, (_VALUES.get(each.strip().lower()) for each in values)), default=None)
