"""From format 1, in which C4 was the only editor and Edu the only scorer."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fineduck import scorers
from fineduck.base import storage
from fineduck.base.messages import note, progress
from fineduck.dbt import project
from fineduck.store import audit, database, tables
from fineduck.store.shards import catalog, score_files, shard_files, word_blocks
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace


@contextmanager
def _unless_damaged() -> Iterator[None]:
    """A damaged file stays as it is, for `fineduck check` to find."""
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        if getattr(error, "errno", None):
            raise


def mark_lost_signals(workspace: Workspace) -> None:
    """Later steps must not read damaged signals. The next build makes the lost ones again."""
    for entry in catalog.readable(workspace):
        for shard in (catalog.Shard(entry.corpus, name) for name in entry.shards):
            path = shard.file(workspace, "signals")
            if (
                _old_vocabulary(path).exists()
                and not workspace.ledger.record_of(path)
                and not audit.is_readable(path)
            ):
                note(f"Warning: {path} is lost, and with it any scores of its documents.")
                workspace.ledger.mark_lost(path)


def _readable(paths: Iterable[Path]) -> list[Path]:
    found = {path: audit.is_readable(path) for path in sorted(paths)}
    for path in (path for path, is_readable in found.items() if not is_readable):
        note(f"Warning: {path} is damaged, and its scores are left out. Run `fineduck edu score`.")
    return [path for path, is_readable in found.items() if is_readable]


def rewrite_signals(workspace: Workspace) -> None:
    """Signals gain the edited text's hash, and the vocabulary that lay in a file of its own."""
    folders = (workspace.signals, workspace.signals / "reference")
    paths = [path for folder in folders for path in sorted(folder.glob("*.parquet"))]
    with progress("Migrating", len(paths)) as report:
        for done, path in enumerate(paths, 1):
            with _unless_damaged():
                measurement = json.loads(pq.read_metadata(path).metadata[catalog.METADATA_KEY])
                if "edited_hash" not in pq.read_schema(path).names:
                    signals = _signals(pq.ParquetFile(path).read())
                    word_blocks.write(workspace, signals, _vocabulary(path), path, measurement)
            report(done)
    for folder in folders:
        shutil.rmtree(folder / "words", ignore_errors=True)


def _old_vocabulary(signals: Path) -> Path:
    return signals.parent / "words" / signals.name


def _vocabulary(signals: Path) -> pa.Table:
    """A lost one is left empty, since the next build measures all documents again."""
    path = _old_vocabulary(signals)
    found = [pq.ParquetFile(path).read()] if audit.is_readable(path) else []
    return shard_files.conformed(found, "vocabulary")


def _signals(old: pa.Table) -> pa.Table:
    from fineduck.udfs.signals import text_hashes

    words = old["edited_words"].combine_chunks()
    added = {
        "edited_hash": text_hashes(old["edited_text"]).to_arrow(),
        "words_after_edits": pa.LargeListArray.from_arrays(
            pa.arange(0, len(old) + 1), words, mask=pc.is_null(words)
        ),
    }
    for name, column in added.items():
        old = old.append_column(name, column)
    return word_blocks.conformed([old])


def key_scores_to_texts(workspace: Workspace) -> None:
    """Format 1 did not say which text a score was of, so it is taken to be of the present one."""
    old = workspace.signals / "edu"
    if not old.exists():
        return
    if audit.is_readable(known := old / "models.json"):
        storage.write_json(score_files.root(workspace) / "models.json", storage.read_json(known))
    # A model had one folder for edited texts and one for the others, and now has one for both.
    queries: dict[tuple[str, str], list[str]] = {}
    for folder in sorted(old.glob("*/*/")):
        if paths := _readable(folder.glob("*.parquet")):
            identity, is_edited = _origin(workspace, paths[0])
            column = "edited_hash" if is_edited else "text_hash"
            queries.setdefault((folder.parent.name, identity), []).append(
                f"select doc_key, language, 'edu' as scorer, {column} as text_hash, score as value, model "
                f"from ({database.files_query(paths, {})}) inner join workspace.signals "
                f"using (doc_key, language) where {column} is not null"
            )
    shards = Shards(workspace)
    with database.connect(workspace) as connection:
        for (language, identity), parts in queries.items():
            shards.attach(connection, [language])
            scores = f"select distinct on (doc_key, text_hash) * from ({' union all '.join(parts)})"
            if connection.execute(f"{scores} limit 1").fetchall():
                target = score_files.folder(workspace, "edu", language, identity)
                _copy(connection, f"{scores} order by all", target / "format-1.parquet")
    # Renamed first, since a folder that is half deleted would be migrated again as half.
    shutil.rmtree(old.rename(workspace.scratch / "edu"))


def _origin(workspace: Workspace, path: Path) -> tuple[str, bool]:
    """Return the model and whether it read edited text, whose fingerprint names the file's folder."""
    carried = str(pq.ParquetFile(path).read(["model"])["model"][0])
    name, _, version = carried.rpartition("@")
    named = workspace.settings.named_models(scorers.registered()["edu"])
    for identity in (version, name, carried, *named):
        for is_edited in (False, True):
            if storage.fingerprint(identity, is_edited) == path.parent.name:
                return identity, is_edited
    return carried, path.parents[1].name == "eng_Latn"


def lengthen_scores_table(workspace: Workspace) -> None:
    """`signals` reads the table `scores`, and must answer before the next build."""
    with database.connect(workspace) as connection:
        for path in filter(audit.is_readable, tables.partitions(workspace.tables / "edu_scores")):
            if not (target := workspace.tables / "scores" / path.name).exists():
                rows = database.files_query([path], {})
                columns = "doc_key, language, 'edu' as scorer, score as value, model"
                _copy(connection, f"select {columns} from ({rows})", target)


def widen_documents(workspace: Workspace) -> None:
    """Add null columns for what format 1 did not store: truncation, rights and other columns."""
    folders = [
        workspace.documents / name for name in ("", "reference", "skipped", "reference/skipped")
    ]
    paths = [path for folder in folders for path in sorted(folder.glob("*.parquet"))]
    with progress("Migrating", len(paths)) as report:
        for done, path in enumerate(paths, 1):
            with _unless_damaged():
                source = "skipped_records" if path.parent.name == "skipped" else "documents"
                if pq.read_schema(path).names != list(project.source_types(source)):
                    new = shard_files.conformed([pq.ParquetFile(path).read()], source)
                    # `start_ledger` records it, unless no input claims it.
                    with storage.replacing(path) as temporary:
                        shard_files.write_unrecorded(new, temporary, 1024)
            report(done)


def _copy(connection: database.Connection, query: str, target: Path) -> None:
    with storage.replacing(target) as temporary:
        connection.execute(f"copy ({query}) to {database.literal(temporary)} (format parquet)")


def start_ledger(workspace: Workspace) -> None:
    audit.adopt_readable(workspace)
    drawn = (workspace.warehouse, workspace.report)
    workspace.ledger.adopt(
        path for path in drawn if path.exists() and not workspace.ledger.record_of(path)
    )


STEPS = [
    mark_lost_signals,
    widen_documents,
    rewrite_signals,
    key_scores_to_texts,
    lengthen_scores_table,
    start_ledger,
]
