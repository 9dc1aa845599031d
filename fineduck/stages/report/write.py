"""The report as one HTML file, with its data, its scripts and Plotly inside."""

from importlib.util import find_spec
from pathlib import Path

import duckdb
from fontTools.unicodedata import script_horizontal_direction

from fineduck.base import code, markup, storage
from fineduck.base.errors import FineduckError
from fineduck.base.messages import note
from fineduck.config import languages
from fineduck.dbt import runner
from fineduck.sources import stamps
from fineduck.stages.report import data
from fineduck.store import ablations, audit
from fineduck.store.outputs import handouts
from fineduck.store.queries import query
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

PAGE = Path(__file__).parent / "page"
_SCRIPTS = (
    "elements.js", "memory.js", "tables.js", "wording.js", "commands.js", "charts.js", "stages.js",
    "overview.js", "rules.js", "examples.js", "ablations.js", "language.js", "search.js", "main.js",
)  # fmt: skip


def write(workspace: Workspace, output: Path | None = None) -> Path:
    """Draw the tables as they are, also during a build.

    Without the lock the tables may change meanwhile, so no `made_from` is recorded.
    """
    path = markup.require_html_name(output or workspace.report)
    shards = Shards(workspace)
    text = _drawn(shards, _outdated(shards))
    if path.absolute() == workspace.report:
        workspace.ledger.set_aside(workspace.report)
        workspace.ledger.write_text(workspace.report, text, keep_copy=False)
    else:
        handouts.record(workspace, path)
        storage.write_text(path, text)
    return path


def renew(workspace: Workspace) -> None:
    """Make the workspace's report again unless it is current. The caller holds the lock."""
    shards = Shards(workspace)
    outdated = _outdated(shards)
    stored = workspace.ledger.checksums(*audit.DATA, "ablations"), ablations.query(workspace)
    program = code.everything(), runner.version()
    made_from = storage.fingerprint(workspace.folder.name, outdated, stored, program)

    def draw(temporary: Path) -> None:
        temporary.write_bytes(_drawn(shards, outdated).encode())
        workspace.ledger.set_aside(workspace.report)

    workspace.ledger.make(workspace.report, made_from, draw)


def _outdated(shards: Shards) -> list[str]:
    """Return the languages whose tables are outdated, and warn of them."""
    if outdated := sorted(stamps.stale(shards, shards.languages("crawl"))):
        note(f"Warning: {stamps.stale_message(outdated)}")
    return outdated


def _drawn(shards: Shards, outdated: list[str]) -> str:
    with query.connect(shards.workspace) as connection, query.explained_errors():
        try:
            sections = data.read(connection, outdated)
        except duckdb.BinderException:
            if not outdated:
                raise
            # Tables that another version built may lack a column.
            raise FineduckError(stamps.stale_message(outdated)) from None
    return render(shards.workspace.folder.name, sections, outdated)


def render(title: str, sections: data.Sections, outdated: list[str]) -> str:
    labels = sorted(sections.by_language)
    overview = {
        "title": title,
        "outdated": outdated,
        "sample_size": data.SAMPLE_SIZE,
        "metrics": data.metric_descriptions(),
        "right_to_left": [
            label for label in labels if script_horizontal_direction(label[4:], "LTR") == "RTL"
        ],
        "other_names": {label: _other_names(label) for label in labels},
        "columns": sections.columns,
        "sections": sections.overview,
    }
    # A block for each language, which the browser parses only when that language is opened.
    blocks = {"overview": overview} | {label: sections.by_language[label] for label in labels}
    return markup.page(PAGE / "report.html", _SCRIPTS, blocks, [_plotly()], title=title)


def _other_names(label: str) -> list[str]:
    """What else someone may search for: the language's own name, and its other codes."""
    row = languages.codes().get(label[:3], {})
    return list(filter(None, [row.get("endonym"), *row.get("other_codes", "").split()]))


def _plotly() -> Path:
    """Find the JavaScript library in its Python package, which would be slow to import."""
    spec = find_spec("plotly")
    if not spec or not spec.origin:
        raise FineduckError("the report needs Plotly. Run `pip install plotly`.")
    return Path(spec.origin).parent / "package_data" / "plotly.min.js"
