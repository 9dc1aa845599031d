"""Pages as a crawler would have saved them."""

import html
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from fineduck.base import storage


@contextmanager
def writing(path: Path) -> Iterator[Callable[..., None]]:
    """Give a function that adds a response to the archive. The same calls give the same records."""
    with storage.replacing(path) as temporary, temporary.open("wb") as file:
        writer = WARCWriter(file)

        def write(
            url: str, body: str, day: int = 1, status: str = "200 OK", kind: str = "text/html"
        ) -> None:
            headers = StatusAndHeaders(
                status, [("Content-Type", f"{kind}; charset=utf-8")], "HTTP/1.1"
            )
            fields = {
                "WARC-Date": f"2024-05-{day:02}T12:00:00Z",
                "WARC-Record-ID": f"<urn:uuid:{uuid.uuid5(uuid.NAMESPACE_URL, url)}>",
            }
            payload = BytesIO(body.encode())
            writer.write_record(
                writer.create_warc_record(
                    url, "response", payload, warc_headers_dict=fields, http_headers=headers
                )
            )

        yield write


def markup(lines: list[str], menu: list[str], head: str = "", footer: str = "") -> str:
    """The head and the footer are HTML, and the rest is text."""
    links = "".join(
        f'<li><a href="/{at}">{html.escape(name)}</a></li>' for at, name in enumerate(menu)
    )
    body = "".join(f"<p>{html.escape(line)}</p>" for line in lines)
    return (
        f"<!doctype html><html>{head and f'<head>{head}</head>'}<body>"
        f"<nav><ul>{links}</ul></nav><article>{body}</article>"
        f"{footer and f'<footer>{footer}</footer>'}</body></html>"
    )
