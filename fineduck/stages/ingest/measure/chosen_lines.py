"""The lines that models chose for editors, which act on them in a second pass."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import pyarrow as pa

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.base.sql_files import SqlFiles
from fineduck.store import database, tables
from fineduck.store.shards.catalog import Shard
from fineduck.store.shards.listing import Shards
from fineduck.store.shards.method import Method
from fineduck.udfs.edits.editors import EDITORS

SQL = SqlFiles(__file__)


def _choosers(editors: Iterable[str]) -> dict[str, str]:
    return {name: chooser for name in editors if (chooser := EDITORS[name].chooser)}


def of_shard(method: Method, shard: Shard) -> dict[str, pa.Table]:
    """Return, for each editor whose chooser is built, a row per document."""
    workspace, found = method.workspace, {}
    used = (name for names in method.editors_of.values() for name in names)
    for editor, chooser in _choosers(used).items():
        if shard.corpus == "crawl" and (files := tables.partitions(workspace.tables / chooser)):
            path = database.glob_literal(shard.file(workspace, "documents"))
            with database.connect(workspace) as connection:
                connection.execute(f"create view chooser as {database.files_query(files, {})}")
                connection.execute(
                    f"create view shard as from read_parquet({path}, file_row_number = true)"
                )
                found[editor] = connection.sql(SQL["chosen_lines"]).to_arrow_table()
    return found


def fingerprints(method: Method, chosen: Mapping[str, pa.Table]) -> dict[str, str]:
    """Return one for each language in which an editor of its recipe has lines to act on."""
    parts = defaultdict(list)
    for editor, table in sorted(chosen.items()):
        for at, row in enumerate(table.to_pylist()):
            if row["language"] and editor in method.editors_of(row["language"]):
                parts[row["language"]].append((editor, at, row["line_hashes"]))
    return {language: storage.fingerprint(rows) for language, rows in parts.items()}


def outdated(method: Method) -> list[Shard]:
    """Return the shards that were edited by other lines than the built models choose."""
    if not _choosers(EDITORS):
        return []
    shards = Shards(method.workspace)
    edited = {each: _choosers(method.editors_of(each)) for each in shards.languages("crawl")}
    for editor, chooser in {pair for each in edited.values() for pair in each.items()}:
        if not (method.workspace.tables / chooser / tables.SCHEMA_FILE).exists():
            raise FineduckError(f"the editor {editor} needs a model named {chooser}. Add one.")
    return [
        shard
        for shard in shards.holding([language for language, found in edited.items() if found])
        if shards.measured[shard]["chosen"] != fingerprints(method, of_shard(method, shard))
    ]
