"""The text of an EPUB: its chapters in reading order, a paragraph on each line."""

import posixpath
import re
import zipfile
from io import BytesIO
from urllib.parse import unquote

from lxml import etree
from resiliparse.extract.html2text import extract_plain_text
from w3lib.encoding import html_to_unicode

from fineduck.extract import SkippedError, limits, listing
from fineduck.extract.archives import members
from fineduck.extract.io.scanner import Scanner
from fineduck.extract.rights import book_metadata

_NOT_TEXT = [
    "rt", "rp", "nav", "[hidden]", "[role=doc-pagebreak]", "[role=doc-noteref]",
    r"[epub\:type~=pagebreak]", r"[epub\:type~=noteref]", ".pagenum", ".x-ebookmaker-pageno",
    "sup a[href]", "a[href] sup",
]  # fmt: skip
# To an HTML parser, XHTML's <title/> or <script/> would swallow the rest of the chapter.
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-zA-Z][\w:]{0,20})(\s[^<>]{0,2000}?)?/>")


class _Book:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._bytes_left = archive, limits.RECORD_BYTES
        infos = filter(members.is_zipped_file, archive.infolist())
        files = {members.zip_name(info).casefold(): info for info in infos}
        root = listing.book_root(files) or ""
        self.files = {name.removeprefix(root): info for name, info in files.items()}

    def read(self, name: str) -> bytes:
        if name not in self.files:
            raise SkippedError("damaged")
        scanner = Scanner(members.zip_content(self._archive, self.files[name]))
        content = scanner.read(self._bytes_left + 1)
        self._bytes_left -= len(content)
        if self._bytes_left < 0:
            raise SkippedError("record_too_large")
        if damage := scanner.take_damage():
            raise SkippedError(damage.reason)
        return content

    def xml(self, name: str) -> etree._Element:
        if (root := book_metadata.parsed_xml(self.read(name))) is None:
            raise SkippedError("damaged")
        return root


def text_of(content: bytes) -> str:
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            book = _Book(archive)
            return "\n".join(filter(None, (_chapter(book.read(name)) for name in _chapters(book))))
    except (*members.ZIP_ERRORS, etree.XMLSyntaxError):
        raise SkippedError("damaged") from None


def reservation_of(content: bytes) -> str | None:
    """Return the book's TDM reservation. Call it only after `text_of` has succeeded."""
    with zipfile.ZipFile(BytesIO(content)) as archive:
        book = _Book(archive)
        return book_metadata.of_package(book.xml(_package_path(book)))


def _resolved(folder: str, reference: str) -> str:
    path = posixpath.join(folder, unquote(reference.partition("#")[0]))
    return posixpath.normpath(path).casefold()


def _package_path(book: _Book) -> str:
    roots = book.xml(listing.BOOK_INDEX).iter("{*}rootfile")
    return next((_resolved("", root.get("full-path", "")) for root in roots), "")


def _chapters(book: _Book) -> list[str]:
    path = _package_path(book)
    package = book.xml(path)
    items = {item.get("id"): item for item in package.iter("{*}item")}
    spine = [items.get(reference.get("idref")) for reference in package.iter("{*}itemref")]
    if not spine or None in spine:
        raise SkippedError("damaged")
    chapters = dict.fromkeys(
        _resolved(posixpath.dirname(path), item.get("href", ""))
        for item in spine
        if item is not None
        and "html" in item.get("media-type", "html")
        and "nav" not in item.get("properties", "").split()
    )
    # A book without DRM may still have encrypted fonts.
    if "meta-inf/encryption.xml" in book.files:
        locked = book.xml("meta-inf/encryption.xml").iter("{*}CipherReference")
        if chapters.keys() & {_resolved("", each.get("URI", "")) for each in locked}:
            raise SkippedError("encrypted")
    return list(chapters)


def _chapter(content: bytes) -> str:
    if not content:
        raise SkippedError("damaged")
    html = _SELF_CLOSED.sub(r"<\1\2></\1>", html_to_unicode(None, content)[1])
    text = _text_without(html, _NOT_TEXT)
    # Older books do not mark their table of contents, so a chapter of 80% links is taken for it.
    if html.count("<a ") > 2 and 5 * len(_text_without(html, [*_NOT_TEXT, "a[href]"])) < len(text):
        return ""
    return text


def _text_without(html: str, elements: list[str]) -> str:
    text = extract_plain_text(html, alt_texts=False, list_bullets=False, skip_elements=elements)
    return "\n".join(filter(None, map(str.strip, text.replace("\xad", "").split("\n"))))
