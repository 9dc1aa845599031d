"""Self-contained HTML pages, in which data cannot run as a script and nothing is fetched."""

import base64
import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import jinja2

from fineduck.base.errors import FineduckError


def require_html_name(path: Path) -> Path:
    """A page overwrites its path, so a mistyped one must not be an input or the settings."""
    if path.suffix.lower() not in {".html", ".htm"}:
        raise FineduckError(f"{path} is no name for a web page. Give one that ends in .html.")
    return path


def page(
    template: Path,
    scripts: Sequence[str],
    data: Mapping[str, object],
    libraries: Sequence[Path] = (),
    is_served: bool = False,
    title: str = "",
) -> str:
    """Fill a template with its style sheet, the scripts beside it, and a JSON block per item of `data`.

    A page that `is_served` may send requests to its own server.
    """
    own = "\n".join(template.with_name(name).read_text("utf-8") for name in scripts)
    sources = [*(path.read_text("utf-8") for path in libraries), own]
    return jinja2.Template(template.read_text("utf-8"), autoescape=True).render(
        title=title,
        policy=content_policy(sources) + ("; connect-src 'self'" if is_served else ""),
        style=template.with_suffix(".css").read_text("utf-8"),
        blocks={name: script_json(value) for name, value in data.items()},
        scripts=sources,
    )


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
