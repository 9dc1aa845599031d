"""What commands print when they are done."""

import shlex
import sys
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from shutil import which

from fineduck.ask import known_languages
from fineduck.base.messages import counted, note, shown, some
from fineduck.cli.printing import print_rows
from fineduck.config import languages, project
from fineduck.printing.layout import one_line
from fineduck.workspace import own_models, query
from fineduck.workspace.database import Connection
from fineduck.workspace.folder import Workspace
from udfs import registry
from udfs.editors import REPAIRS

_REPAIRED_WORDS = (
    "select stage, sum(cut) from (select *, lag(words) over (partition by language order by stage_order) "
    "- words as cut from funnel where list_contains(?, language)) where list_contains(?, stage) "
    "group by stage order by min(stage_order)"
)
SHOWN_WARNINGS = 8


def _intake(connection: Connection, workspace: Workspace) -> str:
    ((documents, found),) = connection.execute(
        "select count(*), count(distinct language) from workspace.signals"
    ).fetchall()
    ((references,),) = connection.execute(
        "select count(*) from workspace.reference_signals"
    ).fetchall()
    reasons = connection.execute(
        "select split_part(reason, ':', 1) as kind, count(*) from skipped_records group by kind order by 2 desc, 1"
    ).fetchall()
    line = f"{counted(documents, 'document')} in {counted(found, 'language')}"
    if references:
        line += f"; {counted(references, 'reference document')}"
    if reasons:
        listed = some(f"{count:,} {reason}" for reason, count in reasons)
        line += f"; {counted(sum(count for _, count in reasons), 'record')} skipped ({listed})"
    return "\n".join([line + ".", *map(_learned, known_languages.found(connection, workspace))])


def _learned(found: known_languages.Found) -> str:
    line = f"{found.language}, as learned: {counted(found.documents, 'document')}"
    if found.documents:
        line += f", {found.sure_documents:,} of them with a score of 0.9 or more (median {found.median_score:g})"
    rivals = some((f"{label} ({count:,})" for label, count in found.rivals.items()), 4)
    return f"{line}. " + (
        f"Close calls with {rivals}." if rivals else "No close calls with other languages."
    )


def print_intake(folder: Path) -> None:
    named = "signals reference_signals skipped_records"
    with query.connect(workspace := Workspace(folder), only_for=named) as connection:
        print(_intake(connection, workspace))


def print_funnel(folder: Path, names: Sequence[str]) -> None:
    """Print a table for each recipe, since their stages differ, and then the warnings."""
    with query.connect(workspace := Workspace(folder)) as connection:
        present = [
            label
            for (label,) in connection.execute("select language from language_recipes").fetchall()
        ]
        chosen = [languages.choose(names, present)]
        print(_intake(connection, workspace))
        funnels = connection.execute(
            "select list(stage order by stage_order) as stages, language, "
            "list(documents order by stage_order) as counts from funnel where list_contains(?, language) "
            "and not list_contains(?, stage) group by language order by counts[1] desc, language",
            [*chosen, list(REPAIRS)],
        ).fetchall()
        repaired = connection.execute(_REPAIRED_WORDS, [*chosen, list(REPAIRS)]).fetchall()
        warnings = connection.execute(
            "select message, list(language order by language) from warnings where list_contains(?, language) "
            "group by kind, message order by kind like 'reference%' or kind in ('unknown_language', 'poor_fit') desc, "
            " count(*) desc, message",
            chosen,
        ).fetchall()

    if funnels:
        print("Documents left after each stage:\n")
    for stages in dict.fromkeys(tuple(stages) for stages, _, _ in funnels):
        print_rows(
            ["language", *(_heading(stage) for stage in stages)],
            [[label, *counts] for own, label, counts in funnels if tuple(own) == stages],
        )
        print()
    if any(words for _, words in repaired):
        cut = ", ".join(f"{repair} {words:,}" for repair, words in repaired)
        print(f'Words cut by repairs: {cut}. See them with: fineduck sql "from repairs"\n')
    for message, labels in warnings[:SHOWN_WARNINGS]:
        note(f"Warning: {some(labels, 4)}: {message}")
    if len(warnings) > SHOWN_WARNINGS:
        note(f'{len(warnings) - SHOWN_WARNINGS} more: fineduck sql "from warnings"')


def _heading(stage: str) -> str:
    return "score" if stage == "language" else stage


def print_sights(sights: Mapping[str, str], folder: str) -> None:
    """Print commands that can be pasted, with this program as the shell will find it."""
    started = sys.argv[0]
    program = started if Path(started).name == "fineduck" and not which("fineduck") else "fineduck"
    print("\nWhat to look at:")
    for sight, command in sights.items():
        print(shown(f"  # {sight}\n  {shlex.quote(program)} {command} -w {shlex.quote(folder)}"))


def print_tables(workspace: Workspace) -> None:
    with query.connect(workspace) as connection:
        names = query.table_names(connection)
    own = own_models.built(workspace)
    for name in (name for name in names if name in own or not name.startswith(("int_", "stg_"))):
        model = own.get(name) or project.models()[name]
        print(f"{name}: {one_line(model.description, 1000) or 'Your own model, ' + model.path}")
        print(
            textwrap.fill(
                ", ".join(model.types),
                100,
                initial_indent="    ",
                subsequent_indent="    ",
            )
        )
    print("\nFunctions:")
    for signature in registry.SIGNATURES.values():
        print(f"    {signature}")
