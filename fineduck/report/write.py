"""The report as one HTML file, with its data, its scripts and Plotly inside."""

from importlib.util import find_spec
from pathlib import Path

import duckdb
import jinja2
from fontTools.unicodedata import script_horizontal_direction

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.base.markup import content_policy, require_html_name, script_json
from fineduck.base.messages import note
from fineduck.config import languages
from fineduck.report import data
from fineduck.sources import stamps
from fineduck.workspace import query
from fineduck.workspace.folder import Workspace
from fineduck.workspace.shards import Shards

PAGE = Path(__file__).parent / "page"
_SCRIPTS = (
    "elements.js", "memory.js", "tables.js", "wording.js", "commands.js", "charts.js", "stages.js",
    "overview.js", "rules.js", "examples.js", "ablations.js", "language.js", "search.js", "main.js",
)  # fmt: skip


def write(workspace: Workspace, output: Path | None = None) -> Path:
    """Draw the tables as they are. This takes no lock, so it works during a build."""
    path = require_html_name(output or workspace.report)
    shards = Shards(workspace)
    outdated = sorted(stamps.stale(shards, shards.languages("crawl")))
    with query.connect(workspace) as connection, query.explained_errors():
        try:
            sections = data.read(connection)
        except duckdb.BinderException:
            if not outdated:
                raise
            # Another version's tables may lack a column.
            raise FineduckError(stamps.stale_message(outdated)) from None
    if outdated:
        note(f"Warning: {stamps.stale_message(outdated)}")
    text = render(workspace.folder.name, sections, outdated)
    if path.absolute() == workspace.report:
        workspace.ledger.set_aside(workspace.report)
        workspace.ledger.write_text(workspace.report, text, keep_copy=False)
    else:
        storage.write_text(path, text)
    return path


def render(title: str, sections: data.Sections, outdated: list[str]) -> str:
    overview = {
        "title": title,
        "outdated": outdated,
        "sample_size": data.SAMPLE_SIZE,
        "metrics": data.metric_descriptions(),
        "right_to_left": [
            language
            for language in sorted(sections.by_language)
            if script_horizontal_direction(language[4:], "LTR") == "RTL"
        ],
        "other_names": {label: _other_names(label) for label in sorted(sections.by_language)},
        "columns": sections.columns,
        "sections": sections.overview,
    }
    # A block for each language, which the browser parses only when that language is opened.
    blocks = {"overview": overview, **dict(sorted(sections.by_language.items()))}
    scripts = [_plotly(), "\n".join((PAGE / name).read_text("utf-8") for name in _SCRIPTS)]
    template = jinja2.Template((PAGE / "report.html").read_text("utf-8"), autoescape=True)
    return template.render(
        title=title,
        policy=content_policy(scripts),
        style=(PAGE / "report.css").read_text("utf-8"),
        blocks={name: script_json(value) for name, value in blocks.items()},
        scripts=scripts,
    )


def _other_names(label: str) -> list[str]:
    """What else someone may search for: the language's own name, and its other codes."""
    row = languages.codes().get(label[:3], {})
    return list(filter(None, [row.get("endonym"), *row.get("other_codes", "").split()]))


def _plotly() -> str:
    """Read the library from its Python package, which would be slow to import."""
    spec = find_spec("plotly")
    if not spec or not spec.origin:
        raise FineduckError("the report needs Plotly. Run `pip install plotly`.")
    return (Path(spec.origin).parent / "package_data" / "plotly.min.js").read_text("utf-8")
