"""From format 2, in which a label knew only its text, and opt-outs and takedowns were no steps of every recipe."""

from dataclasses import replace

from fineduck.base import storage
from fineduck.base.messages import note
from fineduck.base.sql_files import SqlFiles
from fineduck.dbt import project
from fineduck.store import audit, database, labels, tables
from fineduck.store.migrations import format_3_side_files
from fineduck.store.shards import catalog
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

# The reasons that format 2 withheld.
_WITHHELD = "coalesce({} in ('blocked_url', 'opted_out', 'no_open_licence'), false) as is_withheld"
_ADDED = {
    "blocked_documents": "false as is_copy, 0::bigint as copies_elsewhere",
    "int_documents_screened": _WITHHELD.format("reason"),
    "int_documents_decided": _WITHHELD.format("filter_reason"),
    "verdicts": _WITHHELD.format("filter_reason") + ", null::ubigint as split_hash",
}
_NEW_TABLES = ("int_documents_labelled", "int_dropped_copies", "opt_outs", "taken_down_documents")
_SQL = SqlFiles(__file__)


def rename_own_rules(workspace: Workspace) -> None:
    """A user's rule may have a name that a step has now. This comes first, or the settings are refused."""
    for name in ("opted_out", "taken_down"):
        if workspace.rename_rule(name, f"own_{name}"):
            note(f"Every recipe has a step {name} now, so your rule of that name is own_{name}.")


def add_empty_tables(workspace: Workspace) -> None:
    """The report and `explain` read these tables, which an earlier release did not build."""
    if not tables.partitions(workspace.tables / "verdicts"):
        return
    with database.connect(workspace) as connection:
        for table in _NEW_TABLES:
            if not tables.partitions(folder := workspace.tables / table):
                nothing = database.empty_query(project.models()[table].types)
                with workspace.ledger.replacing(folder / tables.SCHEMA_FILE) as temporary:
                    connection.sql(nothing).write_parquet(str(temporary))


def widen_tables(workspace: Workspace) -> None:
    """The report and `explain` read these columns, and must answer before the next build."""
    with database.connect(workspace) as connection:
        for table, added in _ADDED.items():
            for path in tables.partitions(workspace.tables / table):
                # A damaged file must not get a record that says it is sound.
                if workspace.ledger.problem(path) or not audit.is_readable(path):
                    continue
                rows = database.files_query([path], {})
                if list(project.models()[table].types)[-1] not in connection.sql(rows).columns:
                    with workspace.ledger.replacing(path) as temporary:
                        target = database.literal(temporary)
                        connection.execute(
                            f"copy (select *, {added} from ({rows})) to {target} (format parquet)"
                        )


def tie_labels_to_records(workspace: Workspace) -> None:
    if not labels.files(workspace) or audit.faults(workspace, ["documents/inputs", "signals"]):
        return
    with database.connect(workspace) as connection:
        Shards(workspace).attach(connection)
        documents = (
            f"select id, text_hash, {project.macro('record_hash')} as record, "
            "count(*) over (partition by id) = 1 as is_unique from workspace.signals"
        )
        database.create_views(
            connection, {"labels": labels.query(workspace), "documents": documents}
        )
        found = {
            (text, name): rest
            for text, name, *rest in connection.execute(_SQL["labelled_records"]).fetchall()
        }
    for path in labels.files(workspace):
        tied = []
        for label in labels.read_file(path):
            record, is_present = found.get((label.text_hash, label.id), (None, False))
            known = {
                "record": record,
                "extractor": workspace.settings.extractor if is_present else "",
            }
            tied.append(label if label.record else label.model_copy(update=known))
        storage.write_text(path, labels.text_of(tied))


def flag_unread_rights(workspace: Workspace) -> None:
    """Builds warn of these inputs until they have been read again."""
    if audit.faults(workspace, audit.DATA):
        return
    with database.connect(workspace) as connection:
        Shards(workspace).attach(connection)
        names = {name for (name,) in connection.execute(_SQL["unread_rights"]).fetchall()}
    caveat = "which may hold opt-outs that it did not store"
    changes = {
        key: replace(entry, caveat=entry.caveat or caveat)
        for key, entry in catalog.entries(workspace).items()
        if entry.corpus == "crawl" and entry.name in names
    }
    catalog.change(workspace, changes)


STEPS = [
    *format_3_side_files.STEPS,
    add_empty_tables,
    widen_tables,
    tie_labels_to_records,
    flag_unread_rights,
]
