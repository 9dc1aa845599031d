"""Archives with any kind of record, and what a workspace makes of them."""

import gzip

from fineduck import Corpus
from tests.models.recipe.support import paragraphs
from tests.support import page, rows, warc_record

NOAI = '<meta name="robots" content="noai">'
SETTINGS = {"lid": "input", "thresholds": {"opted_out": 1}}


def text_of(name):
    return "\n".join(paragraphs(name))


def article(name, head="", headers=None, url=None, text=None):
    """Return the response for https://NAME.example/a."""
    html = page(text_of(name) if text is None else text)
    return warc_record(
        url or f"https://{name}.example/a",
        html.replace("<body>", f"<head>{head}</head><body>"),
        headers={"Content-Type": "text/html"} | (headers or {}),
    )


def made(url, content, kind="resource", content_type="text/plain", more=""):
    """Return a record that is no response. It is dated just after `warc_record`'s."""
    block = content.encode() if isinstance(content, str) else content
    head = (
        f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Date: 2024-05-01T00:00:09Z\r\n{more}"
        f"WARC-Target-URI: {url}\r\nContent-Type: {content_type}\r\n"
        f"Content-Length: {len(block)}\r\n\r\n"
    )
    return gzip.compress(head.encode() + block + b"\r\n\r\n", mtime=0)


def built(folder, *inputs, **settings):
    corpus = Corpus(folder / "workspace", workers=1)
    corpus.ingest([f"swh_Latn={each}" for each in inputs], settings=SETTINGS | settings)
    corpus.build()
    return corpus


def causes(corpus):
    """Return the cause for each document that is removed as opted out, by its URL or id."""
    query = """select coalesce(url, documents.id), cause from documents join opt_outs using (doc_key)
        join verdicts using (doc_key) where filter_reason = 'opted_out'"""
    return dict(rows(corpus, query))
