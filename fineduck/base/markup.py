"""What every page needs so that data stays data and nothing leaves them."""

import base64
import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from fineduck.base.errors import FineduckError


def require_html_name(path: Path) -> Path:
    """A page takes the place of what has its name, which a slip must not make an input or a setting."""
    if path.suffix.lower() not in {".html", ".htm"}:
        raise FineduckError(f"{path} is no name for a web page. Give one that ends in .html.")
    return path


def script_json(value: object) -> str:
    """Return JSON that cannot end the script element around it, nor open a comment there."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False).replace(
        "<", "\\u003c"
    )


def content_policy(scripts: Iterable[str], *more_sources: str) -> str:
    """Return a policy under which the browser runs only these inline scripts, and loads nothing."""
    digests = (
        base64.b64encode(hashlib.sha256(each.encode()).digest()).decode() for each in scripts
    )
    allowed = " ".join([*(f"'sha256-{digest}'" for digest in digests), *more_sources])
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; "
        "img-src data: blob:; font-src data:; base-uri 'none'; form-action 'none'"
    )
