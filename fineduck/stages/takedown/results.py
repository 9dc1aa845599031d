"""What each takedown removes, and how that is printed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from fineduck.base.messages import counted, shown
from fineduck.base.text_tables import SHOWN_ROWS, Lines, one_line
from fineduck.stages.takedown.scanning import SQL
from fineduck.store import database, takedowns
from fineduck.store.queries import query
from fineduck.store.workspace import Workspace


@dataclass(frozen=True)
class Removed:
    """A removed document. A copy matched by its text, and any other by its address or id."""

    doc_key: str
    id: str
    url: str | None
    language: str
    is_copy: bool


@dataclass(frozen=True)
class Takedown:
    """`listed_at` is in UTC. It is None for an id that matched nothing, which is not listed."""

    name: str
    listed_at: str | None
    documents: list[Removed]

    def _lines(self) -> Lines:
        name, copies = one_line(self.name, 2000), sum(each.is_copy for each in self.documents)
        if not self.documents:
            fate = (
                "It is listed, and holds for later crawls" if self.listed_at else "It is not listed"
            )
            yield f"{name}: matches nothing. {fate}."
            return
        removed = counted(len(self.documents) - copies, "document")
        near = f" and {copies:,} near-{'copy' if copies == 1 else 'copies'}" if copies else ""
        yield f"{name}: removes {removed}{near}."
        for each in self.documents[:SHOWN_ROWS]:
            kind = "copy" if each.is_copy else "page"
            yield f"  {kind}  {each.language}  {one_line(each.url or each.id, 2000)}"
        if (rest := len(self.documents) - SHOWN_ROWS) > 0:
            yield f"  and {rest:,} more, in the table taken_down_documents"


@dataclass(frozen=True)
class Takedowns:
    """`renewed` and `still_held_in` are paths: what fineduck wrote again, and what you must."""

    entries: list[Takedown]
    withdrawn: list[str] = field(default_factory=list)
    renewed: list[str] = field(default_factory=list)
    still_held_in: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        lines = [line for entry in self.entries for line in entry._lines()]
        lines += [f"Withdrawn: {one_line(name, 2000)}" for name in self.withdrawn]
        lines = lines or ["Nothing is taken down."]
        lines += [shown(f"Renewed: {path}") for path in self.renewed]
        if self.still_held_in:
            lines.append(
                "These may still hold a taken-down text. Write each again with its command, or delete it:"
            )
            lines += [shown(f"  {path}") for path in self.still_held_in]
        return "\n".join(lines)


def entries(workspace: Workspace, names: Sequence[str] | None = None) -> list[Takedown]:
    """Return these takedowns, or all on the list, each with the documents that it removes."""
    listed = {each.name: each.listed_at for each in takedowns.read(workspace)}
    found: dict[str, list[Removed]] = {}
    if listed:
        with query.connect(workspace, SQL["removed"]) as connection, query.explained_errors():
            for row in database.records(connection, SQL["removed"]):
                found.setdefault(row.pop("takedown"), []).append(Removed(**row))
    return [
        Takedown(name, listed.get(name), found.get(name, []))
        for name in (listed if names is None else names)
    ]
