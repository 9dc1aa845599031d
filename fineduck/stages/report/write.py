"""The report as one HTML file, with its data, its scripts and Plotly inside."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import duckdb

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.base.markup import content_policy, require_html_name, script_json
from fineduck.base.messages import note
from fineduck.base.workers import Workers
from fineduck.config import languages
from fineduck.sources import stamps
from fineduck.stages.report import data, stamp
from fineduck.store import audit, database
from fineduck.store.outputs import handouts
from fineduck.store.queries import functions, query, warehouse
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

FEW_DOCUMENTS, MOST_THREADS = 100_000, 4
PAGE = Path(__file__).parent / "page"
_SCRIPTS = (
    "elements.js", "memory.js", "tables.js", "wording.js", "commands.js", "charts.js", "stages.js",
    "overview.js", "rules.js", "examples.js", "ablations.js", "language.js", "search.js", "main.js",
)  # fmt: skip


def write(workspace: Workspace, output: Path | None = None) -> Path:
    """Draw the tables as they are. This takes no lock, so it works during a build."""
    path = require_html_name(output or workspace.report)
    shards = Shards(workspace)
    outdated = _outdated(shards)
    text = _drawn(shards, outdated)
    _warn_of(outdated)
    _save(workspace, path, text)
    return path


@contextmanager
def renewed(workspace: Workspace) -> Iterator[None]:
    """Bring the report up to date after a block that holds the lock and changes no table."""
    shards = Shards(workspace)
    outdated = _outdated(shards)
    sources = stamp.of_sources(workspace, outdated, _plotly())
    is_due = not stamp.is_current(workspace, sources)
    with ThreadPoolExecutor(1) as pool:
        early = pool.submit(_drawn, shards, outdated) if is_due and _threads(shards) > 1 else None
        yield
    if is_due:
        _save(workspace, workspace.report, early.result() if early else _drawn(shards, outdated))
        stamp.record(workspace, sources)
    _warn_of(outdated)


def _outdated(shards: Shards) -> list[str]:
    return sorted(stamps.stale(shards, shards.languages("crawl")))


def _warn_of(outdated: list[str]) -> None:
    if outdated:
        note(f"Warning: {stamps.stale_message(outdated)}")


def _threads(shards: Shards) -> int:
    """DuckDB runs a large query on every core, but plans on one, which is most of a small one."""
    is_small = sum(shards.sizes(shards.languages("crawl")).values()) <= FEW_DOCUMENTS
    workspace = shards.workspace
    cores = Workers(workspace.workers).count
    return min(cores, MOST_THREADS) if is_small and not workspace.memory_limit else 1


def _drawn(shards: Shards, outdated: list[str]) -> str:
    workspace = shards.workspace
    audit.require_sound(workspace)
    with database.connect(workspace) as connection, query.explained_errors():
        functions.register(connection, workspace)
        warehouse.attach(connection, shards, only_for=" ".join(data.tables()))
        try:
            sections = data.read(connection, _threads(shards), outdated)
        except duckdb.BinderException:
            if not outdated:
                raise
            # Another version's tables may lack a column.
            raise FineduckError(stamps.stale_message(outdated)) from None
    return render(workspace.folder.name, sections, outdated)


def _save(workspace: Workspace, path: Path, text: str) -> None:
    if path.absolute() == workspace.report:
        workspace.ledger.set_aside(workspace.report)
        workspace.ledger.write_text(workspace.report, text, keep_copy=False)
    else:
        handouts.record(workspace, path)
        storage.write_text(path, text)


def render(title: str, sections: data.Sections, outdated: list[str]) -> str:
    import jinja2
    from fontTools.unicodedata import script_horizontal_direction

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
    scripts = [
        _plotly().read_text("utf-8"),
        "\n".join((PAGE / name).read_text("utf-8") for name in _SCRIPTS),
    ]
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


def _plotly() -> Path:
    """Find the library in its Python package, which would be slow to import."""
    spec = find_spec("plotly")
    if not spec or not spec.origin:
        raise FineduckError("the report needs Plotly. Run `pip install plotly`.")
    return Path(spec.origin).parent / "package_data" / "plotly.min.js"
