"""What commands print when they are done."""

import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from shutil import which

from fineduck.base.messages import counted, note, shown, some
from fineduck.base.text_tables import table
from fineduck.config import languages
from fineduck.stages.ask import known_languages
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.queries import query
from fineduck.store.workspace import Workspace
from fineduck.udfs.edits.editors import REPAIRS

_IS_CHOSEN = "list_contains(getvariable('chosen'), language)"
_IS_REPAIR = "list_contains(getvariable('repairs'), stage)"
_FUNNELS = (
    "select list(stage order by stage_order) as stages, language, "
    f"list(documents order by stage_order) as counts from funnel where {_IS_CHOSEN} "
    f"and not {_IS_REPAIR} group by language order by counts[1] desc, language"
)
_REPAIRED_WORDS = (
    "select stage, sum(cut) from (select *, lag(words) over (partition by language order by stage_order) "
    f"- words as cut from funnel where {_IS_CHOSEN}) where {_IS_REPAIR} "
    "group by stage order by min(stage_order)"
)
_WARNINGS = (
    f"select message, list(language order by language) from warnings where {_IS_CHOSEN} "
    "group by kind, message order by kind like 'reference%' or kind in ('unknown_language', 'poor_fit') desc, "
    " count(*) desc, message"
)
_INTAKE_READS = "signals reference_signals skipped_records"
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


def print_intake(workspace: Workspace) -> None:
    with query.connect(workspace, only_for=_INTAKE_READS) as connection:
        print(_intake(connection, workspace))


def print_funnel(workspace: Workspace, names: Sequence[str]) -> None:
    """Print a table for each recipe, since their stages differ, and the warnings."""
    named = f"{_INTAKE_READS} language_recipes funnel warnings"
    with query.connect(workspace, only_for=named) as connection:
        present = [
            label
            for (label,) in connection.execute("select language from language_recipes").fetchall()
        ]
        database.set_variables(connection, chosen=languages.choose(names, present), repairs=REPAIRS)
        lines = [_intake(connection, workspace)]
        funnels, repaired, warnings = (
            connection.execute(each).fetchall() for each in (_FUNNELS, _REPAIRED_WORDS, _WARNINGS)
        )

    if funnels:
        lines.append("Documents left after each stage:\n")
    for stages in dict.fromkeys(tuple(stages) for stages, _, _ in funnels):
        rows = [[label, *counts] for own, label, counts in funnels if tuple(own) == stages]
        lines += [*table(["language", *map(_heading, stages)], rows), ""]
    if any(words for _, words in repaired):
        cut = ", ".join(f"{repair} {words:,}" for repair, words in repaired)
        lines.append(f'Words cut by repairs: {cut}. See them with: fineduck sql "from repairs"\n')
    print("\n".join(lines))
    for text, labels in warnings[:SHOWN_WARNINGS]:
        note(f"Warning: {some(labels, 4)}: {text}")
    if len(warnings) > SHOWN_WARNINGS:
        note(f'{len(warnings) - SHOWN_WARNINGS} more: fineduck sql "from warnings"')


def print_run(workspace: Workspace, names: Sequence[str], location: str) -> None:
    print_funnel(workspace, names)
    print(shown(f"Corpus: {location}\nReport: {workspace.report}"))


def _heading(stage: str) -> str:
    return {"adult_content": "adult", "language": "score", "junk_scores": "junk"}.get(stage, stage)


def print_sights(sights: Mapping[str, str], folder: str) -> None:
    """Print commands that can be pasted, with this program as the shell will find it."""
    started = sys.argv[0]
    program = started if Path(started).name == "fineduck" and not which("fineduck") else "fineduck"
    print("\nWhat to look at:")
    for sight, command in sights.items():
        print(shown(f"  # {sight}\n  {shlex.quote(program)} {command} -w {shlex.quote(folder)}"))
