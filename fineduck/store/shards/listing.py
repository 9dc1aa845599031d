"""The workspace's shards as dbt sources."""

import copy
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import Any, Self

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.config.languages import choose
from fineduck.dbt import project
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.shards import catalog, input_columns, side_files, word_views
from fineduck.store.shards.catalog import Corpus, Shard
from fineduck.store.workspace import Workspace

SOURCES: dict[str, tuple[Corpus, str]] = {
    "documents": ("crawl", "documents"),
    "skipped_records": ("crawl", "skipped"),
    "signals": ("crawl", "signals"),
    "document_words": ("crawl", "signals"),
    "vocabulary": ("crawl", "signals"),
    "reference_signals": ("reference", "signals"),
    "reference_document_words": ("reference", "signals"),
    "reference_vocabulary": ("reference", "signals"),
}


class Shards:
    """The measured shards at one moment."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        listing = catalog.listing(workspace)
        found = {shard: shard.measurement(workspace) for shard in listing.shards}
        self.input_columns = input_columns.of(listing.entries.values())
        self.measured = {shard: measurement for shard, measurement in found.items() if measurement}
        self.is_complete = len(self.measured) == len(found)

    def treatments(self, corpus: Corpus | None = None) -> dict[str, dict[str, Any]]:
        """Return each language with the tokenizer that it was measured with."""
        return {
            language: treatment
            for shard, measurement in self.measured.items()
            for language, treatment in measurement["languages"].items()
            if corpus in {None, shard.corpus}
        }

    def languages(self, corpus: Corpus | None = None) -> list[str]:
        return sorted(self.treatments(corpus))

    def crawled(self, names: Collection[str]) -> list[str]:
        """Return the languages named, or all of the crawl's, and refuse a workspace that has none."""
        if labels := choose(names, self.languages("crawl")):
            return labels
        raise FineduckError("the workspace has no documents. Run `fineduck ingest INPUT`.")

    def holding(self, languages: Collection[str] | None, corpus: Corpus = "crawl") -> list[Shard]:
        return [
            shard
            for shard, measurement in self.measured.items()
            if shard.corpus == corpus
            and (languages is None or not measurement["languages"].keys().isdisjoint(languages))
        ]

    def sizes(self, languages: Collection[str]) -> dict[str, int]:
        """Return how many crawled documents each of these languages has."""
        counts: Counter[str] = Counter()
        for shard in self.holding(languages):
            counts.update(self.measured[shard]["documents"])
        return {language: counts[language] for language in languages}

    def partitions(self, languages: Collection[str], most: int) -> list[list[Shard]]:
        """Return the shards that hold these languages, in at most `most` partitions."""
        holding = self.holding(languages)
        return [holding[start::most] for start in range(min(most, len(holding)))]

    def only(self, shards: Iterable[Shard]) -> Self:
        narrowed = copy.copy(self)
        narrowed.measured = {shard: self.measured[shard] for shard in shards}
        return narrowed

    def attach(self, connection: Connection, languages: Collection[str] | None = None) -> None:
        database.create_views(connection, self.views(languages))

    def views(self, languages: Collection[str] | None = None) -> dict[str, str]:
        """References stay whole: a language's wordlist depends on all others of its script."""
        # While new code is measuring them again, the shards' columns may differ.
        are_alike = len({str(each["method"]) for each in self.measured.values()}) < 2
        found = {}
        for name, (corpus, part) in SOURCES.items():
            types = project.source_types(name)
            only = languages if corpus == "crawl" else None
            files = [shard.file(self.workspace, part) for shard in self.holding(only, corpus)]
            narrowed = only if "language" in types else None
            query = database.files_query(files, types, narrowed, are_alike)
            if files and part == "signals":
                query = word_views.query(name.removeprefix("reference_"), query)
            found[f"workspace.{name}"] = query
        return found | {
            "workspace.input_columns": input_columns.query(
                self.input_columns, found["workspace.documents"]
            ),
            **side_files.views(self.workspace, self.holding(languages)),
        }

    def fingerprints(self) -> Iterator[tuple[str, str, str]]:
        """Yield (language, source, fingerprint of the part of it that the language reads)."""
        crawl: dict[str, list[object]] = {}
        references: dict[str, list[object]] = {}
        for shard, measurement in self.measured.items():
            method = storage.fingerprint(measurement["method"])
            for language, treatment in measurement["languages"].items():
                readers = (
                    crawl.setdefault(language, [])
                    if shard.corpus == "crawl"
                    else references.setdefault(language[4:], [])
                )
                cuts = measurement.get("cuts", {}).get(language)
                readers.append((shard.name, language, method, treatment, cuts))
        by_script = {script: storage.fingerprint(parts) for script, parts in references.items()}
        for language in self.languages():
            own = storage.fingerprint(crawl.get(language))
            for name in ("signals", "document_words"):
                yield language, name, own
                yield language, f"reference_{name}", by_script.get(language[4:], "")
