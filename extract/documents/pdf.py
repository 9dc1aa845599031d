"""The text of a PDF, from the glyphs of its text layer and their places on the page.

pdf_rows.py groups the glyphs into rows, pdf_lines.py orders and spaces them, pdf_headers.py drops
running heads, and pdf_paragraphs.py joins the lines. PDFium is not used, since it reverses Arabic
words and repeats Thai letters.
"""

import logging
import math
import resource
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any

import regex
from pdfminer import settings
from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdffont import PDFFont, PDFType3Font, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import resolve1, stream_value
from pdfminer.utils import Matrix, decode_text

from fineduck.extract import SkippedError, limits
from fineduck.extract.documents.pdf_lines import Line, lines_of
from fineduck.extract.documents.pdf_paragraphs import paragraphs_of
from fineduck.extract.documents.pdf_rows import Glyph, extent
from fineduck.extract.rights import book_metadata

# A scan may still carry a stamp or a page number as text.
FEWEST_GLYPHS = 50
# Past these shares the text is garbled: of glyphs that the font maps to no character, and of words
# that start with a combining mark, because it is drawn before its letter.
MOST_UNMAPPED = 0.02
MOST_MISORDERED_WORDS = 0.02

_UNMAPPED = regex.compile(r"[\x00-\x08\x0e-\x1f\ufffd\p{Co}]")
_OPENS_WITH_MARK = regex.compile(r"(?<!\S)\pM")

logging.getLogger("pdfminer").setLevel(logging.CRITICAL)


@dataclass
class _Span:
    """Marked content: a page's header or footer, or glyphs that together stand for `text`."""

    text: str | None = None
    is_header_or_footer: bool = False
    glyphs: list[Glyph] = field(default_factory=list)


class _GlyphCollector(PDFTextDevice):
    def __init__(self, resources: PDFResourceManager, glyphs_left: int) -> None:
        super().__init__(resources)
        self.glyphs: list[Glyph] = []
        self.has_picture = False
        self.glyphs_left = glyphs_left
        self._spans = [_Span(glyphs=self.glyphs)]

    def begin_tag(self, tag: Any, props: Any = None) -> None:
        known = props if isinstance(props, dict) else {}
        text = resolve1(known.get("ActualText"))
        is_header_or_footer = getattr(known.get("Type"), "name", None) == "Pagination"
        actual_text = decode_text(text) if isinstance(text, bytes) else None
        self._spans.append(_Span(actual_text, is_header_or_footer))

    def end_tag(self) -> None:
        if len(self._spans) == 1 or (span := self._spans.pop()).is_header_or_footer:
            return
        if span.text is not None and span.glyphs:
            left, right = extent(span.glyphs)
            span.glyphs = [span.glyphs[0]._replace(text=span.text, left=left, right=right)]
        self._spans[-1].glyphs += span.glyphs

    def end_page(self, page: PDFPage) -> None:
        while len(self._spans) > 1:
            self.end_tag()

    def render_image(self, name: str, stream: Any) -> None:
        self.has_picture = True

    def render_char(
        self,
        matrix: Matrix,
        font: PDFFont,
        fontsize: float,
        scaling: float,
        rise: float,
        cid: int,
        *_: Any,
    ) -> float:
        self.glyphs_left -= 1
        if self.glyphs_left < 0:
            raise SkippedError("text_too_long")
        try:
            text = font.to_unichr(cid)
        except PDFUnicodeNotDefined:
            text = "\ufffd"
        advance = font.char_width(cid) * fontsize * scaling
        a, b, c, d, x, y = matrix
        if font.is_vertical():
            a, b, c, d = -c, -d, a, b
        # The coordinates are rotated so that every line runs to the right.
        turn = round(math.atan2(b, a) / (math.pi / 4)) % 8
        along, up = math.hypot(a, b) or 1, math.hypot(c, d)
        left, base = (x * a + y * b) / along, (y * a - x * b) / along
        size = abs(fontsize) * up * _em(font)
        self._spans[-1].glyphs.append(
            Glyph(text, left, left + abs(advance) * along, base, size or 1, turn)
        )
        return advance


