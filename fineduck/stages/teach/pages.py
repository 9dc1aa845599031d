"""The review page as one HTML file: for the server, or with its documents inside for a phone."""

from pathlib import Path

from fineduck.base import markup, storage
from fineduck.base.errors import FineduckError
from fineduck.stages.teach.review import Review
from fineduck.store.outputs import handouts

TEMPLATE = Path(__file__).parent / "page" / "review.html"
MOST_DOCUMENTS = 2000


def served() -> str:
    return markup.page(TEMPLATE, ["served.js", "main.js"], {"data": {}}, is_served=True)


def check_offline(path: Path, count: int) -> None:
    markup.require_html_name(path)
    if not 1 <= count <= MOST_DOCUMENTS:
        raise FineduckError(f"a page holds from 1 to {MOST_DOCUMENTS:,} documents, not {count:,}.")


def write_offline(review: Review, path: Path, count: int, reviewer: str | None) -> Path:
    """The page holds no id, URL or verdict. Without a `reviewer`, it asks for a name."""
    documents = [
        review.document(each) | {"id": review.pool["doc_key"][each.row], "is_drawn": each.is_drawn}
        for each in review.upcoming(count)
    ]
    if not documents:
        raise FineduckError(
            f"{review.reviewer} has labelled every document that a review can show."
        )
    # Browsers share one `localStorage` among all local files, so each page needs a key of its own.
    storage_key = f"fineduck-{storage.fingerprint(reviewer, [each['key'] for each in documents])}"
    data = {"documents": documents, "reviewer": reviewer, "storage_key": storage_key}
    handouts.record(review.workspace, path)
    storage.write_text(path, markup.page(TEMPLATE, ["offline.js", "main.js"], {"data": data}))
    return path
