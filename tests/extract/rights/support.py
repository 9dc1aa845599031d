from tests.extract import makers
from tests.fineduck.stages.rights.support import text_of

TDM = "http://www.w3.org/ns/tdmrep"
PACKAGES = {
    "three": (True, f"tdm: {TDM}#", '<meta property="tdm:reservation">\n 1 </meta>'),
    "two": (True, "", '<meta name="tdm:reservation" content="1"/>'),
    "html": (True, "", '<meta name="tdm-reservation" content="1"/>'),
    "renamed": (True, f"a: urn:a r: {TDM}#", '<meta property="r:reservation">1</meta>'),
    "free": (False, f"tdm: {TDM}#", '<meta property="tdm:reservation">0</meta>'),
    "policy": (False, f"tdm: {TDM}#", '<meta property="tdm:policy">1</meta>'),
    "hotel": (False, "r: urn:hotel", '<meta property="r:reservation">1</meta>'),
    "comment": (False, "", '<!-- <meta property="tdm:reservation">1</meta> -->'),
}


def epub(prefix, metadata):
    files = makers.epub_files([makers.chapter(text_of(metadata))])
    files["OPS/book.opf"] = files["OPS/book.opf"].replace(
        "><manifest>", f' prefix="{prefix}"><metadata>{metadata}</metadata><manifest>'
    )
    return makers.zipped(files)
