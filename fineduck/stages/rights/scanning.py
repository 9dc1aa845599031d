"""Finds the documents that their sites' files opt out, and stores that for each shard."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from duckdb.func import PythonUDFType

from fineduck.base import storage
from fineduck.base.messages import counted, note, progress
from fineduck.base.sql_files import SqlFiles
from fineduck.base.workers import Workers
from fineduck.extract.rights import site_files
from fineduck.sources import site_rules as store
from fineduck.stages.rights import collecting
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.shards import catalog
from fineduck.store.shards.catalog import Shard
from fineduck.store.workspace import Workspace
from fineduck.udfs import robots

SQL = SqlFiles(__file__)
BATCH_PAGES, BATCH_CHARACTERS, PAGES_WORTH_WORKERS = 8192, 2 << 20, 50_000
_STORED = {
    "doc_key": "uuid",
    "body_hash": "ubigint",
    "method": "varchar",
    "quote": "varchar",
}
_ANSWERS = pa.schema({"question": pa.int64(), "quote": pa.string()})


class _Questions(NamedTuple):
    """Pages that one file applies to."""

    kind: str
    text: str
    numbers: list[int]
    urls: list[str]


def scan(workspace: Workspace, workers: int | None) -> None:
    """Bring the verdicts up to date with the shards and the site files. The caller holds the lock."""
    ledger, record = workspace.ledger, store.scan_file(workspace)
    before, shards = storage.read_json(record), catalog.live_shards(workspace, "crawl")
    seen, known = before.get("shards", {}), set(before.get("holders", ()))
    kinds_held = cache(partial(collecting.kinds_held, workspace))
    holders = [
        shard
        for shard in shards
        if shard.name in known or (shard.name not in seen and kinds_held(shard))
    ]
    # Nearly every crawl has redirects, which say nothing without a file.
    has_files = (kinds_held(each) & set(site_files.PATHS) for each in holders)
    if not (workspace.settings.robots or any(has_files)):
        ledger.remove(ledger.paths(store.folder(workspace)))
        return
    paths = {collecting.ingested(workspace, shard) for shard in holders}
    paths.update(collecting.given(workspace, workers))
    crawlers = store.crawlers(workspace)
    method = storage.fingerprint(store.RULES_VERSION, crawlers)
    made_from = storage.fingerprint(method, sorted(path.name for path in paths))
    hashes = {
        shard.name: seen[shard.name]
        for shard in shards
        if before.get("made_from") == made_from and shard.name in seen
        if store.shard_file(workspace, shard.name).exists()
    }
    state = {
        "settings": store.settings_version(workspace),
        "made_from": made_from,
        "holders": [shard.name for shard in holders],
        "shards": hashes,
    }
    if state == before and len(hashes) == len(shards):
        return
    if due := [shard for shard in shards if shard.name not in hashes]:
        # Should the scan be killed, no setting makes the files that it has replaced look current.
        ledger.write_json(record, state, keep_copy=False)
        with database.connect(workspace) as connection:
            database.set_variables(connection, method=method)
            _pair(connection, workspace, due, sorted(paths))
            _answer(connection, workspace, crawlers, workers)
            hashes |= _store(connection, workspace, due)
    ledger.write_json(record, state, keep_copy=False)
    used = {record, store.given_file(workspace), *paths}
    used.update(store.shard_file(workspace, name) for name in hashes)
    ledger.remove(set(ledger.paths(store.folder(workspace))) - used)


def _sites(urls: pa.ChunkedArray) -> pa.Array:
    return pa.array([robots.site_of(url) or "" for url in urls.to_pylist()], pa.string())


def _pair(
    connection: Connection, workspace: Workspace, shards: Sequence[Shard], paths: Sequence[Path]
) -> None:
    """Make the table `pairs`, of each page and each file that applies to it."""
    documents = ", ".join(
        database.glob_literal(shard.file(workspace, "documents")) for shard in shards
    )
    earlier = (store.shard_file(workspace, shard.name) for shard in shards)
    connection.create_function("site_of", _sites, ["varchar"], "varchar", type=PythonUDFType.ARROW)
    connection.from_arrow(collecting.SCHEMA.empty_table()).create("no_files")
    views = {
        "documents": "select doc_key, url, parse_filename(filename, true) as shard "
        f"from read_parquet([{documents}], hive_partitioning = false)",
        "site_files": database.files_query(paths, {}) if paths else "from no_files",
        "earlier": database.files_query(list(filter(Path.exists, earlier)), _STORED),
    }
    database.create_views(connection, views)
    connection.execute(f"create table pairs as {SQL['pairs']}")


def _batches(connection: Connection) -> Iterator[tuple[int, list[_Questions]]]:
    """Yield how many pages have been asked about so far, and the next of them."""
    batch: list[_Questions] = []
    text, is_new, asked, size = "", True, 0, 0
    for rows in connection.sql(SQL["questions"]).to_arrow_reader(256):
        for kind, body, number, url in zip(*rows.to_pydict().values(), strict=True):
            if body is not None:
                text, is_new = body, True
                continue
            if is_new or not batch:
                batch.append(_Questions(kind, text, [], []))
                is_new, size = False, size + len(text)
            batch[-1].numbers.append(number)
            batch[-1].urls.append(url)
            asked += 1
            if asked % BATCH_PAGES == 0 or size > BATCH_CHARACTERS:
                yield asked, batch
                batch, size = [], 0
    yield asked, batch


def _objections(crawlers: Sequence[str], batch: Sequence[_Questions]) -> pa.Table:
    rows = [
        {"question": number, "quote": quote}
        for kind, text, numbers, urls in batch
        for number, quote in zip(
            numbers, robots.objections(kind, text, urls, crawlers), strict=True
        )
        if quote
    ]
    return pa.Table.from_pylist(rows, _ANSWERS)


def _answer(
    connection: Connection, workspace: Workspace, crawlers: Sequence[str], workers: int | None
) -> None:
    """Make the view `answers`, with the quote for each question that a file objects to."""
    ((total,),) = connection.execute("select count(question) from pairs").fetchall()
    path, work = workspace.scratch / "site-answers.parquet", partial(_objections, crawlers)
    with (
        pq.ParquetWriter(path, _ANSWERS) as writer,
        Workers(workers) as pool,
        progress("Applying site files", total) as report,
    ):
        if total:
            note(f"Applying robots.txt and tdmrep.json to {counted(total, 'page')}.")
        batches = _batches(connection) if total else iter(())
        if pool.count == 1 or total < PAGES_WORTH_WORKERS:
            results: Iterator[tuple[int, list[pa.Table]]] = (
                (asked, [work(batch)]) for asked, batch in batches
            )
        else:
            results = pool.map(work, work, batches)
        for asked, tables in results:
            for table in tables:
                writer.write_table(table)
            report(asked)
    database.create_views(connection, {"answers": database.files_query([path], {})})


def _store(connection: Connection, workspace: Workspace, shards: Sequence[Shard]) -> dict[str, str]:
    """Return a hash of each shard's verdicts, which is empty where nothing is opted out."""
    connection.execute(f"create table verdicts as {SQL['verdicts']}")
    hashes = dict(connection.execute(SQL["hashes"]).fetchall())
    for shard in shards:
        rows = (
            f"select * exclude (shard) from verdicts where shard = {database.literal(shard.name)}"
        )
        with workspace.ledger.replacing(store.shard_file(workspace, shard.name)) as temporary:
            connection.execute(
                f"copy ({rows}) to {database.literal(temporary)} (format parquet, compression zstd)"
            )
    return {shard.name: hashes.get(shard.name, "") for shard in shards}
