"""People's labels."""

from collections.abc import Collection, Iterator

from fineduck.base import storage
from fineduck.sources.source import Fingerprint, Source, selector
from fineduck.store import labels
from fineduck.store.shards import identification
from fineduck.store.workspace import Workspace


class Labels(Source):
    @staticmethod
    def check(workspace: Workspace) -> None:
        labels.read(workspace)

    def views(self, languages: Collection[str]) -> dict[str, str]:
        return {"labels": labels.query(self.workspace)}

    def fingerprints(self, languages: Collection[str]) -> Iterator[Fingerprint]:
        """A text that was labelled under another identifier or extractor may now be in any language."""
        given = labels.read(self.workspace)
        identifier = identification.version_of(self.workspace) if given else None
        present = identifier, self.workspace.settings.extractor
        rows_of: dict[str | None, list[object]] = {}
        for each in given:
            row = (
                each.text_hash,
                each.record,
                each.reviewer,
                each.label,
                each.language,
                each.is_drawn,
            )
            is_language_certain = (each.identifier, each.extractor) == present
            rows_of.setdefault(each.language if is_language_certain else None, []).append(row)
        uncertain = storage.fingerprint(rows_of.get(None))
        for language in languages:
            yield (
                language,
                selector("labels"),
                storage.fingerprint(rows_of.get(language), uncertain),
            )
