"""Where the word lists' counts are stored. Reading them needs none of the lists' own files."""

from collections.abc import Iterable
from pathlib import Path

from fineduck.store import database
from fineduck.store.shards.catalog import Shard
from fineduck.store.workspace import Workspace


def home(workspace: Workspace) -> Path:
    return workspace.signals / "word_lists"


def folders(workspace: Workspace) -> list[Path]:
    """A writer removes the earlier version's before it makes another."""
    return sorted(home(workspace).glob("*/"))


def types(workspace: Workspace) -> dict[str, str]:
    return dict.fromkeys(sorted(workspace.settings.word_lists), "bigint")


def query(workspace: Workspace, shards: Iterable[Shard]) -> str:
    """A list that has not been counted yet is null."""
    nothing = database.empty_query({"doc_key": "uuid"} | types(workspace))
    names = [f"{shard.name}.parquet" for shard in shards]
    files = [each / name for each in folders(workspace) for name in names if (each / name).exists()]
    if not files:
        return nothing
    return f"{nothing} union all by name {database.files_query(files, {})}"
