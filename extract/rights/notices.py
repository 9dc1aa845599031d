"""Finds licence notices in a page's links, badges and text, and keeps those about the page."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from lxml import etree

from fineduck.extract.rights import licences, vocabulary, wording

Element = Any

_MOST_BLOCKS, _MOST_IN_LINE, _NEAR, _SHORT = 200, 20, 160, 60
_INLINE = {
    *("a", "abbr", "b", "bdi", "big", "br", "cite", "em", "font", "i", "img", "label", "mark"),
    *("nobr", "picture", "small", "span", "strong", "sub", "sup", "svg", "time", "u", "wbr"),
}
_NOT_PROSE = {"head", "script", "style", "template", "textarea", "xmp", "pre", "code", "select"}
_FOREIGN_TAGS = {*_NOT_PROSE - {"head"}, "figure", "figcaption", "blockquote", "video", "audio"}
_FOREIGN_CLASS = re.compile(
    r"caption|(?:photo|image|img|media|video|bild|foto)[_-]{0,2}(?:cred|copy|lic|sourc|attr|info|quel)"
    r"|leaflet|mapbox|ol-attribution|gallery|thumbinner|licensetpl"
    r"|(?:^|\s)(?:comments?|commentlist|references?|reflist)(?:[_-]?(?:body|content|text|list|\d+))?(?:\s|$)"
)
_FOREIGN_ITEM_TYPE = re.compile(r"(?:Object|Photograph|Comment|Map|Dataset|Software\w+|Product)\b")
_FOOTER_NAME = re.compile(
    r"foot(?!note|ball)|colophon|site-?info|contentinfo|fuss|pied|bottom-?bar"
)
_ASIDE_NAME = re.compile(r"sidebar|widget|copyright|licen[sc]e|lizenz")
# These two only find the places where a licence may be named. `licences.names_in` reads the name.
_MENTION = re.compile(
    rf"{vocabulary.CREATIVE_COMMONS}|(?<![a-z0-9])(?:cc[ -]?(?:by|0|zero)|gfdl|gnu[ -]f|gnu[ -]lizenz"
    r"|open government licen|licence ouverte|(?:mit|apache) licen)"
)
_ADDRESS = re.compile(
    r"(?i)creativecommons\.org/(?:l|p)|licensebuttons\.net|gnu\.org/\S*fdl|open-government-licence"
)
_SOFTWARE = ("MIT", "Apache", "GPL")
_PICTURE = "<picture>"
_BADGE = re.compile(
    r"(?i)(?<![a-z0-9])cc|creative.?commons|licen|lizenz|by-[ns]|88x31|80x15|somerights"
)


class Declared(NamedTuple):
    text: str
    name: str
    place: str


class _Mention(NamedTuple):
    """A licence named at `at` in a line. `rel="license"` or a badge marks it as a notice."""

    at: int
    text: str
    name: str
    element: Element
    is_link: bool = False
    is_marked: bool = False


class _Line(NamedTuple):
    """`above` is the text before it in its block."""

    text: str
    links: list[_Mention]
    above: str


def find(root: Element, hints: set[str]) -> Iterator[Declared]:
    blocks = list(dict.fromkeys(map(_block_of, _mentioning(root, hints))))
    for block in blocks[-_MOST_BLOCKS:]:
        if is_in_foreign_content(block) or next(block.iterancestors("head"), None) is not None:
            continue
        mentions = (
            (mention, line)
            for line in _lines(block)
            for mention in [*line.links[-_MOST_IN_LINE:], *_text_mentions(line, block)]
        )
        for mention, line in islice(mentions, 2 * _MOST_IN_LINE):
            place = _place(mention.element)
            if not is_in_foreign_content(mention.element) and _is_own(mention, line, block, place):
                yield Declared(mention.text, mention.name, place)


def _mentioning(root: Element, hints: set[str]) -> Iterator[Element]:
    yield from filter(_is_licence_link, root.iter("a", "img"))
    for hint in sorted(hints):
        for text in root.xpath("descendant::text()[contains(., $hint)]", hint=hint):
            parent = text.getparent().getparent() if text.is_tail else text.getparent()
            is_prose = parent is not None and parent.tag not in _NOT_PROSE
            if is_prose and _MENTION.search(licences.folded(text)):
                yield parent


def _has_license_rel(link: Element) -> bool:
    return "license" in link.get("rel", "").lower().split()


def _address(element: Element) -> str:
    return str(element.get("href" if element.tag == "a" else "src", ""))[: licences.LONGEST]


def _is_licence_link(element: Element) -> bool:
    address = (element.get("href") or element.get("src") or "").lower()
    is_near = "licen" in address or "commons" in address or "fdl" in address
    return bool(is_near and _ADDRESS.search(_address(element))) or _has_license_rel(element)


def _block_of(element: Element) -> Element:
    while element.tag in _INLINE and element.getparent() is not None:
        element = element.getparent()
    return element


def _names(element: Element) -> str:
    """Return the id, class and role, except of outer elements, whose classes cover the page."""
    if element.tag in {"html", "body", "main", "article"}:
        return ""
    return " ".join(element.get(key, "")[:200] for key in ("id", "class", "role")).lower()


def _self_and_ancestors(element: Element) -> list[Element]:
    return [element, *islice(element.iterancestors(), 64)]


def is_in_foreign_content(element: Element) -> bool:
    """Whether it is in a picture, map, quotation or comment, whose licence is not the page's."""
    return any(
        each.tag in _FOREIGN_TAGS
        or (height < 6 and _FOREIGN_CLASS.search(_names(each)))
        or (
            height < 6
            and each.tag != "html"
            and _FOREIGN_ITEM_TYPE.search(each.get("itemtype", ""))
        )
        or re.search(r"(?i)\.(?:jpe?g|png|gif|svg|webp|mp[34])$", each.get("about", ""))
        for height, each in enumerate(_self_and_ancestors(element))
    )


