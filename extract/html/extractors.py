"""The extractors, behind one interface: each opens a page, and is then asked for its text."""

import logging
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from importlib import metadata
from typing import NamedTuple, Protocol

import xxhash

from fineduck.extract.html.builtin import WEIGHTS
from fineduck.extract.html.layout import without_layout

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


class Extracted(NamedTuple):
    text: str
    facts: Facts = Facts()


class Opened(Protocol):
    def extracted(self) -> Extracted: ...


Extractor = Callable[[str], Opened]


@dataclass(frozen=True)
class _ByLibrary:
    extract: Callable[[str], str | None]
    html: str

    def extracted(self) -> Extracted:
        return Extracted(without_layout(self.extract(self.html) or ""))


def _trafilatura() -> Extractor:
    with warnings.catch_warnings():
        # Its downloader, which we never use, misses a library for proxies.
        warnings.filterwarnings("ignore", "SOCKS support")
        import trafilatura

    # Its deduplication remembers earlier pages, which would make a text depend on its neighbours.
    extract = partial(
        trafilatura.extract, favor_precision=True, include_comments=False, deduplicate=False
    )
    return partial(_ByLibrary, extract)


def _resiliparse() -> Extractor:
    from resiliparse.extract.html2text import extract_plain_text

    def extract(html: str) -> str:
        text = extract_plain_text(
            html, main_content=True, alt_texts=False, comments=False, list_bullets=False
        )
        # The line rules were tuned on trafilatura's output, which has no blank or indented lines.
        return "\n".join(filter(None, (line.strip() for line in text.split("\n"))))

    return partial(_ByLibrary, extract)


def _builtin() -> Extractor:
    from fineduck.extract.html.builtin.page import Page

    class Builtin(Page):
        def extracted(self) -> Extracted:
            (text, confidence), marks = self.main_text(), self.marks
            return Extracted(
                text, Facts(marks.title, marks.language, extractor_confidence=confidence)
            )

    # The first page compiles the kernels, which no page's time limit allows for.
    Builtin("<p>a</p>").extracted()
    return Builtin


_LOADERS = {"trafilatura": _trafilatura, "resiliparse": _resiliparse, "builtin": _builtin}


@cache
def load(name: str) -> Extractor:
    return _LOADERS[name]()


def version(name: str) -> tuple[str, str]:
    """Return what to call the extractor on a card, and its version."""
    if name == "builtin":
        return "built-in extractor", xxhash.xxh3_64_hexdigest(WEIGHTS.read_bytes())
    return name, metadata.version(name)
