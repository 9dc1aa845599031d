"""From format 2, in which a label knew only its text, and opt-outs and takedowns were no steps of every recipe."""

import json
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq

from fineduck.base import storage
from fineduck.base.messages import note
from fineduck.base.sql_files import SqlFiles
from fineduck.config.settings import UT1
from fineduck.dbt import project
from fineduck.store import audit, database, labels, tables
from fineduck.store.migrations import format_3_side_files
from fineduck.store.shards import catalog, shard_files, word_blocks
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

# The reasons that format 2 withheld.
_WITHHELD = "coalesce({} in ('blocked_url', 'opted_out', 'no_open_licence'), false)"
_DECIDED = {"similarity": "null", "is_withheld": _WITHHELD.format("filter_reason")}
# The columns that tables have gained since format 1, with their values in older rows.
_ADDED = {
    "blocked_documents": {"is_copy": "false", "copies_elsewhere": "0"},
    "int_word_hits": {"word_commonness": "null"},
    "int_documents_screened": {"priority": "null", "is_withheld": _WITHHELD.format("reason")},
    "int_early_clusters": {"similarity": "null"},
    "int_late_clusters": {"similarity": "null"},
    "int_documents_decided": _DECIDED,
    "verdicts": {"keep_score_rank": "null", "similarity": "null", "rescued_by": "null"}
    | _DECIDED
    | {"split_hash": "null"},
}
_NEW_TABLES = (
    *("int_documents_labelled", "int_dropped_copies", "int_families", "int_passage_keepers"),
    *("opt_outs", "taken_down_documents", "int_sites", "int_pooled_scores"),
)
_NEW_STEPS = (
    *("opted_out", "taken_down", "wrapped_lines", "same_template", "adult_content", "junk_scores"),
    *("gambling_content", "translation_plugin", "machine_translation", "junk_content"),
)
_SQL = SqlFiles(__file__)


def rename_own_rules(workspace: Workspace) -> None:
    """A user's rule may have a name that a step has now. This comes first, or the settings are refused."""
    for name in _NEW_STEPS:
        if workspace.rename_rule(name, f"own_{name}"):
            note(f"There is a step {name} now, so your rule of that name is own_{name}.")


def spell_ut1_as_a_path(workspace: Workspace) -> None:
    """`ut1` could only be a folder. If that is missing, the name would now stand for a download."""
    if UT1 in (lists := workspace.settings.blocklist):
        workspace.change({"blocklist": [f"./{UT1}" if each == UT1 else each for each in lists]})
        workspace.save_settings()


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
                rows, types = (
                    connection.sql(database.files_query([path], {})),
                    project.models()[table].types,
                )
                if missing := [
                    f"({value})::{types[name]} as {name}"
                    for name, value in added.items()
                    if name not in rows.columns
                ]:
                    with workspace.ledger.replacing(path) as temporary:
                        rows.select(", ".join(["*", *missing])).write_parquet(str(temporary))


def widen_documents(workspace: Workspace) -> None:
    """Measuring reads every column, also of the documents whose input is gone."""
    for folder in (workspace.documents, workspace.documents / "reference"):
        for path in sorted(folder.glob("*.parquet")):
            if workspace.ledger.problem(path) or not audit.is_readable(path):
                continue
            if pq.read_schema(path).names != shard_files.schema("documents").names:
                widened = shard_files.conformed([pq.ParquetFile(path).read()], "documents")
                shard_files.write(workspace, widened, path, 1024)


def widen_signals(workspace: Workspace) -> None:
    """The views name every column of the signals, and must answer before the next build."""
    for path in sorted(workspace.signals.glob("*.parquet")):
        if workspace.ledger.problem(path) or not audit.is_readable(path):
            continue
        names = pq.read_schema(path).names
        if missing := [each for each in shard_files.schema("signals") if each.name not in names]:
            measurement = json.loads(pq.read_metadata(path).metadata[catalog.METADATA_KEY])
            signals, vocabulary = word_blocks.read(path)
            for field in missing:
                signals = signals.append_column(field, pa.nulls(len(signals), field.type))
            word_blocks.write(workspace, signals, vocabulary, path, measurement)


def tie_labels_to_records(workspace: Workspace) -> None:
    """Give each label its record's hash, so that it still applies when the text is extracted anew."""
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
    spell_ut1_as_a_path,
    add_empty_tables,
    widen_tables,
    widen_documents,
    widen_signals,
    tie_labels_to_records,
    flag_unread_rights,
]
