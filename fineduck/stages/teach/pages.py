"""The review page as one HTML file: for the server, or with its documents inside for a phone."""

from pathlib import Path
from typing import Any

import jinja2

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.base.markup import content_policy, require_html_name, script_json
from fineduck.stages.teach.review import Review
from fineduck.store.outputs import handouts

PAGE = Path(__file__).parent / "page"
MOST_DOCUMENTS = 2000


def served() -> str:
    return _rendered("served.js", {}, "; connect-src 'self'")


def require_fit(path: Path, count: int) -> None:
    require_html_name(path)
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
    # Browsers give all local files one storage.
    storage_key = f"fineduck-{storage.fingerprint(reviewer, [each['key'] for each in documents])}"
    data = {"documents": documents, "reviewer": reviewer, "storage_key": storage_key}
    handouts.record(review.workspace, path)
    storage.write_text(path, _rendered("offline.js", data))
    return path


def _rendered(keeper: str, data: dict[str, Any], more_policy: str = "") -> str:
    script = "\n".join((PAGE / name).read_text("utf-8") for name in (keeper, "main.js"))
    template = jinja2.Template((PAGE / "review.html").read_text("utf-8"), autoescape=True)
    return template.render(
        policy=content_policy([script]) + more_policy,
        style=(PAGE / "review.css").read_text("utf-8"),
        data=script_json(data),
        script=script,
    )
