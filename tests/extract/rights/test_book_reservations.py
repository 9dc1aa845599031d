"""The TDM reservation in the metadata of EPUB and PDF."""

from reportlab.pdfbase import pdfdoc

from tests.extract import makers
from tests.extract.rights.support import PACKAGES, TDM, epub
from tests.extract.support import saved, stored
from tests.fineduck.stages.rights.support import built, causes, made, text_of
from tests.support import warc_record

# Whether each reserves, and its package's prefix and metadata.
# Likewise, what follows the name of a description in XMP.
DESCRIPTIONS = {
    "element": (True, f'xmlns:tdm="{TDM}/"><tdm:reservation>1</tdm:reservation>'),
    "attribute": (True, f'xmlns:tdm="{TDM}/" tdm:reservation="1">'),
    "renamed": (True, f'xmlns:ns1="{TDM}#"><ns1:reservation> 1 </ns1:reservation>'),
    "undeclared": (True, "><tdm:reservation>True</tdm:reservation>"),
    "broken": (True, f'xmlns:tdm="{TDM}/" tdm:reservation="1"><a>&</b>'),
    "free": (False, f'xmlns:tdm="{TDM}/" tdm:reservation="0">'),
    "hotel": (False, 'xmlns:r="urn:hotel" r:reservation="1">'),
}
SAYS = 'its tdm-reservation metadata or meta tag says "1"'


def pdf(description):
    packet = (
        '<?xpacket begin="\ufeff"?><x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="urn:rdf">'
        f"<rdf:Description {description}</rdf:Description></rdf:RDF></x:xmpmeta>"
    )

    def draw(canvas):
        canvas.drawString(60, 700, "Kitabu hiki kina ukurasa mmoja tu.")
        stream = pdfdoc.PDFStream(content=packet.encode(), filters=[pdfdoc.PDFZCompress])
        canvas.setCatalogEntry("Metadata", stream)

    return makers.drawn(draw)


def test_each_spelling_opts_a_book_out_in_a_folder_or_a_container(tmp_path):
    books = {f"{name}.epub": (says, epub(*rest)) for name, (says, *rest) in PACKAGES.items()}
    books |= {f"{name}.pdf": (says, pdf(rest)) for name, (says, rest) in DESCRIPTIONS.items()}
    books["bare.pdf"] = (False, makers.drawn(["Hakuna kitu."]))
    for name, (_, content) in books.items():
        saved(tmp_path / "books" / name, content)
    zipped = makers.zipped({f"packed/{name}": content for name, (_, content) in books.items()})
    packed = saved(tmp_path / "books.tar", makers.tarred({"inner.zip": zipped}))
    corpus = built(tmp_path, tmp_path / "books", packed)
    assert len(stored(corpus)) == 2 * len(books)
    assert causes(corpus) == {
        f"{folder}{name}": SAYS for name in books if books[name][0] for folder in ("", "packed/")
    }
    assert SAYS in str(corpus.explain("three.epub"))


def test_a_pdf_in_a_web_archive_overrules_its_header(tmp_path):
    def response(name, header):
        headers = {"Content-Type": "application/pdf", "tdm-reservation": header}
        return warc_record(f"https://a.org/{name}", pdf(DESCRIPTIONS[name][1]), headers=headers)

    resource = made(
        "https://a.org/r", pdf(DESCRIPTIONS["element"][1]), content_type="application/pdf"
    )
    members = [response("attribute", "0"), response("free", "1"), response("hotel", "1"), resource]
    corpus = built(tmp_path, saved(tmp_path / "a.warc.gz", b"".join(members)), archived_pdfs=True)
    assert causes(corpus) == {
        "https://a.org/attribute": SAYS,
        "https://a.org/r": SAYS,
        "https://a.org/hotel": 'its tdm-reservation header says "1"',
    }


def test_the_conversion_of_a_pdf_has_its_reservation(tmp_path):
    url, content = "https://a.org/a.pdf", pdf(DESCRIPTIONS["element"][1])
    archive = warc_record(url, content) + made(url, text_of("a"), "conversion")
    corpus = built(tmp_path, saved(tmp_path / "a.warc.gz", archive))
    assert (stored(corpus), causes(corpus)) == ([text_of("a")], {url: SAYS})
