"""The extractors by name. Each is a function from a page's HTML to its main text."""

import logging
import warnings
from collections.abc import Callable
from functools import cache
from importlib import metadata
from typing import NamedTuple

import xxhash
from resiliparse.extract.html2text import extract_plain_text

from fineduck.extract.html.builtin import WEIGHTS
from fineduck.extract.html.layout_tables import without_layout

logging.getLogger("trafilatura").setLevel(logging.CRITICAL)


class Facts(NamedTuple):
    """What is known of a page besides its text. These are columns of `signals`."""

    page_title: str | None = None
    page_language: str | None = None
    page_robots: str | None = None
    page_licence: str | None = None
    extractor_confidence: float | None = None
    header_robots: str | None = None
    page_tdm_reservation: str | None = None
    header_tdm_reservation: str | None = None
    input_robots: str | None = None
    licence_name: str | None = None
    licence_place: str | None = None
    translation_mark: str | None = None


class Extracted(NamedTuple):
    text: str
    facts: Facts = Facts()


Extractor = Callable[[str], Extracted]


def _trafilatura() -> Extractor:
    with warnings.catch_warnings():
        # Its downloader, which fineduck never uses, warns that a library for proxies is missing.
        warnings.filterwarnings("ignore", "SOCKS support")
        import trafilatura

    def extract(html: str) -> Extracted:
        # Its deduplication remembers earlier pages, so a text would depend on its neighbours.
        text = trafilatura.extract(
            html, favor_precision=True, include_comments=False, deduplicate=False
        )
        return Extracted(without_layout(text or ""))

    return extract


def _resiliparse(html: str) -> Extracted:
    text = extract_plain_text(
        html, main_content=True, alt_texts=False, comments=False, list_bullets=False
    )
    # The line rules were tuned on trafilatura's output, which has no blank or indented lines.
    return Extracted(without_layout("\n".join(map(str.strip, text.split("\n")))))


def _builtin() -> Extractor:
    from fineduck.extract.html.builtin.page import Page

    def extract(html: str) -> Extracted:
        page = Page(html)
        text, confidence = page.main_text()
        title, language = page.metadata.title, page.metadata.language
        return Extracted(text, Facts(title, language, extractor_confidence=confidence))

    # Compile the kernels here, since that takes longer than a page's time limit.
    extract("<p>a</p>")
    return extract


_LOADERS = {"trafilatura": _trafilatura, "resiliparse": lambda: _resiliparse, "builtin": _builtin}


@cache
def load(name: str) -> Extractor:
    """trafilatura and Numba are slow to import, so only the chosen extractor's library is."""
    return _LOADERS[name]()


def version(name: str) -> tuple[str, str]:
    """Return what to call the extractor on a card, and its version."""
    if name == "builtin":
        return "built-in extractor", xxhash.xxh3_64_hexdigest(WEIGHTS.read_bytes())
    return name, metadata.version(name)
