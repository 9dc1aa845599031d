"""People's labels."""

from collections.abc import Collection, Iterator

from fineduck.base import storage
from fineduck.sources.source import Fingerprint, Source, attach_view, selector
from fineduck.store import labels
from fineduck.store.database import Connection
from fineduck.store.shards import identification
from fineduck.store.workspace import Workspace


class Labels(Source):
    @staticmethod
    def check(workspace: Workspace) -> None:
        labels.read(workspace)

    def attach(self, connection: Connection, languages: Collection[str]) -> None:
        attach_view(connection, "labels", labels.query(self.workspace))

    def fingerprints(self, languages: Collection[str]) -> Iterator[Fingerprint]:
        """A text that was labelled under another identifier or extractor may now be in any language."""
        given = labels.read(self.workspace)
        identifier = identification.version_of(self.workspace) if given else None
        present = identifier, self.workspace.settings.extractor
        of: dict[str | None, list[tuple[object, ...]]] = {}
        for each in given:
            row = (
                each.text_hash,
                each.record,
                each.reviewer,
                each.label,
                each.language,
                each.is_drawn,
            )
            is_settled = (each.identifier, each.extractor) == present
            of.setdefault(each.language if is_settled else None, []).append(row)
        carried = storage.fingerprint(of.get(None))
        for language in languages:
            yield language, selector("labels"), storage.fingerprint(of.get(language), carried)
