"""PDFs and EPUBs."""

import zlib

import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader

from fineduck.extract import limits
from fineduck.extract.documents.pdf_lines import lines_of
from fineduck.extract.documents.pdf_rows import Glyph
from tests import pages
from tests.extract import makers
from tests.extract.support import FRENCH, SWAHILI, results, saved
from tests.support import articles, cli, rows, warc_record

TEXT = "\n".join(FRENCH + SWAHILI)
PARAGRAPHS = TEXT.split("\n")
LAYOUTS = {
    "ragged": {},
    "justified": {"style": {"alignment": 4}},
    "indented": {"style": {"firstLineIndent": 18, "spaceAfter": 0}},
    "double-spaced": {"style": {"leading": 24, "spaceAfter": 14}},
    "two columns": {"columns": 2, "style": {"firstLineIndent": 18}},
    "a running head": {"head": lambda page: "Revue des métiers", "foot": "- {} -".format},
    "heads by turns": {
        "head": lambda page: f"{page}  Les métiers" if page % 2 else f"A. Autrice  {page}",
        "foot": None,
    },
    "heads by chapter": {
        "head": lambda page: "Début" if page < 6 else "Fin" * page,
        "foot": "Page {} sur 99".format,
    },
    "Roman numbers": {
        "foot": lambda page: ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"][
            page % 10
        ]
    },
    "an owner's password": {"encrypt": StandardEncryption("", "owner")},
}


@pytest.fixture
def text_of(tmp_path):
    return lambda content, name="a.pdf": results(saved(tmp_path / name, content))[0]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_pdf_gives_its_paragraphs_and_nothing_else(text_of, layout):
    found = text_of(makers.typeset(PARAGRAPHS, **LAYOUTS[layout]))
    assert found.split() == TEXT.split()
    # Where a page ends with a full line and a full stop, nothing shows whether its paragraph does.
    assert sum(ours != given for ours, given in zip(found, TEXT, strict=True)) <= 2


def test_a_broken_word_is_joined_and_a_compound_keeps_its_hyphen(text_of):
    lines = [
        "Le boulanger, qui travaille peut-être depuis la nuit, prépare sa four-",
        "née avec une grande patience, et son fils viendra le rejoindre peut-",
        "être avant le jour, quand les premiers clients arrivent de Saint-",
        "Malo pour acheter le pain que les visiteurs appellent souvent anak-",
        "anak, sans savoir pourquoi.",
    ]
    found = text_of(makers.drawn(lines)).replace(",", "").split()
    assert {"fournée", "Saint-Malo", "anak-anak"} <= set(found) and found.count("peut-être") == 2


def test_headings_and_the_items_of_a_list_keep_their_lines(text_of):
    sheets = [
        [f"Article {at}", PARAGRAPHS[at][:80] + ".", f"- un {'a' * at}", f"- deux {'b' * at}"]
        for at in (1, 2)
    ]
    assert text_of(makers.drawn(*sheets)).split("\n") == [
        " ".join(line.split()) for sheet in sheets for line in sheet
    ]


def test_a_watermark_and_doubled_strokes_are_no_text(text_of):
    def draw(canvas):
        canvas.drawString(60, 700, PARAGRAPHS[0][:79])
        canvas.drawString(60.3, 700, PARAGRAPHS[0][:79])
        canvas.rotate(45)
        canvas.drawString(300, 100, "BROUILLON")

    assert text_of(makers.drawn(draw)) == PARAGRAPHS[0][:79].strip()


def test_a_page_printed_by_a_browser(text_of):
    """Chromium draws Arabic from the left, and says in marked spans what its glyphs stand for."""
    with pages.chromium() as browser:
        tab = browser.new_page()
        for language in ("rus_Cyrl", "arb_Arab"):
            text = articles(language)[1]
            paragraphs = "".join(f"<p>{line}</p>" for line in text.split("\n"))
            tab.set_content(f"<html dir=auto><title>Titre</title><body>{paragraphs}")
            margins = dict.fromkeys(["top", "bottom", "left", "right"], "2cm")
            assert text_of(tab.pdf(display_header_footer=True, margin=margins)) == text


