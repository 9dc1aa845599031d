"""The scores that each scorer's present model has given."""

from collections.abc import Collection, Iterator

from fineduck import scorers
from fineduck.base import storage
from fineduck.sources.source import Fingerprint, Rows, Source, attach_view, selector
from fineduck.store.database import Connection
from fineduck.store.shards import score_files

# Each table, and whether it has only the scores that can rescue.
_TABLES = {"scores": False, "rescuing_scores": True}


class Scores(Source):
    def attach(self, connection: Connection, languages: Collection[str]) -> None:
        for table, rescuing in _TABLES.items():
            attach_view(connection, table, score_files.query(self.workspace, languages, rescuing))

    def fingerprints(self, languages: Collection[str]) -> Iterator[Fingerprint]:
        for language in languages:
            for table, rescuing in _TABLES.items():
                paths = score_files.files(self.workspace, language, rescuing)
                yield (
                    language,
                    selector(table),
                    storage.fingerprint([each.parts[-4:] for each in paths]),
                )


class Rescuers(Source):
    def rows(self, languages: Collection[str]) -> dict[str, Rows]:
        return {
            "rescuers": [
                (language, name)
                for language in languages
                for name, scorer in scorers.registered().items()
                if scorer.rescue_rule and self.workspace.settings.model_of(scorer, language)
            ]
        }
