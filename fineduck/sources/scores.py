"""The scores that each scorer's present model has given."""

from collections.abc import Collection, Iterator

from fineduck.base import storage
from fineduck.sources.source import Fingerprint, Source, attach_view, selector
from fineduck.workspace import score_files
from fineduck.workspace.database import Connection


class Scores(Source):
    def attach(self, connection: Connection, languages: Collection[str]) -> None:
        attach_view(connection, "scores", score_files.query(self.workspace, languages))

    def fingerprints(self, languages: Collection[str]) -> Iterator[Fingerprint]:
        for language in languages:
            batches = [path.parts[-4:] for path in score_files.files(self.workspace, language)]
            yield language, selector("scores"), storage.fingerprint(batches)
