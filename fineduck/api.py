"""The Python API, a thin face on the pipeline and the questions."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fineduck import teaching
from fineduck.arguments import Names, PathLike, name_of, names_of, request_of
from fineduck.base.errors import user_errors
from fineduck.pipeline import Pipeline
from fineduck.workspace.folder import Workspace

if TYPE_CHECKING:
    import polars as pl
    import pyarrow as pa

    from fineduck.ablate.fertility import Fertility
    from fineduck.ablate.ranking import Ablation
    from fineduck.adapt.freeze import Difference
    from fineduck.ask.compare import Comparison
    from fineduck.ask.explain import Document, SkippedRecord
    from fineduck.ask.known_languages import KnownLanguage
    from fineduck.ask.lineage import Column
    from fineduck.ask.what_if import Prediction
    from fineduck.teach.results import Tuning
    from fineduck.workspace.audit import Fault


class Corpus:
    """A workspace and what can be done with it. Every method raises FineduckError on bad input.

    `settings` arguments take what `fineduck.toml` holds, as nested mappings, and are remembered
    there; None takes a setting out.
    """

    def __init__(
        self,
        workspace: PathLike | None = None,
        *,
        workers: int | None = None,
        memory_limit: str | None = None,
        ray: str | None = None,
        dedup_parts: int | None = None,
    ) -> None:
        self.folder = Workspace(workspace).folder
        self._pipeline = Pipeline(self.folder, memory_limit, workers, dedup_parts, ray)

    def ingest(
        self,
        *inputs: Names,
        references: Sequence[PathLike] = (),
        settings: Mapping[str, Any] = {},
        dump: str | None = None,
        max_files: int | None = None,
        use_index: bool = False,
        encoding: str | None = None,
        split_text: str | None = None,
        quotes: str | None = None,
    ) -> None:
        """Read and measure whatever of these inputs is new or changed."""
        how = (dump, max_files, use_index, encoding, split_text, quotes)
        request = request_of(inputs, references, settings, *how)
        self._pipeline.ingest(request, settings)

    def build(
        self, languages: Sequence[str] = (), *, settings: Mapping[str, Any] = {}
    ) -> list[str]:
        """Decide every document's fate in these languages, or all. Return those that were outdated."""
        return self._pipeline.build(names_of(languages), settings)

    def edu_score(self, languages: Sequence[str] = (), *, settings: Mapping[str, Any] = {}) -> int:
        """Give an Edu score to each document that passes all else and has none. Return how many."""
        return self._pipeline.score("edu", names_of(languages), settings)

    def export(
        self,
        languages: Sequence[str] = (),
        *,
        settings: Mapping[str, Any] = {},
        score_missing: bool = False,
        take_over: bool = False,
    ) -> str:
        """Build what is outdated, write the corpus, and return where it is.

        Documents that a cut has no score for are an error, unless `score_missing` scores them.
        A report in the workspace is drawn again. Another workspace's export is refused, unless
        `take_over` replaces it.
        """
        return self._pipeline.export(
            names_of(languages), settings, score_missing, take_over=take_over
        )

    def run(
        self,
        *inputs: Names,
        references: Sequence[PathLike] = (),
        languages: Sequence[str] = (),
        settings: Mapping[str, Any] = {},
        dump: str | None = None,
        max_files: int | None = None,
        use_index: bool = False,
        encoding: str | None = None,
        split_text: str | None = None,
        quotes: str | None = None,
        take_over: bool = False,
    ) -> str:
        """Ingest, build, export and report, and return where the corpus is."""
        how = (dump, max_files, use_index, encoding, split_text, quotes)
        request = request_of(inputs, references, settings, *how)
        return self._pipeline.run(request, names_of(languages), settings, take_over)

    def check(self, *, repair: bool = False) -> list["Fault"]:
        """Verify every file of the workspace and its export, and return the faults found.

        `repair` mends them, or raises an error that says what is needed.
        """
        return self._pipeline.repair() if repair else self._pipeline.check()

    def report(self, output: PathLike | None = None) -> Path:
        """Draw the built tables as one HTML file, `report.html` by default, and return its path."""
        from fineduck.report.write import write

        with self._pipeline.reading() as workspace:
            return write(workspace, None if output is None else Path(output))

    def freeze(self, file: PathLike | None = None, *, languages: Sequence[str] = ()) -> Path:
        """Write the thresholds, stopwords, weights and test share in force, and return the path.

        The file is the `frozen` setting's by default, or else `frozen.toml` in the workspace.
        """
        from fineduck.adapt import freeze

        with self._pipeline.reading() as workspace:
            path = freeze.file_of(workspace, None if file is None else Path(file))
            freeze.freeze(workspace, names_of(languages), path)
            return path

    def freeze_diff(
        self, file: PathLike | None = None, *, languages: Sequence[str] = ()
    ) -> list["Difference"]:
        """Return where a fresh derivation differs from the frozen file. Nothing is changed."""
        from fineduck.adapt import freeze

        with self._pipeline.reading() as workspace:
            path = freeze.file_of(workspace, None if file is None else Path(file))
            return freeze.differences(workspace, names_of(languages), path)

    def known_languages(self, *languages: Names) -> list["KnownLanguage"]:
        """Describe these languages of the built-in identifier, or all. No workspace need exist."""
        from fineduck.ask.known_languages import known_languages

        with user_errors():
            return known_languages(self._pipeline.open(may_create=True), names_of(languages))

    def forget(self, *inputs: Names) -> int:
        """Drop these inputs' documents, and return how many inputs that was."""
        from fineduck.ingest.run import forget

        with self._pipeline.writing({}) as (workspace, _):
            return forget(workspace, names_of(inputs))

    def arrow(self, query: str, parameters: Sequence[object] = ()) -> "pa.Table":
        """Run a query that reads; each `?` in it takes one of the parameters."""
        from fineduck.workspace.query import results

        with (
            self._pipeline.reading(needs_all=False) as workspace,
            results(workspace, query, parameters) as batches,
        ):
            return batches.read_all()

    def polars(self, query: str, parameters: Sequence[object] = ()) -> "pl.DataFrame":
        """As `arrow`, into a Polars frame."""
        import polars as pl

        return pl.DataFrame(self.arrow(query, parameters))

    def batches(self, query: str, parameters: Sequence[object] = ()) -> Iterator["pa.RecordBatch"]:
        """As `arrow`, a batch at a time, for results larger than memory."""
        from fineduck.workspace.query import results

        with (
            self._pipeline.reading(needs_all=False) as workspace,
            results(workspace, query, parameters) as batches,
        ):
            yield from batches

    def explain(self, name: str, *, limit: int = 10) -> list["Document | SkippedRecord"]:
        """Tell the fate of each record with this id, URL, key or FILE:POSITION, earliest first."""
        from fineduck.ask.explain import explain

        with self._pipeline.reading() as workspace:
            return explain(workspace, name, limit)

    def what_if(
        self,
        thresholds: Mapping[str, float | str] = {},
        *,
        languages: Sequence[str] = (),
        remove_where: Mapping[str, str] = {},
        examples: int = 3,
        save: bool = False,
        recipe: str | None = None,
    ) -> "Prediction":
        """Predict what these thresholds, new rules or recipe would do to these languages, or to all.

        A threshold is a number, "off" or "default". `save` writes the change for the next build.
        """
        from fineduck.ask.what_if import what_if
        from fineduck.trial import tried

        with self._pipeline.reading() as workspace:
            with workspace.lock() if save else nullcontext():
                prediction = what_if(
                    workspace,
                    names_of(languages),
                    thresholds,
                    remove_where,
                    examples,
                    recipe,
                    tried,
                )
                if save:
                    workspace.save_settings()
            return prediction

    def review_page(
        self,
        output: PathLike,
        *,
        languages: Sequence[str] = (),
        reviewer: str | None = None,
        documents: int = teaching.OFFLINE_DOCUMENTS,
    ) -> Path:
        """Write an offline page on which a reviewer labels documents, and return its path."""
        chosen = names_of(languages)
        return teaching.write_page(self._pipeline, Path(output), chosen, reviewer, documents)

    def import_labels(self, *labels: Names, reviewer: str | None = None) -> int:
        """Store the labels in these files, and return how many there are."""
        return teaching.import_labels(self._pipeline, names_of(labels), reviewer)

    def tune(
        self,
        labels: Names = (),
        *,
        languages: Sequence[str] = (),
        reviewer: str | None = None,
        examples: int = 3,
        save: bool = False,
    ) -> "Tuning":
        """Learn a filter from the stored labels and those in these files, and compare it with the recipe.

        `save` has the next build apply it, and stores the files' labels, if it proves the better.
        """
        files = names_of(labels or ())
        return teaching.tune(self._pipeline, names_of(languages), files, reviewer, examples, save)

    def compare(
        self, good: str, bad: str | None = None, *, languages: Sequence[str] = ()
    ) -> "Comparison":
        """Rank the metrics by how they differ between the documents that meet two SQL conditions.

        Without `bad`, the bad set is every document that is not good.
        """
        from fineduck.ask.compare import compare

        with self._pipeline.reading() as workspace:
            return compare(workspace, good, bad, names_of(languages))

    def lineage(self, column: str, *, with_conditions: bool = False) -> list["Column"]:
        """Return TABLE.COLUMN and all it is computed from, nearest first. No workspace need exist."""
        from fineduck.ask.lineage import Tracer

        with user_errors():
            return Tracer(self._pipeline.open(may_create=True), with_conditions).trace(column)

    def ablate(
        self,
        language: str | None = None,
        *,
        name: str | None = None,
        variants: Sequence[str] = (),
        thresholds: Mapping[str, Mapping[str, float | str]] = {},
        keep_where: Mapping[str, str] = {},
        tasks: Sequence[PathLike] = (),
        baselines: PathLike | None = None,
        normalization: str = "tokens",
        preset: PathLike = "tiny",
        seeds: int = 3,
        tokens: int | None = None,
        subword_tokenizer: PathLike | None = None,
        keep_checkpoints: bool = False,
        train: bool = True,
    ) -> "Ablation":
        """Train a model per variant and seed on equal tokens, and rank the variants.

        `thresholds` and `keep_where` define variants of your own, by their names.
        """
        from fineduck.ablate import design, evaluation, presets
        from fineduck.ablate.variants import chosen

        with self._pipeline.reading() as opened:
            label = design.one_language(opened, language)
            plan = design.Design(
                name=name or label,
                language=label,
                variants=chosen(opened, label, names_of(variants), thresholds, keep_where),
                tasks=evaluation.read_tasks(names_of(tasks)),
                baselines=name_of(baselines),
                normalization=normalization,
                preset=presets.load(os.fspath(preset)),
                seeds=seeds,
                tokens=tokens,
                subword_tokenizer=name_of(subword_tokenizer),
                keep_checkpoints=keep_checkpoints,
                train=train,
            )
            return self._pipeline.ablate(opened, plan)

    def load_scores(
        self,
        *scores: Names,
        language: str | None = None,
        name: str | None = None,
        baselines: PathLike | None = None,
    ) -> "Ablation":
        """Rank variants by tables of scores, or by results of lighteval or lm-evaluation-harness."""
        from fineduck.ablate import design, run

        with self._pipeline.reading(needs_all=False) as workspace:
            label = design.one_language(workspace, language)
            return run.load_scores(
                workspace, name or label, label, names_of(scores), name_of(baselines)
            )

    def fertility(
        self, *subword_tokenizers: Names, languages: Sequence[str] = ()
    ) -> list["Fertility"]:
        """Measure how finely these hub models or tokenizer files cut each language's reference."""
        from fineduck.ablate.fertility import fertility

        with self._pipeline.reading() as workspace:
            return fertility(workspace, names_of(subword_tokenizers), names_of(languages))
