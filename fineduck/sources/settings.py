"""The settings as the tables that the models read."""

from collections.abc import Collection, Iterator

from fineduck import scorers
from fineduck.config import checks, improvements
from fineduck.config.seeds import ADULT_RULE
from fineduck.sources import frozen, published
from fineduck.sources.source import Fingerprint, Rows, Source, by_language, selector
from fineduck.store import own_models
from fineduck.store.queries import recipes

# The dbt selector of what a changed score threshold outdates: `thresholds` alone, and, with the `+`
# that a build appends, `int_documents_cut` and everything downstream of it.
SCORE_CUT = "file:thresholds.sql int_documents_cut"


class Choices(Source):
    def rows(self, languages: Collection[str]) -> dict[str, Rows]:
        settings = self.workspace.settings
        treatments, crawled = self.shards.treatments(), set(self.shards.languages("crawl"))
        return {
            **recipes.source_rows(self.workspace, languages),
            "languages": [
                (label, treatments[label]["tokenizer"], label in crawled) for label in languages
            ],
            "methods": list(settings.methods.model_dump().items()),
            "user_rules": [
                (name, condition, own_models.read_by(condition))
                for name, condition in settings.remove_where.items()
            ],
            "weight_settings": [
                (settings.rehydration.max_weight, settings.rehydration.min_documents)
            ],
        }


class UnknownLanguages(Source):
    """The share of `und` in the whole crawl. A model sees only the languages being built."""

    def rows(self, languages: Collection[str]) -> dict[str, Rows]:
        unknown = [label for label in languages if label[:3] == "und"]
        if not unknown or self.workspace.settings.lid == "input":
            return {"unknown_languages": []}
        sizes = self.shards.sizes(self.shards.languages("crawl"))
        total = sum(size for label, size in sizes.items() if label[:3] == "und")
        # Rounded down to 5%, since an exact share would outdate `und` whenever any language grows.
        percent = 20 * total // max(sum(sizes.values()), 1) * 5
        return {"unknown_languages": [(label, sizes.get(label, 0), percent) for label in unknown]}


class GivenValues(Source):
    """The thresholds and stopwords that are not derived: overridden, published or frozen."""

    def rows(self, languages: Collection[str]) -> dict[str, Rows]:
        thresholds: Rows = []
        stopwords: Rows = []
        for origin, label, values, words in self._given(languages):
            thresholds += [(label, rule, value, origin) for rule, value in values.items()]
            stopwords += [(label, word, origin) for word in words]
        # Two sources, so that a changed quality threshold does not rebuild the early clusters.
        early = {"language_score", ADULT_RULE}
        return {
            "given_score_thresholds": [row for row in thresholds if row[1] in early],
            "given_thresholds": [row for row in thresholds if row[1] not in early],
            "given_stopwords": stopwords,
        }

    def _given(
        self, languages: Collection[str]
    ) -> Iterator[tuple[str, str, dict[str, float | None], list[str]]]:
        settings = self.workspace.settings
        switches = improvements.known(self.workspace.seeds, settings)
        for label in languages:
            given = settings.thresholds_of(label).items()
            values = {rule: value for rule, value in given if rule not in switches}
            yield "override", label, values, settings.of(label).stopwords or []
        if settings.published:
            root = published.folder(settings.published.location)
            for label, values, words in published.configs(root, languages):
                if settings.lid != "glotlid":
                    values.pop("language_score", None)
                yield "published", label, values, words
        frozen_values = frozen.applied(self.workspace)
        for label in filter(frozen_values.__contains__, languages):
            values = dict(sorted(frozen_values[label].thresholds.items()))
            yield "frozen", label, values, frozen_values[label].stopwords

    def fingerprints(self, languages: Collection[str]) -> Iterator[Fingerprint]:
        rescues = {scorer.rescue_rule for scorer in scorers.registered().values()}
        cuts = checks.score_rules(self.workspace.seeds).keys() - rescues
        tables = self.rows(languages)
        given = tables["given_thresholds"]
        tables["given_thresholds"] = [row for row in given if row[1] not in cuts]
        yield from by_language(SCORE_CUT, [row for row in given if row[1] in cuts], languages)
        for name, rows in tables.items():
            yield from by_language(selector(name), rows, languages)
