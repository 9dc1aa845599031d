"""Options that several commands share, and the settings that they stand for."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from fineduck.base.errors import FineduckError
from fineduck.base.messages import note

if TYPE_CHECKING:
    from fineduck.api import Corpus
    from fineduck.workspace.folder import Workspace

Command = TypeVar("Command", bound=Callable[..., Any])
Options = dict[str, Any]

COLUMNS = ("text", "id", "url", "date", "dump", "language")


def together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def recipe_name(name: str) -> str:
    """Ours may be typed in any case, and the user's own keep theirs."""
    return name.lower() if name.lower() in {"fineduck", "fineweb", "fineweb2"} else name


workspace = click.option(
    "-w",
    "--workspace",
    metavar="FOLDER",
    help="The workspace.  [default: $FINEDUCK_WORKSPACE, or ./workspace]",
)
memory_limit = click.option(
    "--memory-limit",
    metavar="SIZE",
    help="Memory for DuckDB, such as 4GB; the rest spills to disk.",
)
language = click.option(
    "--language",
    "languages",
    multiple=True,
    metavar="LANGUAGE",
    help="Only this language; repeatable. Discards nothing.",
)
output_format = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json"], case_sensitive=False),
    default="table",
    help="How to print rows.",
)
answer_format = click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    help="For people or for programs.",
)
workers = click.option(
    "--workers",
    type=click.IntRange(min=1),
    metavar="N",
    help="Cores to use on this machine.  [default: all]",
)
ray = click.option(
    "--ray",
    metavar="ADDRESS",
    help="Run on a Ray cluster: its head's HOST:PORT, `auto`, or `local` to start one.",
)
machine = together(workspace, workers, memory_limit, ray)
dedup_parts = click.option(
    "--dedup-parts",
    type=click.IntRange(1, 10_000),
    metavar="N",
    help="Split the band joins into N tasks.  [default: by size, from 20 million documents]",
)
columns = together(
    *(
        click.option(
            f"--{name}-column", metavar="NAME", help=f"The column of a table that holds the {name}."
        )
        for name in COLUMNS
    )
)
deciding = together(
    click.option(
        "--recipe",
        metavar="NAME",
        type=recipe_name,
        help="`fineduck` for our improvements, or `fineweb2` for the papers'.  [default: fineweb2]",
    ),
    click.option(
        "--published",
        metavar="PATH",
        help="Use FineWeb2's values: a copy of its repository, `fetch` or `none`.",
    ),
    click.option(
        "--frozen",
        metavar="FILE",
        help="Apply the values that `fineduck freeze` wrote, or `none`.",
    ),
    click.option(
        "--blocklist",
        multiple=True,
        metavar="PATH",
        help="Add a UT1 folder, or a file of domains, URLs or words; repeatable.",
    ),
    click.option(
        "--blocklist-category",
        multiple=True,
        metavar="NAME",
        help="Take just these from a UT1 folder, or `all`; repeatable.  [default: adult]",
    ),
    click.option(
        "--decontaminate",
        multiple=True,
        metavar="FILE",
        help="Remove documents that overlap this benchmark's items; repeatable. `none` undoes it.",
    ),
    click.option(
        "--lid",
        metavar="MODEL",
        help="Language ID: builtin, py3langid, glotlid, input or a fastText file.  [default: builtin]",
    ),
    click.option(
        "--learn-language",
        multiple=True,
        metavar="LANGUAGE=PATH",
        help="Teach the built-in identifier a language from its text; repeatable. `none` undoes it.",
    ),
)
reading = together(
    click.argument("inputs", nargs=-1, metavar="[INPUT]..."),
    click.option(
        "--reference",
        "references",
        multiple=True,
        metavar="[LANGUAGE=]PATH",
        help="Clean text to derive thresholds from; repeatable.",
    ),
    click.option(
        "--extractor",
        type=click.Choice(["trafilatura", "resiliparse", "builtin"], case_sensitive=False),
        help="What finds a page's main text.  [default: trafilatura; builtin with our recipe]",
    ),
    click.option(
        "--archived-pdfs/--no-archived-pdfs",
        default=None,
        help="Also read the PDFs in web archives.",
    ),
    click.option(
        "--only-language",
        multiple=True,
        metavar="LANGUAGE",
        help="Discard other languages at ingest; repeatable. `all` undoes it.",
    ),
    click.option("--dump", metavar="NAME", help="Name the dump that these inputs belong to."),
    click.option(
        "--max-files", type=click.IntRange(min=1), metavar="N", help="Read only the first N files."
    ),
    click.option(
        "--use-index",
        is_flag=True,
        help="Fetch only the Common Crawl records that its index lists for --only-language.",
    ),
    columns,
    click.option(
        "--date-order",
        type=click.Choice(["dmy", "mdy"], case_sensitive=False),
        help="How to read a date such as 01/02/2024.",
    ),
    click.option(
        "--encoding",
        metavar="NAME",
        help="The encoding of these tables and text files, such as windows-1252.",
    ),
    click.option(
        "--split-text",
        metavar="WHERE",
        help="Where the documents in a text file part: blank-lines, lines, line:TEXT, at:TEXT or none.",
    ),
    click.option(
        "--quotes",
        type=click.Choice(["csv", "none", "backslash", "postgres"], case_sensitive=False),
        help="How these tables write quotes: doubled, as plain text, after a backslash, or as COPY does.",
    ),
)
exporting = together(
    click.option(
        "--output",
        metavar="FOLDER",
        help="A folder or URL for the corpus.  [default: corpus/ in the workspace]",
    ),
    click.option(
        "--take-over",
        is_flag=True,
        help="Replace an export of another workspace, or of this one before it moved.",
    ),
    click.option(
        "--file-format",
        type=click.Choice(["parquet", "jsonl"], case_sensitive=False),
        help="The corpus's file format.  [default: parquet]",
    ),
    click.option(
        "--rehydrate/--no-rehydrate",
        default=None,
        help="Write each training document `weight` times, shuffled.",
    ),
    click.option(
        "--removed/--no-removed",
        default=None,
        help="Also write the removed documents, with their reasons.",
    ),
    click.option(
        "--configs/--no-configs", default=None, help="Also write the thresholds as FineWeb2's YAML."
    ),
    click.option(
        "--subword-tokenizer",
        metavar="NAME",
        help="Add token_count by this hub model or tokenizer.json, or `none`.",
    ),
)


