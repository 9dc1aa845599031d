"""The scores that each scorer's present model has given."""

from collections.abc import Collection, Iterator

from fineduck import scorers
from fineduck.sources.source import Fingerprint, Rows, Source, by_language, selector
from fineduck.store.shards import score_files, side_files
from fineduck.store.workspace import Workspace

# Each table, and whether it has only the scores that are given before the models run.
_TABLES = {"scores": False, "early_scores": True}


class Scores(Source):
    @staticmethod
    def check(workspace: Workspace) -> None:
        for scorer in (each for each in scorers.every().values() if each.refines):
            for model in workspace.settings.named_models(scorer):
                scorer.check(model)

    def rows(self, languages: Collection[str]) -> dict[str, Rows]:
        return {
            "rescuers": [
                (language, name)
                for language in languages
                for name, scorer in scorers.registered().items()
                if scorer.rescue_rule and self.workspace.settings.model_of(scorer, language)
            ]
        }

    def views(self, languages: Collection[str]) -> dict[str, str]:
        return {
            table: score_files.query(self.workspace, languages, only_early)
            for table, only_early in _TABLES.items()
        }

    def fingerprints(self, languages: Collection[str]) -> Iterator[Fingerprint]:
        yield from super().fingerprints(languages)
        for table, only_early in _TABLES.items():
            rows: Rows = [
                (language, side_files.content_of(self.workspace.ledger, path))
                for language, path in score_files.batches(self.workspace, languages, only_early)
            ]
            yield from by_language(selector(table), rows, languages)