def _em(font: PDFFont) -> float:
    """Return the height of a font's letters at size 1. A Type 3 font may use any units."""
    if not isinstance(font, PDFType3Font):
        return 1
    height = abs((font.bbox[3] - font.bbox[1]) * font.vscale)
    return 1 if height == 0 or 0.5 < height < 2.5 else height


def text_of(content: bytes) -> str:
    # From a cut file, pdfminer would return the pages that it finds, without an error.
    if b"%PDF-" in content[:1024] and b"%%EOF" not in content.rstrip(b"\0 \r\n")[-4096:]:
        raise SkippedError("truncated")
    try:
        with _memory_limit():
            document = PDFDocument(PDFParser(BytesIO(content)))
            if not document.is_extractable:
                raise SkippedError("encrypted")
            pages = _pages(document)
    except PDFEncryptionError:
        raise SkippedError("encrypted") from None
    except MemoryError:
        raise SkippedError("decompression_bomb") from None
    except SkippedError:
        raise
    except Exception:  # on a damaged file, pdfminer raises errors of every type
        raise SkippedError("damaged") from None
    text = paragraphs_of(pages)
    if len(_OPENS_WITH_MARK.findall(text)) > max(2, MOST_MISORDERED_WORDS * len(text.split())):
        raise SkippedError("garbled_text")
    return text


def reservation_of(content: bytes) -> str | None:
    """Return the PDF's TDM reservation, or None if it has none or it cannot be read."""
    with suppress(Exception), _memory_limit():
        document = PDFDocument(PDFParser(BytesIO(content)))
        return book_metadata.of_xmp(stream_value(document.catalog["Metadata"]).get_data())
    return None


@contextmanager
def _memory_limit() -> Iterator[None]:
    """Cap the process's memory on Linux, since pdfminer decompresses streams without a limit."""
    status, before = Path("/proc/self/statm"), resource.getrlimit(resource.RLIMIT_DATA)
    if status.exists():
        used = int(status.read_text().split()[5]) * resource.getpagesize()
        allowed = [used + limits.PDF_MEMORY_BYTES, *(each for each in before if each > 0)]
        resource.setrlimit(resource.RLIMIT_DATA, (min(allowed), before[1]))
    try:
        yield
    finally:
        if status.exists():
            resource.setrlimit(resource.RLIMIT_DATA, before)


def _require_intact_streams(pdf_page: PDFPage) -> None:
    """Raise on a broken stream. Outside strict mode, pdfminer silently reads a part of it."""
    settings.STRICT = True
    try:
        for content in pdf_page.contents:
            stream_value(content).get_data()
    finally:
        settings.STRICT = False


def _pages(document: PDFDocument) -> list[list[Line]]:
    pdf_pages = []
    for pdf_page in PDFPage.create_pages(document):
        pdf_pages.append(pdf_page)
        if len(pdf_pages) > limits.PDF_PAGES:
            raise SkippedError("too_many_pages")
    # pdfminer silently skips a page that it cannot find.
    if len(pdf_pages) < max(1, resolve1(resolve1(document.catalog["Pages"]).get("Count", 1))):
        raise SkippedError("damaged")
    resources, glyphs_left = PDFResourceManager(), limits.TEXT_CHARACTERS
    pages, scans, unmapped = [], 0, 0
    for pdf_page in pdf_pages:
        _require_intact_streams(pdf_page)
        page = _GlyphCollector(resources, glyphs_left)
        PDFPageInterpreter(resources, page).process_page(pdf_page)
        glyphs_left = page.glyphs_left
        scans += page.has_picture and len(page.glyphs) < FEWEST_GLYPHS
        unmapped += len(_UNMAPPED.findall("".join(glyph.text for glyph in page.glyphs)))
        pages.append(lines_of(page.glyphs))
    if 2 * scans > len(pages):
        raise SkippedError("scanned_pdf")
    if unmapped > MOST_UNMAPPED * (limits.TEXT_CHARACTERS - glyphs_left):
        raise SkippedError("garbled_text")
    return pages
