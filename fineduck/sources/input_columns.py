"""The inputs' other columns. `Shards` gives the view, and its fingerprints cover the values."""

from collections.abc import Collection, Iterator

from fineduck.base import storage
from fineduck.sources.source import Fingerprint, Source, selector
from fineduck.store.queries import rule_columns
from fineduck.store.shards import input_columns
from fineduck.store.workspace import Workspace


class InputColumns(Source):
    @staticmethod
    def check(workspace: Workspace) -> None:
        rule_columns.require_sound(workspace)

    def fingerprints(self, languages: Collection[str]) -> Iterator[Fingerprint]:
        """Another language's input can widen a column's type, which matters only to a rule."""
        types = input_columns.types(self.workspace) if self.workspace.settings.remove_where else {}
        yield None, selector("input_columns"), storage.fingerprint(types)
