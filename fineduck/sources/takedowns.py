"""The takedown list, and the texts that overlap its pages."""

from collections.abc import Collection, Iterator
from pathlib import Path

from fineduck.dbt import project
from fineduck.sources.source import Fingerprint, Rows, Source, attach_view, selector
from fineduck.store import database, takedowns
from fineduck.store.database import Connection


class Takedowns(Source):
    def rows(self, languages: Collection[str]) -> dict[str, Rows]:
        return {"takedowns": takedowns.rows(takedowns.read(self.workspace))}

    def _version(self) -> str:
        return takedowns.overlaps_version(takedowns.read(self.workspace)) or "none"

    def attach(self, connection: Connection, languages: Collection[str]) -> None:
        super().attach(connection, languages)
        folder = takedowns.overlaps_home(self.workspace) / self._version()
        paths = [folder / f"{shard.name}.parquet" for shard in self.shards.holding(languages)]
        types = project.source_types("takedown_overlaps")
        query = database.files_query(list(filter(Path.exists, paths)), types)
        attach_view(connection, "takedown_overlaps", query)

    def fingerprints(self, languages: Collection[str]) -> Iterator[Fingerprint]:
        yield from super().fingerprints(languages)
        yield None, selector("takedown_overlaps"), self._version()
