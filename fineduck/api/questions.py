"""The half of the Python API that questions a workspace."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from fineduck.api.arguments import Names, PathLike, names_of
from fineduck.base import lists
from fineduck.base.errors import user_errors
from fineduck.store.workspace import Workspace
from fineduck.workflows.pipeline import Pipeline

if TYPE_CHECKING:
    import polars as pl
    import pyarrow as pa

    from fineduck.stages.ablate.fertility import Fertility
    from fineduck.stages.adapt.freeze import Difference
    from fineduck.stages.ask.compare import Comparison
    from fineduck.stages.ask.explanation import Document, SkippedRecord
    from fineduck.stages.ask.known_languages import KnownLanguage
    from fineduck.stages.ask.lineage import Column
    from fineduck.stages.ask.prediction import Prediction


class Asking:
    """The methods of `Corpus` that rebuild no table."""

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

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.folder)!r})"

    def arrow(self, query: str, parameters: Sequence[object] = ()) -> "pa.Table":
        """Run a query that reads; each `?` in it takes one of the parameters."""
        from fineduck.store.queries.query import results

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
        from fineduck.store.queries.query import results

        with (
            self._pipeline.reading(needs_all=False) as workspace,
            results(workspace, query, parameters) as batches,
        ):
            yield from batches

    def explain(self, name: str, *, limit: int = 10) -> list["Document | SkippedRecord"]:
        """Tell the fate of each record with this id, URL, key or FILE:POSITION, earliest first."""
        from fineduck.stages.ask.explain import explain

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
        from fineduck.stages.ask.what_if import what_if
        from fineduck.workflows.trial import tried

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

    def compare(
        self, good: str, bad: str | None = None, *, languages: Sequence[str] = ()
    ) -> "Comparison":
        """Rank the metrics by how they differ between the documents that meet two SQL conditions.

        Without `bad`, the bad set is every document that is not good.
        """
        from fineduck.stages.ask.compare import compare

        with self._pipeline.reading() as workspace:
            return compare(workspace, good, bad, names_of(languages))

    def lineage(self, column: str, *, with_conditions: bool = False) -> list["Column"]:
        """Return TABLE.COLUMN and all it is computed from, nearest first. No workspace need exist."""
        from fineduck.stages.ask.lineage import Tracer

        with user_errors():
            tracer = Tracer(self._pipeline.open(may_create=True), with_conditions)
            return tracer.trace(column)

    def known_languages(self, *languages: Names) -> list["KnownLanguage"]:
        """Describe these languages of the built-in identifier, or all. No workspace need exist."""
        from fineduck.stages.ask.known_languages import known_languages

        with user_errors():
            workspace = self._pipeline.open(may_create=True)
            return lists.Rows(known_languages(workspace, names_of(languages)))

    def report(self, output: PathLike | None = None) -> Path:
        """Draw the built tables as one HTML file, `report.html` by default, and return its path."""
        from fineduck.stages.report.write import write

        with self._pipeline.reading() as workspace:
            return write(workspace, None if output is None else Path(output))

    def freeze(self, file: PathLike | None = None, *, languages: Sequence[str] = ()) -> Path:
        """Write the thresholds, stopwords, weights and test share in force, and return the path.

        The file is the `frozen` setting's by default, or else `frozen.toml` in the workspace.
        """
        from fineduck.stages.adapt import freeze

        with self._pipeline.reading() as workspace:
            path = freeze.file_of(workspace, None if file is None else Path(file))
            freeze.freeze(workspace, names_of(languages), path)
            return path

    def freeze_diff(
        self, file: PathLike | None = None, *, languages: Sequence[str] = ()
    ) -> list["Difference"]:
        """Return where a fresh derivation differs from the frozen file. Nothing is changed."""
        from fineduck.stages.adapt import freeze

        with self._pipeline.reading() as workspace:
            path = freeze.file_of(workspace, None if file is None else Path(file))
            return freeze.differences(workspace, names_of(languages), path)

    def fertility(
        self, *subword_tokenizers: Names, languages: Sequence[str] = ()
    ) -> list["Fertility"]:
        """Measure how finely these hub models or tokenizer files cut each language's reference."""
        from fineduck.stages.ablate.fertility import fertility

        with self._pipeline.reading() as workspace:
            found = fertility(workspace, names_of(subword_tokenizers), names_of(languages))
            return lists.Rows(found)