STYLES = [
    "i {position: relative}",
    "p:first-child::first-letter {float: left; font-size: 3.4em; line-height: 1}",
    "p {text-shadow: 1px 1px grey}",
    "h1 {letter-spacing: 0.25em}",
    "body {columns: 2}",
]


def test_the_style_of_a_printed_page_does_not_change_its_words(text_of):
    words = [
        [f"<i>{word}</i>" if at % 7 == 3 else word for at, word in enumerate(line.split())]
        for line in FRENCH[0].split("\n")
    ]
    body = "".join(f"<p>{' '.join(line)}</p>" for line in words)
    with pages.chromium() as browser:
        tab = browser.new_page()
        for style in STYLES:
            tab.set_content(f"<style>{style}</style><h1>Histoire</h1><div>{body}</div>")
            assert text_of(tab.pdf()).split() == ["Histoire", *FRENCH[0].split()], style


def test_upright_letters_in_columns_are_read_downwards():
    columns = ["朝早く起きて海へ行った", "波はとても静かだった。"]
    glyphs = [
        Glyph(letter, 500 - 15 * across, 510 - 15 * across, 700 - 10 * down, 10)
        for across, column in enumerate(columns)
        for down, letter in enumerate(column)
    ]
    assert [line.text for line in lines_of(glyphs)] == columns


def test_glyphs_that_stand_for_one_cluster_give_it_once(text_of):
    def draw(canvas):
        canvas.addLiteral("/Span <</ActualText <FEFF0915093F>>> BDC")
        canvas.drawString(60, 700, "ik")
        canvas.addLiteral("EMC")

    assert text_of(makers.drawn(draw)) == "कि"


def test_numbers_and_latin_words_keep_their_order_among_hebrew():
    drawn = "(PDF file) 3.5 םולש"
    glyphs = [
        Glyph(letter, 6 * at, 6 * at + 6, 0, 10)
        for at, letter in enumerate(f"{drawn} םלוע הזה ןאכ")
    ]
    assert lines_of(glyphs)[0].text == "כאן הזה עולם שלום 3.5 (PDF file)"


@pytest.mark.parametrize("joiner", ["\u200c", "\u200d"])
@pytest.mark.parametrize("rounding", [-0.001, 0, 0.001])
def test_a_joiner_keeps_its_place_in_right_to_left_text(joiner, rounding):
    """A browser draws it as a space, from which it steps back."""
    word, glyphs, left = f"کتاب{joiner}ها", [], 0
    for letter in reversed(word):
        glyphs.append(Glyph(letter, left + (rounding if letter == joiner else 0), left + 5, 0, 10))
        left += 0 if letter == joiner else 5
    assert lines_of(glyphs)[0].text == word


def picture(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (40, 40))), 0, 0, 500, 700)
    canvas.drawString(60, 20, "Scanned with an app")