def corpus(options: Options) -> "Corpus":
    from fineduck.api import Corpus

    return Corpus(
        options["workspace"],
        workers=options.get("workers"),
        memory_limit=options.get("memory_limit"),
        ray=options.get("ray"),
        dedup_parts=options.get("dedup_parts"),
    )


def opened(options: Options) -> "Workspace":
    from fineduck.pipeline import Pipeline

    return Pipeline(options["workspace"], options.get("memory_limit")).open()


def pairs(values: tuple[str, ...], option: str, example: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for value in values:
        name, _, rest = (part.strip() for part in value.partition("="))
        if not name.isidentifier() or not rest:
            raise FineduckError(f"cannot read {option} {value}. Write it like {example}.")
        if found.setdefault(name, rest) != rest:
            raise FineduckError(f"{option} gives {name} two values. Keep one.")
    return found


def _path(value: str, *keywords: str) -> str | None:
    """Settings outlive the folder that a command ran in."""
    if value.lower() == "none":
        return None
    if value.lower() in keywords:
        return value.lower()
    return value if "://" in value else os.path.abspath(os.path.expanduser(value))


def _within(path: str | None, folder: Path) -> str | None:
    """A file inside the workspace moves with it."""
    return (
        str(Path(path).relative_to(folder)) if path and Path(path).is_relative_to(folder) else path
    )


def _lessons(values: tuple[str, ...], workspace: "Workspace") -> dict[str, list[str] | None] | None:
    """A path is added to the language's earlier ones, unless `none` has dropped them."""
    from fineduck.config import languages

    paths = dict(workspace.settings.learn_language)
    for value in values:
        name, _, path = (part.strip() for part in value.partition("="))
        if value.lower() == "none":
            paths = {label: [] for label in paths}
        elif not (name and path):
            raise FineduckError(
                f"cannot read --learn-language {value}. Write it like run_Latn=kirundi.txt."
            )
        elif place := _within(_path(path), workspace.folder):
            label = languages.resolve(name)
            paths[label] = list(dict.fromkeys([*paths.get(label, []), place]))
        elif (label := languages.resolve(name, paths)) in paths:
            paths[label] = []
        else:
            note(f"Warning: {label} was not learned, so there is nothing to forget.")
    return {label: own or None for label, own in paths.items()} if any(paths.values()) else None


def settings(options: Options) -> dict[str, Any]:
    """Return the changes to `fineduck.toml` that the given options stand for."""
    from fineduck.config import languages
    from fineduck.workspace.folder import Workspace

    given = {name: value for name, value in options.items() if value not in (None, ())}
    plain = ("recipe", "extractor", "archived_pdfs", "date_order")
    changes = {name: given[name] for name in plain if name in given}
    changes["columns"] = {
        name: given[f"{name}_column"] for name in COLUMNS if f"{name}_column" in given
    }
    export = changes["export"] = {
        name: given[name]
        for name in ("file_format", "rehydrate", "removed", "configs")
        if name in given
    }
    if "output" in given:
        export["output"] = _path(given["output"])
    if name := given.get("subword_tokenizer"):
        export["subword_tokenizer"] = (
            _path(name) if name == "none" or os.path.exists(name) else name
        )
    if "lid" in given:
        changes["lid"] = _path(given["lid"], "builtin", "py3langid", "glotlid", "input")
    if values := given.get("learn_language"):
        changes["learn_language"] = _lessons(values, Workspace(options["workspace"]))
    if "published" in given:
        changes["published"] = _path(given["published"], "fetch")
    if "frozen" in given:
        changes["frozen"] = _within(_path(given["frozen"]), Workspace(options["workspace"]).folder)
    if names := given.get("only_language"):
        changes["only_language"] = (
            None if names == ("all",) else [languages.resolve(name) for name in names]
        )
    if paths := given.get("blocklist"):
        # Added, not swapped in: a takedown list must not unblock everything else.
        known = Workspace(options["workspace"]).settings.blocklist
        changes["blocklist"] = list(dict.fromkeys([*known, *filter(None, map(_path, paths))]))
    if names := given.get("blocklist_category"):
        changes["blocklist_categories"] = [part for name in names for part in name.split(",")]
    if paths := given.get("decontaminate"):
        known = Workspace(options["workspace"]).settings.decontaminate
        added = [*known, *map(_path, paths)]
        kept = added[added.index(None) :] if None in added else added
        changes["decontaminate"] = list(dict.fromkeys(filter(None, kept))) or None
    return changes
