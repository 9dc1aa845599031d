"""The Python API, which the command line is a thin layer over."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fineduck.errors import user_errors
from fineduck.workspace import Workspace

if TYPE_CHECKING:
    import polars as pl
    import pyarrow as pa

    from extract.records import DateOrder
    from fineduck.ablate.fertility import Fertility
    from fineduck.ablate.ranking import Ablation
    from fineduck.ask.compare import Comparison
    from fineduck.ask.explain import Document, SkippedRecord
    from fineduck.ask.freeze import Difference
    from fineduck.ask.lineage import Column
    from fineduck.ask.what_if import Prediction
    from fineduck.executor import Executor

PathLike = str | os.PathLike[str]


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
        self._limits, self._ray = (memory_limit, workers, dedup_parts), ray

    def ingest(
        self,
        *inputs: PathLike,
        references: Sequence[PathLike] = (),
        settings: Mapping[str, Any] = {},
        dump: str | None = None,
        max_files: int | None = None,
        use_index: bool = False,
    ) -> None:
        """Read and measure whatever of these inputs is new or changed."""
        from fineduck.ingest.inputs import Request
        from fineduck.ingest.run import ingest

        order: DateOrder | None = settings.get("date_order")
        request = Request(
            _names(inputs),
            _names(references),
            dict(settings.get("columns", {})),
            order,
            dump,
            max_files,
            use_index,
        )
        with self._writing(settings, may_create=True) as (workspace, executor):
            ingest(workspace, request, executor)

    def build(
        self, languages: Sequence[str] = (), *, settings: Mapping[str, Any] = {}
    ) -> list[str]:
        """Decide every document's fate in these languages, or all. Return those that were outdated."""
        with self._writing(settings) as (workspace, executor):
            return _build(workspace, executor, _names(languages))

    def edu_score(self, languages: Sequence[str] = (), *, settings: Mapping[str, Any] = {}) -> int:
        """Give an Edu score to each document that passes all else and has none. Return how many."""
        from fineduck.edu.scoring import prove_settings

        with self._writing(settings) as (workspace, executor):
            prove_settings(workspace)
            _build(workspace, executor, _names(languages))
            return self._score(workspace, executor, _names(languages), only_cut=False)

    def export(
        self,
        languages: Sequence[str] = (),
        *,
        settings: Mapping[str, Any] = {},
        score_missing: bool = False,
    ) -> str:
        """Build what is outdated, write the corpus, and return where it is.

        Documents that an Edu cut has no score for are an error, unless `score_missing` scores them.
        """
        from fineduck.export import run

        with self._writing(settings) as (workspace, executor):
            run.prove_settings(workspace)
            _build(workspace, executor, _names(languages))
            if score_missing:
                self._score(workspace, executor, _names(languages), only_cut=True)
            run.export(workspace, _names(languages), executor.jobs)
            return run.location(workspace)

    def run(
        self,
        *inputs: PathLike,
        references: Sequence[PathLike] = (),
        languages: Sequence[str] = (),
        settings: Mapping[str, Any] = {},
        dump: str | None = None,
        max_files: int | None = None,
        use_index: bool = False,
    ) -> str:
        """Ingest, build, export and report, and return where the corpus is."""
        self.ingest(
            *inputs,
            references=references,
            settings=settings,
            dump=dump,
            max_files=max_files,
            use_index=use_index,
        )
        location = self.export(languages, score_missing=True)
        self.report()
        return location

    def report(self, output: PathLike | None = None) -> Path:
        """Draw the built tables as one HTML file, `report.html` by default, and return its path."""
        from fineduck.report.write import write

        with user_errors():
            return write(self._open().require(), None if output is None else Path(output))

    def freeze(self, file: PathLike | None = None, *, languages: Sequence[str] = ()) -> Path:
        """Write the thresholds, stopwords, weights and test share in force, and return the path.

        The file is the `frozen` setting's by default, or else `frozen.toml` in the workspace.
        """
        from fineduck.ask import freeze

        with user_errors():
            workspace = self._open().require()
            path = freeze.file_of(workspace, None if file is None else Path(file))
            freeze.freeze(workspace, _names(languages), path)
            return path

    def freeze_diff(
        self, file: PathLike | None = None, *, languages: Sequence[str] = ()
    ) -> list["Difference"]:
        """Return where a fresh derivation differs from the frozen file. Nothing is changed."""
        from fineduck.ask import freeze

        with user_errors():
            workspace = self._open().require()
            path = freeze.file_of(workspace, None if file is None else Path(file))
            return freeze.differences(workspace, _names(languages), path)

    def forget(self, *inputs: PathLike) -> int:
        """Drop these inputs' documents, and return how many inputs that was."""
        from fineduck.ingest.run import forget

        with self._writing({}) as (workspace, _):
            return forget(workspace, _names(inputs))

    def arrow(self, query: str, parameters: Sequence[object] = ()) -> "pa.Table":
        """Run a query that reads; each `?` in it takes one of the parameters."""
        from fineduck.query import results

        with user_errors(), results(self._open().require(), query, parameters) as batches:
            return batches.read_all()

    def polars(self, query: str, parameters: Sequence[object] = ()) -> "pl.DataFrame":
        """As `arrow`, into a Polars frame."""
        import polars as pl

        return pl.DataFrame(self.arrow(query, parameters))

    def batches(self, query: str, parameters: Sequence[object] = ()) -> Iterator["pa.RecordBatch"]:
        """As `arrow`, a batch at a time, for results larger than memory."""
        from fineduck.query import results

        with user_errors(), results(self._open().require(), query, parameters) as batches:
            yield from batches

    def explain(self, name: str, *, limit: int = 10) -> list["Document | SkippedRecord"]:
        """Tell the fate of each record with this id, URL, key or FILE:POSITION, earliest first."""
        from fineduck.ask.explain import explain

        with user_errors():
            return explain(self._open().require(), name, limit)

    def what_if(
        self,
        thresholds: Mapping[str, float | str] = {},
        *,
        languages: Sequence[str] = (),
        remove_where: Mapping[str, str] = {},
        examples: int = 3,
        save: bool = False,
    ) -> "Prediction":
        """Predict what these thresholds and new rules would do to these languages, or to all.

        A threshold is a number, "off" or "default". `save` writes the change for the next build.
        """
        from fineduck.ask.what_if import what_if

        with user_errors():
            self._open().require()
            workspace = self._open()
            with workspace.lock() if save else nullcontext():
                prediction = what_if(
                    workspace, _names(languages), thresholds, remove_where, examples
                )
                if save:
                    workspace.save_settings()
            return prediction

    def compare(
        self, good: str, bad: str | None = None, *, languages: Sequence[str] = ()
    ) -> "Comparison":
        """Rank the metrics by how they differ between the documents that meet two SQL conditions.

        Without `bad`, the bad set is every document that is not good.
        """
        from fineduck.ask.compare import compare

        with user_errors():
            return compare(self._open().require(), good, bad, _names(languages))

    def lineage(self, column: str, *, with_conditions: bool = False) -> list["Column"]:
        """Return TABLE.COLUMN and all it is computed from, nearest first. No workspace need exist."""
        from fineduck.ask.lineage import Tracer

        with user_errors():
            return Tracer(self._open(), with_conditions).trace(column)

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
        from fineduck.ablate import design, evaluation, presets, run
        from fineduck.ablate.variants import chosen

        with user_errors():
            opened = self._open().require()
            label = design.one_language(opened, language)
            plan = design.Design(
                name=name or label,
                language=label,
                variants=chosen(opened, label, _names(variants), thresholds, keep_where),
                tasks=evaluation.read_tasks(_names(tasks)),
                baselines=_name(baselines),
                normalization=normalization,
                preset=presets.load(os.fspath(preset)),
                seeds=seeds,
                tokens=tokens,
                subword_tokenizer=_name(subword_tokenizer),
                keep_checkpoints=keep_checkpoints,
                train=train,
            )
            with run.owning(opened, plan.name):
                with self._writing({}) as (workspace, executor):
                    _build(workspace, executor, [label])
                    prepared = run.prepare(workspace, plan)
                return run.finish(opened, plan, prepared)

    def load_scores(
        self,
        *scores: PathLike,
        language: str | None = None,
        name: str | None = None,
        baselines: PathLike | None = None,
    ) -> "Ablation":
        """Rank variants by tables of scores, or by results of lighteval or lm-evaluation-harness."""
        from fineduck.ablate import design, run

        with user_errors():
            workspace = self._open().require()
            label = design.one_language(workspace, language)
            return run.load_scores(
                workspace, name or label, label, _names(scores), _name(baselines)
            )

    def fertility(
        self, *subword_tokenizers: PathLike, languages: Sequence[str] = ()
    ) -> list["Fertility"]:
        """Measure how finely these hub models or tokenizer files cut each language's reference."""
        from fineduck.ablate.fertility import fertility

        with user_errors():
            return fertility(self._open().require(), _names(subword_tokenizers), _names(languages))

    def _score(
        self, workspace: Workspace, executor: "Executor", languages: Sequence[str], only_cut: bool
    ) -> int:
        from fineduck.edu.scoring import score

        if count := score(workspace, languages, executor.jobs, only_cut):
            _build(workspace, executor, languages)
        return count

    def _open(self) -> Workspace:
        return Workspace(self.folder, *self._limits)

    @contextmanager
    def _writing(
        self, changes: Mapping[str, Any], may_create: bool = False
    ) -> Iterator[tuple[Workspace, "Executor"]]:
        from fineduck import cluster
        from fineduck.executor import LocalExecutor
        from fineduck.workers import Workers

        with user_errors():
            if not may_create:
                self._open().require()
            workspace = self._open()
            with workspace.lock(), Workers(workspace.workers) as workers:
                workspace.change(dict(changes))
                if self._ray:
                    with cluster.executor_at(self._ray, workspace) as executor:
                        yield workspace, executor
                else:
                    yield workspace, LocalExecutor(workers)


def _name(value: PathLike | None) -> str | None:
    return None if value is None else os.fspath(value)


def _names(values: Sequence[PathLike]) -> list[str]:
    return [
        os.fspath(value)
        for value in ([values] if isinstance(values, str | os.PathLike) else values)
    ]


def _build(workspace: Workspace, executor: "Executor", languages: Sequence[str]) -> list[str]:
    from fineduck.build.run import build
    from fineduck.ingest.run import bring_up_to_date

    bring_up_to_date(workspace, executor)
    if workspace.settings.decontaminate:
        from fineduck.decontaminate.scanning import scan

        scan(workspace, workspace.workers)
    return build(workspace, languages, executor.jobs)
