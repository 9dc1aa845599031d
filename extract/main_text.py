"""A record's text: the main text of a page, or a row's own."""

import logging
import re
from collections.abc import Callable
from functools import cache, partial

from w3lib.encoding import html_to_unicode

from extract import limits
from extract.layout import without_layout
from extract.records import Record
from extract.responses import SkippedError, open_response, require_html

Extractor = Callable[[str], str | None]

_OPENING_TAG = re.compile(r"<[a-zA-Z]")

logging.getLogger("trafilatura").setLevel(logging.CRITICAL)


def _trafilatura() -> Extractor:
    import trafilatura

    # Its deduplication remembers earlier pages, which would make a text depend on its neighbours.
    return partial(
        trafilatura.extract, favor_precision=True, include_comments=False, deduplicate=False
    )


def _resiliparse() -> Extractor:
    from resiliparse.extract.html2text import extract_plain_text

    def extract(html: str) -> str:
        text = extract_plain_text(
            html, main_content=True, alt_texts=False, comments=False, list_bullets=False
        )
        # The line rules were tuned on trafilatura's output, which has no blank or indented lines.
        return "\n".join(filter(None, (line.strip() for line in text.split("\n"))))

    return extract


@cache
def load(name: str) -> Extractor:
    return {"trafilatura": _trafilatura, "resiliparse": _resiliparse}[name]()


def page_of(record: Record) -> str:
    """Return the HTML of a page, or raise SkippedError."""
    body, content_type = record.payload, record.content_type
    if record.kind == "http":
        body, content_type = open_response(body)
    require_html(body, content_type)
    html = html_to_unicode(content_type, body)[1]
    if html.count("<") > limits.PAGE_ELEMENTS < len(_OPENING_TAG.findall(html)):
        raise SkippedError("too_many_elements")
    return html


def main_text(html: str, extractor: Extractor) -> str:
    text = without_layout(extractor(html) or "")
    if not text or text.isspace():
        raise SkippedError("no_main_text")
    return _within_limit(text)


def plain_text(record: Record) -> str:
    """Return the text of a record that is no page, with one kind of line end."""
    if record.kind == "text":
        text = record.payload.decode(errors="replace")
    else:
        text = html_to_unicode(record.content_type, record.payload)[1].strip()
    return _within_limit(text.replace("\r\n", "\n").replace("\r", "\n"))


def _within_limit(text: str) -> str:
    if len(text) > limits.TEXT_CHARACTERS:
        raise SkippedError("text_too_long")
    return text
