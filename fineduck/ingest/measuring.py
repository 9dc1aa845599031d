"""From stored documents to signals, for every shard whose measurement is missing or outdated."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fineduck import languages
from fineduck.ingest import catalog, identification, shard_files
from fineduck.ingest.catalog import Shard
from fineduck.ingest.tokenizer_choice import TokenizerChoice
from fineduck.messages import note, progress, some
from fineduck.workers import Workers
from fineduck.workspace import Workspace
from udfs import tokenizers
from udfs.banding import Banding

# Raise this when a change to `udfs` changes stored signals.
SIGNALS_VERSION = 1
BATCH_BYTES = 3 << 20


@dataclass(frozen=True)
class Measurer:
    """How the settings ask for shards to be measured."""

    workspace: Workspace
    banding: Banding
    tokenizer_of: TokenizerChoice
    editing_languages: frozenset[str]
    method: dict[str, Any]

    @classmethod
    def of(cls, workspace: Workspace) -> "Measurer":
        settings = workspace.settings
        banding = settings.dedup.banding()
        editing = {
            row["recipe"]
            for row in workspace.seeds.rows("recipes")
            if "c4" in row["stages"].split()
        }
        labels = frozenset(
            label
            for label in ["eng_Latn", *settings.languages]
            if settings.recipe_of(label) in editing
        )
        method = {
            "version": SIGNALS_VERSION,
            "identifier": identification.version_of(workspace),
            **asdict(banding),
        }
        return cls(workspace, banding, TokenizerChoice.of(workspace), labels, method)

    def treatment(self, language: str) -> dict[str, Any]:
        tokenizer = self.tokenizer_of(language)
        return {
            "tokenizer": tokenizer,
            "tokenizer_version": tokenizers.installed_version(tokenizer),
            "is_edited": language in self.editing_languages,
        }

    def is_current(self, measurement: dict[str, Any] | None) -> bool:
        if measurement is None:
            return False
        treatments = measurement["languages"]
        for language, treatment in treatments.items():
            self.tokenizer_of.require_installed(language, treatment["tokenizer"])
        return measurement["method"] == self.method and all(
            treatment == self.treatment(language) for language, treatment in treatments.items()
        )

    def outdated(self) -> list[Shard]:
        return [
            shard
            for shard in catalog.live_shards(self.workspace)
            if not self.is_current(shard.measurement(self.workspace))
        ]

    def measure(self, shards: Sequence[Shard], workers: Workers) -> set[str]:
        """Write the shards' signals, and return the languages found in them."""
        # Imported here, since it loads Polars, which most commands do without.
        from fineduck.ingest.measure_batch import Plan, measure_batch

        found: set[str] = set()
        unknown: Counter[str] = Counter()
        model = identification.model_of(self.workspace.settings.lid)
        with progress("Measuring", len(shards)) as report:
            done = 0.0
            for corpus in ("crawl", "reference"):
                plan = Plan(
                    model,
                    self.banding,
                    self.tokenizer_of,
                    self.editing_languages,
                    corpus == "reference",
                )
                jobs = (
                    job for shard in shards if shard.corpus == corpus for job in self._jobs(shard)
                )
                results = []
                work = partial(measure_batch, plan)
                for (shard, documents, share, is_last), parts in workers.map(
                    work, partial(work, is_poison=True), jobs
                ):
                    results += parts
                    report(done := done + share)
                    if is_last:
                        found |= self._write(shard, documents, results)
                        results = []
                        if model == "input" or plan.is_reference:
                            unknown += _unknown_labels(documents, plan.is_reference)
        if unknown:
            note(
                f"Warning: {unknown.total():,} documents count as und, since their label "
                f"names no one known language: {some(map(repr, unknown))}."
            )
        return found

    def _jobs(self, shard: Shard) -> Iterator[tuple[tuple[Shard, pa.Table, float, bool], pa.Table]]:
        documents = pq.ParquetFile(shard.file(self.workspace, "documents")).read()
        work = documents.select(["text", "declared_language"]).append_column(
            "row", pa.arange(0, len(documents))
        )
        if self.workspace.settings.lid == "input":
            # A batch of few languages is measured faster.
            work = work.sort_by("declared_language")
        ends = pc.cumulative_sum(pc.add(pc.binary_length(work["text"]), 100)).to_numpy()
        batches = int(ends[-1] // BATCH_BYTES) + 1 if len(ends) else 1
        cuts = [
            0,
            *ends.searchsorted([ends[-1] * at / batches for at in range(1, batches)]),
            len(work),
        ]
        for number in range(batches):
            batch = work.take(pa.arange(cuts[number], cuts[number + 1]))
            yield (shard, documents, 1 / batches, number == batches - 1), batch

    def _write(
        self, shard: Shard, documents: pa.Table, results: list[tuple[pa.Table, pa.Table]]
    ) -> set[str]:
        signals = shard_files.conformed(
            [signals for signals, _ in results], "signals", extra={"row": pa.int64()}
        )
        # Sorted, so that a build of one language reads few row groups.
        signals = signals.sort_by([("language", "ascending"), ("row", "ascending")])
        for name in ("doc_key", "id", "url", "date", "dump"):
            at = signals.schema.get_field_index(name)
            signals = signals.set_column(at, name, documents[name].take(signals["row"]))
        words = shard_files.conformed([words for _, words in results], "vocabulary")
        words = words.group_by(words.column_names, use_threads=False).aggregate([])

        found = Counter(signals["language"].to_pylist())
        measurement = {
            "method": self.method,
            "documents": found,
            "languages": {label: self.treatment(label) for label in found},
        }
        metadata = {catalog.METADATA_KEY: json.dumps(measurement, sort_keys=True)}
        # Signals go first and come back last, so that they vouch for the vocabulary.
        shard.file(self.workspace, "signals").unlink(missing_ok=True)
        shard_files.write(words.sort_by("language"), shard.file(self.workspace, "words"), 100_000)
        shard_files.write(
            signals.drop_columns("row").replace_schema_metadata(metadata),
            shard.file(self.workspace, "signals"),
        )
        return set(found)


def _unknown_labels(documents: pa.Table, may_be_missing: bool) -> Counter[str]:
    counts = {
        row["values"]: row["counts"]
        for row in documents["declared_language"].value_counts().to_pylist()
    }
    return Counter(
        {
            name or "": count
            for name, count in counts.items()
            if (not languages.label_of(name, "Latn") if name else not may_be_missing)
        }
    )