def _place(element: Element) -> str:
    around = _self_and_ancestors(element)
    if any(each.tag == "footer" for each in around):
        return "footer"
    # Wrappers of a whole page have names such as `sticky-footer` and `with-sidebar`.
    near = [each for each in around[:10] if not _holds_article(each)]
    if any(_FOOTER_NAME.search(_names(each)) for each in near):
        return "footer"
    is_aside = any(each.tag == "aside" or _ASIDE_NAME.search(_names(each)) for each in near[:5])
    return "sidebar" if is_aside else "body"


def _holds_article(element: Element) -> bool:
    if not (_FOOTER_NAME.search(_names(element)) or _ASIDE_NAME.search(_names(element))):
        return False
    paragraphs = list(islice(element.iter("p", "br"), 26))
    return len(paragraphs) > 25 or next(element.iter("article", "main"), None) is not None


def _lines(block: Element) -> Iterator[_Line]:
    """Yield the runs of a block's own text, between the blocks inside it."""
    pieces: list[str] = []
    links: list[_Mention] = []
    size, above = 0, ""
    walk = etree.iterwalk(block, events=("start", "end"))
    for event, element in walk:
        is_inner = element is not block and element.tag not in _INLINE
        if event == "start" and (is_inner or element.tag == "svg"):
            walk.skip_subtree()
            if is_inner:
                yield _Line(text := "".join(pieces), links, above)
                pieces, links, size, above = [], [], 0, _last_words(element) or text or above
            continue
        if event == "start" and element.tag in {"a", "img"} and _is_licence_link(element):
            links.extend(_link_mentions(element, size))
        own = element.text if event == "start" else None if element is block else element.tail
        if piece := licences.folded(own or ""):
            pieces.append(piece + " ")
            size += len(piece) + 1
    yield _Line("".join(pieces), links, above)


