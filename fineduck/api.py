"""The Python API, a thin face on the pipeline. Its questions are in `asking.py`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fineduck import teaching
from fineduck.arguments import Names, PathLike, name_of, names_of, request_of
from fineduck.asking import Asking
from fineduck.printing import lists

if TYPE_CHECKING:
    from fineduck.ablate.ranking import Ablation
    from fineduck.teach.results import Tuning
    from fineduck.workspace.audit import Fault


class Corpus(Asking):
    """A workspace and what can be done with it. Every method raises FineduckError on bad input.

    `settings` arguments take what `fineduck.toml` holds, as nested mappings, and are remembered
    there; None takes a setting out.
    """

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
        if repair:
            return lists.RepairedFaults(self._pipeline.repair())
        return lists.Faults(self._pipeline.check())

    def forget(self, *inputs: Names) -> int:
        """Drop these inputs' documents, and return how many inputs that was."""
        from fineduck.ingest.run import forget

        with self._pipeline.writing({}) as (workspace, _):
            return forget(workspace, names_of(inputs))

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
