"""The glyphs of a PDF's text layer, with their places on the page.

pdfminer gives them one by one. PDFium's own lines reverse Arabic words and repeat Thai letters.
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
from fineduck.extract.documents.pdf_paragraphs import joined
from fineduck.extract.documents.pdf_rows import Glyph
from fineduck.extract.rights import book_metadata

# A scan may still carry a stamp or a page number as text.
FEWEST_GLYPHS = 50
# A font may not say which characters its glyphs stand for, or give them in the order of drawing.
MOST_UNMAPPED = 0.02
MOST_MISORDERED_WORDS = 0.02

_UNMAPPED = regex.compile(r"[\x00-\x08\x0e-\x1f\ufffd\p{Co}]")
_OPENS_WITH_MARK = regex.compile(r"(?<!\S)\pM")

logging.getLogger("pdfminer").setLevel(logging.CRITICAL)


@dataclass
class _Span:
    """Marked content: a page's furniture, or glyphs that together stand for `text`."""

    text: str | None = None
    is_furniture: bool = False
    glyphs: list[Glyph] = field(default_factory=list)


class _Page(PDFTextDevice):
    def __init__(self, resources: PDFResourceManager, room: int) -> None:
        super().__init__(resources)
        self.glyphs: list[Glyph] = []
        self.has_picture = False
        self.room = room
        self._spans = [_Span(glyphs=self.glyphs)]

    def begin_tag(self, tag: Any, props: Any = None) -> None:
        known = props if isinstance(props, dict) else {}
        text = resolve1(known.get("ActualText"))
        is_furniture = getattr(known.get("Type"), "name", None) == "Pagination"
        self._spans.append(
            _Span(decode_text(text) if isinstance(text, bytes) else None, is_furniture)
        )

    def end_tag(self) -> None:
        if len(self._spans) == 1 or (span := self._spans.pop()).is_furniture:
            return
        if span.text is not None and span.glyphs:
            left, right = (
                min(each.left for each in span.glyphs),
                max(each.right for each in span.glyphs),
            )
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
        self.room -= 1
        if self.room < 0:
            raise SkippedError("text_too_long")
        try:
            text = font.to_unichr(cid)
        except PDFUnicodeNotDefined:
            text = "\ufffd"
        advance = font.char_width(cid) * fontsize * scaling
        a, b, c, d, x, y = matrix
        if font.is_vertical():
            a, b, c, d = -c, -d, a, b
        # Turned so that the line runs to the right.
        turn = round(math.atan2(b, a) / (math.pi / 4)) % 8
        along, up = math.hypot(a, b) or 1, math.hypot(c, d)
        left, base = (x * a + y * b) / along, (y * a - x * b) / along
        size = abs(fontsize) * up * _em(font)
        self._spans[-1].glyphs.append(
            Glyph(text, left, left + abs(advance) * along, base, size or 1, turn)
        )
        return advance


def _em(font: PDFFont) -> float:
    """A font that the PDF draws itself may have any units."""
    height = (
        abs((font.bbox[3] - font.bbox[1]) * font.vscale) if isinstance(font, PDFType3Font) else 1
    )
    return 1 if height == 0 or 0.5 < height < 2.5 else height


def text_of(content: bytes) -> str:
    # A reader would give whatever pages it finds.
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
    except Exception:  # pdfminer meets damage with errors of every type
        raise SkippedError("damaged") from None
    text = joined(pages)
    if len(_OPENS_WITH_MARK.findall(text)) > max(2, MOST_MISORDERED_WORDS * len(text.split())):
        raise SkippedError("garbled_text")
    return text


def reservation_of(content: bytes) -> str | None:
    """Metadata that cannot be read reserves nothing."""
    with suppress(Exception), _memory_limit():
        document = PDFDocument(PDFParser(BytesIO(content)))
        return book_metadata.of_xmp(stream_value(document.catalog["Metadata"]).get_data())
    return None


@contextmanager
def _memory_limit() -> Iterator[None]:
    """pdfminer unpacks a stream whole, however far it expands."""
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


def _require_whole(sheet: PDFPage) -> None:
    """Unless it is strict, pdfminer takes what it can from a broken stream."""
    settings.STRICT = True
    try:
        for content in sheet.contents:
            stream_value(content).get_data()
    finally:
        settings.STRICT = False


def _pages(document: PDFDocument) -> list[list[Line]]:
    sheets = []
    for sheet in PDFPage.create_pages(document):
        sheets.append(sheet)
        if len(sheets) > limits.PDF_PAGES:
            raise SkippedError("too_many_pages")
    # pdfminer passes over a page that it cannot find.
    if len(sheets) < max(1, resolve1(resolve1(document.catalog["Pages"]).get("Count", 1))):
        raise SkippedError("damaged")
    resources, room = PDFResourceManager(), limits.TEXT_CHARACTERS
    pages, scans, unmapped = [], 0, 0
    for sheet in sheets:
        _require_whole(sheet)
        page = _Page(resources, room)
        PDFPageInterpreter(resources, page).process_page(sheet)
        room = page.room
        scans += page.has_picture and len(page.glyphs) < FEWEST_GLYPHS
        unmapped += len(_UNMAPPED.findall("".join(glyph.text for glyph in page.glyphs)))
        pages.append(lines_of(page.glyphs))
    if 2 * scans > len(pages):
        raise SkippedError("scanned_pdf")
    if unmapped > MOST_UNMAPPED * (limits.TEXT_CHARACTERS - room):
        raise SkippedError("garbled_text")
    return pages
