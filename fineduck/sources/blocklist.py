"""Users' lists of domains and URLs, as people keep them, compiled into one Parquet file."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import pyarrow as pa

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.config import project
from fineduck.sources.packaged import attach_seed
from fineduck.sources.source import Fingerprint, Source, attach_view, selector
from fineduck.workspace import database
from fineduck.workspace.database import Connection
from fineduck.workspace.folder import Workspace

NO_LIST_NOTE = (
    "No domain blocklist is set, so only a few banned words block URLs. Add one with --blocklist."
)
_UT1_FILES = {"domains", "urls"}


def _files(workspace: Workspace) -> Iterator[Path]:
    for name in workspace.settings.blocklist:
        path = workspace.folder / Path(name).expanduser()
        if not path.exists():
            raise FineduckError(
                f"the blocklist {path} does not exist. Check the path, which in fineduck.toml is "
                "relative to the workspace, or take it out of that file."
            )
        found = [path] if path.is_file() else sorted(filter(_is_blocking, path.rglob("*")))
        if not found:
            raise FineduckError(
                f"the blocklist {name} has no file named domains or urls. Give a UT1 folder, "
                "one of its categories, or a file with an entry per line."
            )
        yield from found


def _is_blocking(path: Path) -> bool:
    """UT1 also ships lists of harmless sites, whose `usage` file says `white`."""
    if path.name.lower() not in _UT1_FILES or not path.is_file():
        return False
    usage = path.with_name("usage")
    return not (
        usage.is_file() and {b"white", b"black"} & set(usage.read_bytes().split()) == {b"white"}
    )


def _list_name(file: Path) -> str:
    return file.parent.name if file.name.lower() in _UT1_FILES else file.name


def version(workspace: Workspace) -> str:
    """By content, since a new version may have the whole crawl read again."""
    lists = [(_list_name(file), storage.checksum(file)) for file in _files(workspace)]
    return storage.fingerprint(lists, workspace.seeds.rows("banned_words"))


def compiled(workspace: Workspace) -> Path | None:
    """Return the file of (host, path, list), made anew if a list has changed."""
    if not workspace.settings.blocklist:
        return None
    path = workspace.state / f"blocklist-{version(workspace)}.parquet"
    if not path.exists():
        import polars as pl

        from fineduck.sources.blocklist_file import read_entries

        entries = pl.concat(
            read_entries(file).with_columns(list=pl.lit(_list_name(file)))
            for file in _files(workspace)
        )
        for old in workspace.state.glob("blocklist-*.parquet"):
            old.unlink()
        with storage.replacing(path) as temporary:
            entries.write_parquet(temporary)
    return path


class Blocklist(Source):
    @staticmethod
    def check(workspace: Workspace) -> None:
        compiled(workspace)

    def attach(self, connection: Connection, languages: Collection[str]) -> None:
        _attach(connection, self.workspace)

    def fingerprints(self, languages: Collection[str]) -> Iterator[Fingerprint]:
        yield None, selector("blocklist"), version(self.workspace)


def _attach(connection: Connection, workspace: Workspace) -> None:
    path = compiled(workspace)
    query = database.files_query([path] if path else [], project.source_types("blocklist"))
    attach_view(connection, "blocklist", query)


def blocked_among(workspace: Workspace, urls: Sequence[str | None]) -> set[int]:
    """Return the places of the URLs that the models would block."""
    with database.connect(workspace) as connection:
        _attach(connection, workspace)
        attach_seed(connection, workspace, "banned_words")
        connection.register(
            "pages",
            pa.table({"doc_key": pa.arange(0, len(urls)), "url": pa.array(urls, pa.string())}),
        )
        query = project.macro("blocked_urls", "pages", "workspace.blocklist", "banned_words")
        return {row[0] for row in connection.execute(query).fetchall()}
