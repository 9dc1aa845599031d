"""Finds the documents that their site's robots.txt or tdmrep.json opts out.

The model `int_site_files_chosen` says which file governs a page, and `udfs/robots.py` what that file
says of it. Each answer is stored, so a page is asked about again only when its file changes.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from duckdb.func import PythonUDFType

from fineduck.base import code, storage
from fineduck.base.messages import counted, note, progress
from fineduck.base.sql_files import SqlFiles
from fineduck.base.workers import Workers
from fineduck.dbt import project
from fineduck.sources import site_rules
from fineduck.stages.rights import collecting
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.queries import warehouse
from fineduck.store.shards.catalog import Shard
from fineduck.store.shards.listing import Shards
from fineduck.store.shards.side_files import SITE_ANSWERS, SITE_VERDICTS, SideFiles
from fineduck.store.workspace import Workspace
from fineduck.udfs import robots

SQL = SqlFiles(__file__)
BATCH_PAGES, BATCH_CHARACTERS, PAGES_WORTH_WORKERS = 8192, 2 << 20, 50_000
_STORED_ANSWERS = {"doc_key": "uuid", "site": "varchar", "body_hash": "ubigint", "quote": "varchar"}
_OBJECTIONS = pa.schema({"question": pa.int64(), "quote": pa.string()})


class _Questions(NamedTuple):
    """One site file, and the pages to judge by it. Each page has a question's number."""

    kind: str
    text: str
    numbers: list[int]
    urls: list[str]


def scan(workspace: Workspace, workers: int | None) -> None:
    """Bring the verdicts up to date with the shards and the site files. The caller holds the lock."""
    collecting.collect(workspace, workers)
    if not (version := site_rules.SiteRules.version(workspace)):
        workspace.ledger.remove(workspace.ledger.paths(workspace.signals / "sites"))
        return
    crawlers = site_rules.crawlers(workspace)
    method = storage.fingerprint(crawlers, code.of("udfs/robots.py", libraries=("protego",)))
    SITE_ANSWERS.clear_outdated(workspace, method)
    if shards := SITE_VERDICTS.clear_outdated(workspace, version):
        with database.connect(workspace) as connection:
            _pair(connection, workspace, shards)
            _answer(connection, workspace, crawlers, workers)
            connection.execute(f"create table answers as {SQL['answers']}")
            _store(connection, workspace, SITE_ANSWERS, method, shards, _STORED_ANSWERS, "answers")
            columns, closed = (
                project.source_types("site_verdicts"),
                "(from answers where cause is not null)",
            )
            _store(connection, workspace, SITE_VERDICTS, version, shards, columns, closed)


def _sites(urls: pa.ChunkedArray) -> pa.Array:
    return pa.array([robots.site_of(url) or "" for url in urls.to_pylist()], pa.string())


def _pair(connection: Connection, workspace: Workspace, shards: Sequence[Shard]) -> None:
    """Make the table `pairs`, of each page of these shards and each file that governs it."""
    documents = (database.glob_literal(shard.file(workspace, "documents")) for shard in shards)
    connection.create_function("site_of", _sites, ["varchar"], "varchar", type=PythonUDFType.ARROW)
    connection.execute(
        "create table pages as "
        "select parse_filename(filename, true) as shard, doc_key, url, site_of(url) as site "
        f"from read_parquet([{', '.join(documents)}], hive_partitioning = false) "
        "where url is not null"
    )
    warehouse.attach(connection, Shards(workspace), only_for=SQL["pairs"])
    views = {
        "workspace.page_sites": "select site from pages",
        "workspace.site_files": database.files_query(
            site_rules.stored_files(workspace), project.source_types("site_files")
        ),
        "earlier": database.files_query(SITE_ANSWERS.stored(workspace, shards), _STORED_ANSWERS),
    }
    database.create_views(connection, views)
    connection.execute(f"create table pairs as {SQL['pairs']}; drop table pages")


def _batches(connection: Connection) -> Iterator[tuple[int, list[_Questions]]]:
    """Yield each batch of questions, with the number of pages in it and in all before it."""
    batch: list[_Questions] = []
    text, is_new_file, asked, size = "", True, 0, 0
    for rows in connection.sql(SQL["questions"]).to_arrow_reader(256):
        for kind, body, number, url in zip(*rows.to_pydict().values(), strict=True):
            if body is not None:
                text, is_new_file = body, True
                continue
            if is_new_file or not batch:
                batch.append(_Questions(kind, text, [], []))
                is_new_file, size = False, size + len(text)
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
    return pa.Table.from_pylist(rows, _OBJECTIONS)


def _answer(
    connection: Connection, workspace: Workspace, crawlers: Sequence[str], workers: int | None
) -> None:
    """Make the view `objections`, which quotes the file for each question whose page it closes."""
    ((total,),) = connection.execute("select count(question) from pairs").fetchall()
    path, work = workspace.scratch / "site-objections.parquet", partial(_objections, crawlers)
    if total:
        note(f"Applying robots.txt and tdmrep.json to {counted(total, 'page')}.")
    with (
        pq.ParquetWriter(path, _OBJECTIONS) as writer,
        Workers(workers if total >= PAGES_WORTH_WORKERS else 1) as pool,
        progress("Applying site files", total) as report,
    ):
        for asked, table in collecting.mapped(pool, work, _batches(connection) if total else ()):
            writer.write_table(table)
            report(asked)
    database.create_views(connection, {"objections": database.files_query([path], {})})


def _store(
    connection: Connection,
    workspace: Workspace,
    files: SideFiles,
    version: str,
    shards: Sequence[Shard],
    columns: Iterable[str],
    table: str,
) -> None:
    """Write each shard's rows of the table, sorted, so that the same rows give the same bytes."""
    for shard in shards:
        rows = f"select {', '.join(columns)} from {table} where shard = {database.literal(shard.name)} order by all"
        with files.replacing(workspace, shard, version) as temporary:
            connection.execute(
                f"copy ({rows}) to {database.literal(temporary)} (format parquet, compression zstd)"
            )