def _last_words(element: Element) -> str:
    if element.tag in _NOT_PROSE:
        return ""
    text = licences.folded("".join(islice(element.itertext(), 50))[-2000:])
    has_picture = next(element.iter("img"), None) is not None
    return text or (_PICTURE if has_picture else "")


def _is_badge(picture: Element) -> bool:
    return bool(_BADGE.search(f"{_address(picture)} {picture.get('alt', '')[:200]}"))


def _link_mentions(element: Element, at: int) -> Iterator[_Mention]:
    address = _address(element)
    names = [*licences.names_in(address)]
    pictures = list(islice(element.iter("img"), 3))
    if not names and _has_license_rel(element):
        labels = [*islice(element.itertext(), 10), *(each.get("alt", "") for each in pictures)]
        names = [*licences.names_in(" ".join(labels)[: licences.LONGEST])] or [licences.OTHER]
    if address.strip():
        is_marked = _has_license_rel(element) or any(map(_is_badge, pictures))
        yield from (_Mention(at, address, name, element, True, is_marked) for name in names)


def _text_mentions(line: _Line, block: Element) -> Iterator[_Mention]:
    starts = [found.start() for found in islice(_MENTION.finditer(line.text), _MOST_IN_LINE)]
    for start, end in zip(starts, [*starts[1:], len(line.text)], strict=False):
        text = line.text[start : min(end, start + _NEAR)]
        name = next(licences.names_in(text), None)
        if name or (
            re.match(vocabulary.CREATIVE_COMMONS, text)
            and wording.around(line.text, start).is_under
        ):
            yield _Mention(start, _as_written(text, block), name or licences.OTHER, block)


def _as_written(text: str, block: Element) -> str:
    """Return a notice's first sentence as the page spells it, since `text` is in lower case."""
    first = re.split(r"[.;] |[|•·。]", text)[0].split()
    pattern = r"\s*".join(re.escape(word).replace(r"\-", r"\W") for word in first)
    found = re.search(pattern, "".join(islice(block.itertext(), 200)), re.IGNORECASE)
    return found[0] if found else " ".join(first)


def _is_own(mention: _Mention, line: _Line, block: Element, place: str) -> bool:
    """Whether it licenses the page. A footer needs the least evidence, and the body the most."""
    said = wording.around(line.text, mention.at)
    if said.is_credit or (mention.name.startswith(_SOFTWARE) and not said.subject):
        return False
    is_worded = said.is_statement if place == "body" else said.is_grant
    has_badge = any(link.element.tag == "img" for link in line.links[-_MOST_IN_LINE:])
    if (said.subject and (mention.is_marked or is_worded)) or (place == "footer" and has_badge):
        return True
    if said.follows_media:
        return False
    is_signed = "©" in line.text or "copyright" in line.text
    if place == "footer":
        return any((mention.is_link, said.subject, said.is_grant, is_signed, said.opens_line))
    if (said.opens_line or len(line.text) < _SHORT) and _is_below_media(line, block, place):
        return False
    if place == "sidebar":
        is_granted = said.is_under or said.is_labelled
        return mention.is_marked or is_granted or (mention.is_link and (is_signed or said.is_grant))
    if has_badge:
        return mention.is_marked
    # The credits that photo sites supply read "Title by Author", with rel="license" but no badge.
    if said.names_author or not all(map(_is_badge, islice(block.iter("img"), 5))):
        return False
    return mention.is_marked or (said.is_labelled and len(line.text) < 2 * _SHORT)


def _is_below_media(line: _Line, block: Element, place: str) -> bool:
    above = line.above or _above(block)
    if above == _PICTURE:
        return place == "body"
    return len(above) < _NEAR and wording.subject_of(above) == "media"


def _above(block: Element) -> str:
    for element in _self_and_ancestors(block)[:3]:
        for sibling in islice(element.itersiblings(preceding=True), 2):
            if text := _last_words(sibling):
                return text
    return ""
