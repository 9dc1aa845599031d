"""The marks that machine translation leaves in a page whose text, as served, is its output.

A widget that translates in the reader's browser is no mark, and nor is a plug-in on a page in the
site's own language. Google's translate.goog proxy is not read as one, since it too uses a script.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

# The main text is sampled at this many places, for this many characters each.
_SAMPLES, _SAMPLE_LENGTH = 20, 10
# The html tag is within this much of the start, and a closing comment of the end.
_EDGE_BYTES = 8192
_CODE = re.compile(r"([a-z]{2,3})(?:-[a-z]{2,4})?")
_URL_START = re.compile(r"\w+://([\w-]+)[^/?#]*/?([^/?#]*)")
_OWN_ADDRESSES = re.compile(r'"url_structure":\s*"sub_(?:directory|domain)"')
_ORIGINAL = re.compile(r'"default_language":\s*"([A-Za-z]+)')


class _Page(NamedTuple):
    root: Element
    url: str
    text: str


def _declares_it(page: _Page) -> bool:
    """On a smaller element, the tag may stand for one review or quotation."""
    return "-x-mtfrom-" in page.root.get("lang", "")


def _is_in_googles_wrappers(page: _Page) -> bool:
    """Many templates hold a button that was copied from a translated page, so most text must be in them."""
    wrapped = "".join(
        (font.text or "")
        for font in page.root.iter("font")
        if "vertical-align: inherit" in font.get("style", "")
    )
    wrapped, text = "".join(wrapped.split()), "".join(page.text.split())
    starts = range(0, len(text), len(text) // _SAMPLES + 1)
    return 2 * sum(text[at : at + _SAMPLE_LENGTH] in wrapped for at in starts) > len(starts)


def _is_signed_by_gtranslate(page: _Page) -> bool:
    comments = (each.text or "" for each in page.root.xpath("//comment()"))
    return any(each.lstrip().startswith("delivered by GTranslate") for each in comments)


def _is_from_gtranslate(page: _Page) -> bool:
    """Only the paid proxy gives each language its own addresses."""
    settings = _script(page, "gtranslateSettings")
    return bool(_OWN_ADDRESSES.search(settings)) and _is_in_another_language(page, settings)


def _is_from_linguise(page: _Page) -> bool:
    return _is_in_another_language(page, _script(page, "var linguise_configs"))


def _script(page: _Page, name: str) -> str:
    return "".join(each.text for each in page.root.iter("script") if name in (each.text or ""))


def _is_in_another_language(page: _Page, settings: str) -> bool:
    """Many themes declare English whatever the text is, so the address must name the language too."""
    language = page.root.get("lang", "").lower().partition("-")[0]
    original = _ORIGINAL.search(settings)
    return original is not None and language in _languages_in(page.url) - {original[1].lower()}


def _languages_in(url: str) -> set[str]:
    """Return the subdomain and the first folder, where they look like a language's code."""
    parts = found.groups() if (found := _URL_START.match(url.lower())) else ()
    return {code[1] for part in parts if (code := _CODE.fullmatch(part))} - {"www"}


def _is_from_weglot(page: _Page) -> bool:
    settings = _object(page.root.xpath("string(//script[@id='weglot-data'])"))
    original, current = settings.get("language_from"), settings.get("current_language")
    return bool(original and current) and original != current


def _is_from_transposh(page: _Page) -> bool:
    """It counts the page's phrases, and those that people have translated."""
    counts = _object(page.root.xpath("string(//meta[@name='translation-stats']/@content)"))
    total, translated, by_people = (
        count if isinstance(count := counts.get(f"{kind}_phrases"), int) else 0
        for kind in ("total", "translated", "human_translated")
    )
    return 2 * (translated - by_people) > total


def _object(text: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text))
    except (ValueError, TypeError, RecursionError):
        return {}


def _candidates(encoded: bytes, url: str) -> Iterator[tuple[str, Callable[[_Page], bool]]]:
    """Yield the marks that the page may have, with their tests. Each is sought only where it can be."""
    if b"delivered by GTranslate" in encoded[-_EDGE_BYTES:]:
        yield "gtranslate", _is_signed_by_gtranslate
    if _languages_in(url):
        if b"window.gtranslateSettings" in encoded:
            yield "gtranslate", _is_from_gtranslate
        if b"var linguise_configs" in encoded:
            yield "linguise", _is_from_linguise
    head = encoded[: encoded.find(b"</head>")]
    if b"weglot-data" in head:
        yield "weglot", _is_from_weglot
    if b"human_translated_phrases" in head:
        yield "transposh", _is_from_transposh
    if b"-x-mtfrom-" in encoded[:_EDGE_BYTES]:
        yield "mtfrom", _declares_it
    if b"vertical-align: inherit" in encoded:
        yield "google", _is_in_googles_wrappers


def mark_of(html: str, encoded: bytes, url: str | None, text: str) -> str | None:
    """Return the name of the page's first mark. `text` is its main text."""
    if not (candidates := list(_candidates(encoded, url or ""))):
        return None
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False)
    if (root := etree.fromstring(html.encode(errors="ignore"), parser)) is None:
        return None
    etree.strip_elements(root, "template", "textarea", "xmp", "pre", "code")
    page = _Page(root, url or "", text)
    return next((name for name, test in candidates if test(page)), None)