SOUND = makers.typeset(PARAGRAPHS[:6])
UNREADABLE = {
    "scanned_pdf": [makers.drawn(picture), makers.drawn(PARAGRAPHS[:1], picture, picture)],
    "encrypted": [
        makers.drawn(["Secret"], encrypt="password"),
        makers.drawn(["Secret"], encrypt=StandardEncryption("", "owner", canCopy=0)),
    ],
    "truncated": [SOUND[: len(SOUND) // 2]],
    "damaged": [
        b"<html>Not found</html>",
        SOUND.replace(b"/Type /Page\n", b"/Type /Pagx\n", 1),
        SOUND[:-900] + b"zzzz" + SOUND[-896:],
    ],
    "garbled_text": [
        makers.drawn(lambda canvas: canvas.addLiteral("BT 60 700 Td <01020304050607> Tj ET"))
    ],
    "no_main_text": [makers.drawn([])],
}


@pytest.mark.parametrize("reason", UNREADABLE)
def test_a_pdf_without_usable_text_is_skipped_by_name(text_of, reason):
    assert {text_of(content) for content in UNREADABLE[reason]} == {f"<{reason}>"}


def test_the_limits_of_a_pdf(text_of, monkeypatch):
    stream = zlib.compress(b" " * (200 << 20), 1)
    plain = makers.drawn(["a"], pageCompression=0)
    start, end = plain.index(b"/Length"), plain.index(b"endstream")
    bomb = (
        plain[:start]
        + b"/Filter /FlateDecode /Length %d >>\nstream\n" % len(stream)
        + stream
        + plain[end:]
    )
    monkeypatch.setattr(limits, "PDF_MEMORY_BYTES", 50 << 20)
    assert text_of(bomb) == "<decompression_bomb>"
    monkeypatch.setattr(limits, "PDF_PAGES", 1)
    assert text_of(SOUND) == "<too_many_pages>"
    monkeypatch.setattr(limits, "BOOK_BYTES", 1000)
    assert text_of(SOUND) == "<record_too_large>"


def test_pdfs_in_an_archive_are_read_on_request(corpus, tmp_path):
    content, kind = makers.typeset(FRENCH[0].split("\n")), {"Content-Type": "application/pdf"}
    both = [
        warc_record(f"https://example.org/{len(each)}", each, headers=kind)
        for each in (content, content[:900])
    ]
    corpus.ingest(saved(tmp_path / "a.warc.gz", b"".join(both)))
    assert (
        rows(corpus, "select reason from skipped_records") == [("not_html: application/pdf",)] * 2
    )
    assert cli("ingest", "-w", corpus.folder, "--archived-pdfs", "--workers", 1).exit_code == 0
    assert rows(corpus, "select text from documents") == [(FRENCH[0],)]
    assert rows(corpus, "select reason from skipped_records") == [("truncated",)]


def test_an_epub_gives_its_chapters_in_the_order_of_reading(text_of):
    chapters = [makers.chapter(text, '<title/><script src="a.js"/>') for text in FRENCH]
    marks = '<span epub:type="pagebreak">12</span><a id="x"/><sup><a href="n.xhtml">3</a></sup>'
    chapters[1] = chapters[1].replace("sel ", f"s\xadel {marks}", 1)
    chapters[2] = chapters[2].replace("utf-8", "utf-16").encode("utf-16")
    contents = "".join(f'<p><a href="{at}.xhtml">Chapitre {at}</a></p>' for at in range(4))
    files = makers.epub_files([f"<html><body><h1>Table</h1>{contents}</body></html>", *chapters])
    by_hand = makers.zipped({f"Mon livre/{name}": each for name, each in files.items()})
    book = makers.zipped(files)
    assert text_of(by_hand, "a.epub") == "\n".join(FRENCH)
    assert text_of(book, "a.epub") == text_of(book, "a.zip") == "\n".join(FRENCH)


def test_an_epub_that_is_locked_incomplete_or_huge(text_of, monkeypatch):
    files = makers.epub_files([makers.chapter(text) for text in FRENCH])

    def locking(path):
        listing = f'<encryption><CipherReference URI="{path}"/></encryption>'
        return text_of(makers.zipped(files | {"META-INF/encryption.xml": listing}), "a.epub")

    assert locking("OPS/font.otf") == "\n".join(FRENCH)
    assert locking("OPS/text/part%201.xhtml") == "<encrypted>"
    partial = {name: each for name, each in files.items() if "part 2" not in name}
    assert text_of(makers.zipped(partial), "a.epub") == "<damaged>"
    assert text_of(makers.zipped(files | {"OPS/text/part 2.xhtml": ""}), "a.epub") == "<damaged>"
    monkeypatch.setattr(limits, "RECORD_BYTES", 3000)
    assert text_of(makers.zipped(files), "a.epub") == "<record_too_large>"
