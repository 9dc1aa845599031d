"""`fineduck tune`: from labels to a judged filter, and from that to settings."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from scipy.special import expit

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.base.messages import note, some
from fineduck.config.seeds import Seeds
from fineduck.scorers.tuned import SCORER
from fineduck.stages.teach import judging, pool, wrong_language
from fineduck.stages.teach.judging import LEAST_OF_EACH, LEAST_PER_LANGUAGE, Judgement
from fineduck.stages.teach.learner import Learner
from fineduck.stages.teach.results import Flip, TunedLanguage, Tuning
from fineduck.store.labels import Label
from fineduck.store.workspace import Workspace
from fineduck.udfs.masking.addresses import mask_addresses


class Tuner:
    """Learns one filter for the languages that have labels enough. Only `settings` writes anything."""

    def __init__(
        self, workspace: Workspace, chosen: Collection[str], unsaved: Sequence[Label]
    ) -> None:
        self._workspace = workspace
        with pool.connect(workspace, chosen, unsaved) as connection:
            counts = connection.execute(pool.SQL["counts"]).fetchall()
            self._agreement = pool.agreement(connection)
        self._counts = {language: labels for language, labels, _ in counts}
        self._kept = sum(kept for _, _, kept in counts)
        self._tuned_before = [each for each in chosen if workspace.settings.of(each).tuned_model]
        if not self._counts:
            raise FineduckError(
                f"no document in {some(chosen)} has a label. Give some with `fineduck review`, "
                "or name a file with --labels."
            )
        if sum(self._counts.values()) > pool.MOST_LABELS:
            note(
                f"Learning from {pool.MOST_LABELS:,} of the labels. Each still decides its own document."
            )
        taught = [each for each, count in self._counts.items() if count >= LEAST_PER_LANGUAGE]
        with pool.connect(workspace, taught or list(self._counts)[:1], unsaved) as connection:
            self._pool = pool.read(connection, max(len(taught), 1))
        self._labelled = judging.labelled_in(self._pool.with_row_index("row"))
        self._learned: tuple[Learner, Judgement] | None = None
        if taught and judging.can_learn(self._labelled):
            learner = Learner(self._pool)
            self._learned = learner, judging.judged(learner, self._labelled)

    def result(self, examples: int) -> Tuning:
        found = Tuning(
            good_labels=self._kept,
            junk_labels=sum(self._counts.values()) - self._kept,
            chosen_labels=int(self._labelled.is_chosen.sum()),
            languages=[self._language(*each) for each in self._counts.items()],
            tuned_before=self._tuned_before,
            agreement=self._agreement,
            lessons=list(wrong_language.tried(self._workspace, self._pool)),
            obstacle=f"it takes {LEAST_OF_EACH} kept and {LEAST_OF_EACH} dropped texts at the very least, "
            f"and {LEAST_PER_LANGUAGE} labels in a language",
        )
        if not self._learned:
            return found
        _, judgement = self._learned
        flips = self._flips(judgement, examples)
        return replace(
            found, **vars(judgement.estimate), obstacle=judgement.obstacle, examples=flips
        )

    def _language(self, language: str, labels: int) -> TunedLanguage:
        if labels < LEAST_PER_LANGUAGE or not self._learned:
            return TunedLanguage(language, labels, None, None, "too few labels")
        learner, judgement = self._learned
        own = (learner.language == language) & self._pool["is_sampled"].to_numpy()
        if not own.any():
            return TunedLanguage(language, labels, None, None, "all its documents are blocked")
        before, after = (
            float(kept[own].mean()) for kept in (learner.passes, judgement.leaning >= 0)
        )
        return TunedLanguage(language, labels, before, after, judgement.obstacles.get(language))

    def _flips(self, judgement: Judgement, most: int) -> tuple[Flip, ...]:
        """Return the first by key, which are a random sample and not the clearest cases."""
        rows = self._pool.with_columns(
            keeps=judgement.leaning >= 0, score=expit(judgement.fit.odds)
        )
        flipped = rows.filter(
            pl.col("label").is_null(), pl.col("keeps") != pl.col("removed_by").is_null()
        )
        return tuple(
            Flip(
                "rescued" if keeps else "removed",
                **{name: row[name] for name in ("id", "url", "language")},
                rule=row["removed_by"],
                score=round(row["score"], 4),
                excerpt=mask_addresses(row["text"][:600])[:300],
            )
            for keeps in (True, False)
            for row in flipped.filter(keeps=keeps).head(most).iter_rows(named=True)
        )

    def settings(self, result: Tuning) -> dict[str, Any]:
        """Write the filters and lessons that passed their tests, and return the settings that apply them."""
        changes: dict[str, Any] = {}
        if result.is_better:
            own = changes["languages"] = {}
            for each in result.languages:
                if not each.obstacle or each.language in self._tuned_before:
                    found = self._filter(None if each.obstacle else each.language)
                    own |= self._workspace.for_languages([each.language], found)["languages"]
        for lesson in (each for each in result.lessons if each.filed_as):
            taught = wrong_language.settings(self._workspace, self._pool, lesson)
            changes.setdefault("learn_language", {}).update(taught)
        return changes

    def _filter(self, language: str | None) -> dict[str, Any]:
        """Write a language's filter and return its settings. Without a language, return those that remove one."""
        assert self._learned
        (learner, judgement), seeds = self._learned, self._workspace.seeds
        rules = SCORER.filter_rule, SCORER.rescue_rule
        if not language:
            return {str(SCORER.setting): None, "thresholds": dict.fromkeys(rules)}
        if set(rules) - {row["rule"] for row in seeds.rows("rules")}:
            raise FineduckError(
                f"{seeds.path('rules')} lacks the tuned filter's rules. Copy the rows whose "
                f"rule_group is {SCORER.name} from {Seeds().path('rules')}."
            )
        content = learner.filter(judgement.fit, language).to_bytes()
        # Named by its content, so the earlier filter stays in use until the settings are saved.
        path = f"tuned/{language}-{storage.fingerprint(content.hex())[:8]}.safetensors"
        with storage.replacing(self._workspace.folder / path) as temporary:
            temporary.write_bytes(content)
        limits = expit(judgement.fit.margin * np.array([-1, 1])).round(3).tolist()
        return {str(SCORER.setting): path, "thresholds": dict(zip(rules, limits, strict=True))}
