"""Containers, tables and books, as the usual libraries write them."""

import io
import tarfile
import zipfile
from xml.sax.saxutils import escape

import pyarrow as pa
from reportlab import platypus
from reportlab.lib import pagesizes, styles
from reportlab.pdfgen.canvas import Canvas


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return buffer.getvalue()


def tarred(files, format=tarfile.PAX_FORMAT):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=format) as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(_bytes(content))
            archive.addfile(info, io.BytesIO(_bytes(content)))
    return buffer.getvalue()


def arrow(columns, new=pa.ipc.new_stream, rows=2, **options):
    table, buffer = pa.table(columns), io.BytesIO()
    with new(buffer, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(table, rows)
    return buffer.getvalue()


def chapter(text, head="<title/>"):
    body = "".join(f"<p>{escape(line)}</p>\n" for line in text.split("\n"))
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<html xmlns="http://www.w3.org/1999/xhtml">'
        f"<head>{head}</head><body>{body}</body></html>"
    )


def epub_files(chapters):
    """The files' names sort against the order of reading, and need quoting."""
    names = [f"text/part {len(chapters) - at}.xhtml" for at in range(len(chapters))]
    items = "".join(
        f'<item id="c{at}" href="{name.replace(" ", "%20")}" media-type="application/xhtml+xml"/>'
        for at, name in enumerate(names)
    )
    spine = "".join(f'<itemref idref="c{at}"/>' for at in range(len(names)))
    return {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container">'
        '<rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>',
        "OPS/book.opf": f'<package xmlns="http://www.idpf.org/2007/opf"><manifest>{items}'
        '<item id="nav" href="nav.xhtml" properties="nav" media-type="application/xhtml+xml"/>'
        f'</manifest><spine><itemref idref="nav"/>{spine}</spine></package>',
        "OPS/nav.xhtml": chapter("Contents"),
        **dict(sorted((f"OPS/{name}", each) for name, each in zip(names, chapters, strict=True))),
    }


def typeset(paragraphs, columns=1, head=None, foot=str, style=(), **options):
    """Return a PDF whose lines are broken by ReportLab. `head` and `foot` take the page's number."""
    buffer, (width, height) = io.BytesIO(), pagesizes.A6 if columns == 1 else pagesizes.A5[::-1]

    def furnish(canvas, document):
        canvas.setFont("Helvetica", 9)
        for label, place in ((head, height - 30), (foot, 20)):
            if label:
                canvas.drawCentredString(width / 2, place, label(document.page))

    step = (width - 60) / columns
    frames = [platypus.Frame(30 + at * step, 45, step, height - 95) for at in range(columns)]
    template = platypus.PageTemplate(frames=frames, onPage=furnish)
    body = styles.ParagraphStyle(
        "body", **{"fontSize": 11, "leading": 14, "spaceAfter": 8} | dict(style)
    )
    platypus.BaseDocTemplate(
        buffer, pagesize=(width, height), pageTemplates=[template], invariant=True, **options
    ).build([platypus.Paragraph(escape(each), body) for each in paragraphs])
    return buffer.getvalue()


def drawn(*pages, **options):
    """Return a PDF with these lines on its pages. A page that is a function draws itself."""
    canvas = Canvas(buffer := io.BytesIO(), invariant=True, **options)
    for page in pages:
        if callable(page):
            page(canvas)
        else:
            for at, line in enumerate(page):
                canvas.drawString(60, 760 - 15 * at, line)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()
