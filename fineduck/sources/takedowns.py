"""The takedown list, and the texts that overlap its pages."""

from collections.abc import Collection

from fineduck.base import code, storage
from fineduck.sources.source import Rows, SideFileSource
from fineduck.store import takedowns
from fineduck.store.shards import side_files
from fineduck.store.workspace import Workspace


class Takedowns(SideFileSource):
    table, files = "takedown_overlaps", side_files.TAKEDOWN_OVERLAPS

    @staticmethod
    def version(workspace: Workspace) -> str | None:
        texts = {each.name: each.texts for each in takedowns.read(workspace) if each.texts}
        return storage.fingerprint(texts, code.everything()) if texts else None

    def rows(self, languages: Collection[str]) -> dict[str, Rows]:
        return {"takedowns": takedowns.rows(takedowns.read(self.workspace))}
