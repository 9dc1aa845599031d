"""The answer of takedown, written for people."""

from typing import TYPE_CHECKING

from fineduck.base.messages import counted, shown
from fineduck.base.text_tables import SHOWN_ROWS, Lines, one_line

if TYPE_CHECKING:
    from fineduck.stages.takedown.results import Takedown, Takedowns


def takedown_lines(result: "Takedowns") -> Lines:
    if not (result.entries or result.withdrawn):
        yield "Nothing is taken down."
    for entry in result.entries:
        yield from _entry(entry)
    yield from (f"Withdrawn: {one_line(name, 2000)}" for name in result.withdrawn)
    yield from (shown(f"Renewed: {path}") for path in result.renewed)
    if result.still_held_in:
        yield "These may still hold a taken-down text. Write each again with its command, or delete it:"
        yield from (shown(f"  {path}") for path in result.still_held_in)


def _entry(entry: "Takedown") -> Lines:
    name, copies = one_line(entry.name, 2000), sum(each.is_copy for each in entry.documents)
    if not entry.documents:
        fate = "It is listed, and holds for later crawls" if entry.listed_at else "It is not listed"
        yield f"{name}: matches nothing. {fate}."
        return
    removed = counted(len(entry.documents) - copies, "document")
    near = f" and {copies:,} near-{'copy' if copies == 1 else 'copies'}" if copies else ""
    yield f"{name}: removes {removed}{near}."
    for each in entry.documents[:SHOWN_ROWS]:
        kind = "copy" if each.is_copy else "page"
        yield f"  {kind}  {each.language}  {one_line(each.url or each.id, 2000)}"
    if (rest := len(entry.documents) - SHOWN_ROWS) > 0:
        yield f"  and {rest:,} more, in the table taken_down_documents"
