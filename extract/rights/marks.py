"""Opt-outs and licences, as HTTP headers and a page's markup state them."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from lxml import etree

from fineduck.extract.html.extractors import Facts
from fineduck.extract.rights import licences, notices, prefilter
from fineduck.extract.rights.notices import Declared, Element
from fineduck.extract.rights.vocabulary import RESERVED

Headers = Sequence[tuple[str, str]]

_NOAI = re.compile(r"(?:^|[\s,;:])noai(?:$|[\s,;])")
# A meta tag that says `noai` counts under any name but these, since the name may be a crawler's.
_NOT_A_CRAWLER = re.compile(
    r"keyword|descr|title|tag(?<!robots-tag)|author|subject|abstract|name|[:.]"
)
_LICENCE_META = re.compile(r"(?:(?:dc|dcterms|cc|og|schema)[.:](?:rights\.)?)?licen[sc]e")
_RIGHTS_META = re.compile(r"(?:(?:dc|dcterms|prism)[.:])?(?:rights|copyright)(?:\.uri)?")
_USAGE_HEADERS = ("content-signal", "content-usage")
_QUOTING = ("template", "textarea", "xmp", "pre", "code")
_LINK = re.compile(r"<([^<>]*)>([^<]*)")
_LINK_RELATIONS = re.compile(r';\s*rel\s*=\s*(?:"([^"]*)"|([\w-]+))')
_PAGE_TYPE = re.compile(
    r"(?:Article|Posting|Page|WebSite|Blog|CreativeWork|Report|Recipe|HowTo|Review|Course|Chapter"
    r"|Thesis|LearningResource|Question)\b"
)


@cache
def prepare() -> None:
    """Compile the prefilter's kernel, which takes longer than a page's time limit."""
    prefilter.find(b"")


def of_headers(facts: Facts, headers: Headers) -> Facts:
    def values(name: str) -> list[str]:
        return [value for each, value in headers if each.lower() == name]

    robots = _directives(values("x-robots-tag"), "\n")
    usages = (
        _directives([f"{name}: {value}"], "") for name in _USAGE_HEADERS for value in values(name)
    )
    facts = facts._replace(
        header_robots="\n".join(filter(None, [robots, *dict.fromkeys(usages)])) or None,
        header_tdm_reservation=_reservation(values("tdm-reservation")),
    )
    return _licensed(facts, list(_of_link_headers(values("link"))))


def of_page(facts: Facts, html: str, encoded: bytes) -> Iterator[Facts]:
    """Yield the facts with the opt-outs, then with the licence too, in case that search fails."""
    found = prefilter.find(encoded)
    # `metas_end` counts bytes, so as an index of characters it can only take in more.
    part = html if found.hints else html[: found.metas_end]
    if not part or (root := _parsed(part)) is None:
        return
    metas = list(_metas(root))
    robots = [
        content
        for name, content, _ in metas
        if name == "robots" or (_NOAI.search(content.lower()) and not _NOT_A_CRAWLER.search(name))
    ]
    reservations = [content for name, content, _ in metas if name == "tdm-reservation"]
    facts = facts._replace(
        page_robots=_directives(robots, ", "), page_tdm_reservation=_reservation(reservations)
    )
    yield facts
    if found.hints:
        declared = [
            *_of_metas(metas),
            *_of_json_ld(root),
            *_of_links(root),
            *notices.find(root, found.hints),
        ]
        yield _licensed(facts, declared)


def _parsed(html: str) -> Element | None:
    # lxml drops what follows these end tags, though browsers show it.
    encoded = html.encode(errors="ignore").replace(b"</html>", b"").replace(b"</body>", b"")
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    return etree.fromstring(encoded, parser)


def _metas(root: Element) -> Iterator[tuple[str, str, Element]]:
    for meta in root.iter("meta"):
        name = meta.get("name") or meta.get("property") or meta.get("http-equiv")
        name = name or meta.get("itemprop")
        if name and (content := meta.get("content")) and not _is_quoted(meta):
            yield name.strip().lower(), content, meta


def _is_quoted(element: Element) -> bool:
    parent = element.getparent()
    return parent.tag != "head" and next(element.iterancestors(*_QUOTING), None) is not None


def _directives(values: list[str], separator: str) -> str | None:
    """Join the values within the length limit, without letting the cut lose a `noai`."""
    whole = separator.join(filter(None, (" ".join(each.lower().split()) for each in values)))
    if len(whole) > licences.LONGEST and _NOAI.search(whole):
        return f"noai{separator}{whole}"[: licences.LONGEST]
    return whole[: licences.LONGEST] or None


def _reservation(values: list[str]) -> str | None:
    """Return "1" or "0". TDMRep says that any other value leaves the reservation unset."""
    said = {part.strip(" \t\r\n\"'") for value in values for part in value.split(",")}
    return max(said & {"0", "1"}, default=None)


def _of_link_headers(values: list[str]) -> Iterator[Declared]:
    for address, parameters in _LINK.findall(" ".join(values)):
        relations = _LINK_RELATIONS.search(parameters := parameters.lower())
        # With an anchor, the link speaks of another resource.
        is_own = relations and not re.search(r";\s*anchor\s*=", parameters)
        if relations and is_own and "license" in (relations[1] or relations[2] or "").split():
            yield from _declared(address, "http_header")


def _of_metas(metas: Iterable[tuple[str, str, Element]]) -> Iterator[Declared]:
    for name, content, meta in metas:
        if _LICENCE_META.fullmatch(name) and not notices.is_in_foreign_content(meta):
            yield from _declared(content, "meta")
        elif _RIGHTS_META.fullmatch(name):
            names = licences.names_in(content[: licences.LONGEST])
            yield from (Declared(content, each, "meta") for each in names)


def _of_links(root: Element) -> Iterator[Declared]:
    for link in root.iter("link"):
        relations = f"{link.get('rel', '')} {link.get('itemprop', '')}".lower().split()
        address = link.get("href", "")
        is_licence = "license" in relations or (
            "copyright" in relations and any(licences.names_in(address[: licences.LONGEST]))
        )
        if is_licence and not _is_quoted(link) and not notices.is_in_foreign_content(link):
            yield from _declared(address, "link")


def _of_json_ld(root: Element) -> Iterator[Declared]:
    for script in root.iter("script"):
        if "ld+json" in script.get("type", "").lower() and '"license"' in (script.text or ""):
            with suppress(ValueError, RecursionError):
                yield from _of_things(json.loads(script.text, strict=False))


def _of_things(things: Any) -> Iterator[Declared]:
    for thing in _listed(things):
        if not isinstance(thing, dict):
            continue
        if _PAGE_TYPE.search(str(thing.get("@type"))):
            for value in _listed(thing.get("license")):
                if isinstance(value, dict):
                    value = value.get("url") or value.get("@id") or value.get("name")
                if isinstance(value, str):
                    yield from _declared(value, "json_ld")
        for key in ("@graph", "mainEntity"):
            if key in thing:
                yield from _of_things(thing[key])


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _declared(value: str, place: str) -> Iterator[Declared]:
    if name := licences.name_of(value[: licences.LONGEST]):
        yield Declared(value, name, place)


def _licensed(facts: Facts, declared: list[Declared]) -> Facts:
    if facts.page_licence and facts.licence_name and facts.licence_place:
        earlier = Declared(facts.page_licence, facts.licence_name, facts.licence_place)
        declared = [earlier, *declared]
    if not declared:
        return facts
    chosen = max(declared, key=_precedence)
    words = chosen.text[: 10 * licences.LONGEST].encode(errors="ignore").decode().split()
    return facts._replace(
        page_licence=" ".join(words)[: licences.LONGEST],
        licence_name=chosen.name,
        licence_place=chosen.place,
    )


def _precedence(declared: Declared) -> tuple[bool, tuple[int, int]]:
    """The strictest licence wins, but a link to unknown terms loses to any named licence."""
    is_known = declared.name != licences.OTHER or re.search(RESERVED, declared.text.lower())
    return bool(is_known), licences.strictness(declared.name)
