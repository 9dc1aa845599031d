"""A synthetic crawl in ten languages, with something for every stage to act on.

`fineduck demo` also runs the crawl in `sites.py`. Many tests depend on the exact pages of this one.
"""

import tomllib
import uuid
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from fineduck.base.errors import FineduckError
from fineduck.base.messages import note
from fineduck.demo import sites
from fineduck.demo.archive import markup, writing
from fineduck.store.shards import catalog
from fineduck.store.workspace import Workspace

PAGES = Path(__file__).parent / "pages"
ARCHIVE = "demo.warc.gz"
# A crawl this small would pool all cluster sizes, and every weight would be 1.
SETTINGS = {"rehydration": {"max_weight": 3, "min_documents": 2}}


class Page(NamedTuple):
    url: str
    lines: list[str]
    day: int = 1
    status: str = "200 OK"


def crawl(folder: Path) -> Path:
    """Write the crawl into the demo's workspace, and return its path."""
    archive = folder / ARCHIVE
    entries = catalog.entries(Workspace(folder)).values()
    if any(not entry.name.endswith((ARCHIVE, sites.ARCHIVE)) for entry in entries):
        raise FineduckError(
            f"{folder} holds a real crawl. Give the demo a folder of its own with -w."
        )
    note("The demo's crawl is synthetic: a language model wrote its pages.")
    write_archive(archive)
    return archive


@cache
def texts() -> dict[str, dict[str, Any]]:
    return {
        path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(PAGES.glob("*.toml"))
    }


def write_archive(path: Path) -> None:
    with writing(path) as write:
        for language, own in texts().items():
            for page in _pages(language[:3], own):
                write(page.url, markup(page.lines, own["menu"]), day=page.day, status=page.status)


def _pages(code: str, own: dict[str, Any]) -> Iterator[Page]:
    articles = [
        (article["slug"], article["text"].strip().split("\n")) for article in own["articles"]
    ]
    for slug, lines in articles:
        yield Page(f"https://journal.example/{code}/{slug}", lines)
    for number, (slug, lines) in enumerate(articles[:2]):
        yield Page(f"https://mirror.example/{code}/{slug}", lines, day=2)
        if number == 0:
            yield Page(
                f"https://digest.example/{code}/{slug}", [*lines, own["reprint_note"]], day=3
            )
    yield Page(f"https://porn.example/{code}", [own["spam"], own["notice"]])
    yield Page(f"https://deals.example/{code}", [" ".join([own["spam"]] * 12)])
    yield Page(
        f"https://shop.example/{code}",
        [f"{item} {7 * at + 5}" for at, item in enumerate(own["products"])],
    )
    yield Page(f"https://library.example/{code}", [own["notice"]])
    yield Page(f"https://journal.example/{code}/missing", [own["notice"]], status="404 Not Found")
    if code == "eng":
        yield Page(
            "https://logs.example/ids",
            [uuid.uuid5(uuid.NAMESPACE_URL, str(at)).hex for at in range(20)],
        )
