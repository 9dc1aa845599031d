"""Which document a review shows next, and how far it has come."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
import xxhash

from fineduck.stages.teach import judging
from fineduck.stages.teach.estimate import Labelled
from fineduck.stages.teach.learner import Learner

GOAL = 200
# One question in so many comes from a list that all reviewers share, to measure their agreement.
SHARED_EVERY = 8
# Labels have stopped helping once the last RECENT change the verdict of at most SETTLED of the texts.
RECENT, SETTLED = 50, 0.03


@dataclass(frozen=True)
class Question:
    row: int
    is_drawn: bool


@dataclass(frozen=True)
class Progress:
    """`turned` is the share of the documents whose verdict the last `recent` labels changed."""

    rules: float | None = None
    tuned: float | None = None
    turned: float | None = None
    recent: int = RECENT
    is_settled: bool = False


class Questions:
    """Every other question is a random draw, and the rest are chosen where the filter is in doubt.

    A third of the texts is set apart for the draws. Otherwise the choices would use up a small
    corpus's hard texts, and the draws would overstate the accuracy.
    """

    def __init__(self, pool: pl.DataFrame, reviewer: str) -> None:
        self._pool = pool
        self._is_sampled = pool["is_sampled"].to_numpy()
        self._is_set_apart = pool["text_hash"].to_numpy() % 3 == 0
        self._shared, self._own = (
            np.array(
                [xxhash.xxh3_64_intdigest(f"{seed}{each}".encode()) for each in pool["text_hash"]]
            )
            for seed in ("", f"{reviewer}:")
        )

    @cached_property
    def learner(self) -> Learner:
        return Learner(self._pool)

    def ask(
        self, seen: Sequence[int], by_others: Collection[int], labelled: Labelled, count: int = 1
    ) -> list[Question]:
        """Return the next questions for a reviewer who has `seen` these rows."""
        is_unseen = self._is_sampled.copy()
        is_unseen[list(seen)] = False
        is_new = is_unseen.copy()
        is_new[list(by_others)] = False
        doubt = self._doubt(labelled) if count > 1 or len(seen) % 2 else None
        passes, asked = self._pool["removed_by"].is_null().to_numpy(), []
        for turn in range(len(seen), len(seen) + count):
            # A wish is the texts to pick from, their order, and whether that is a random draw.
            drawn = (is_new & self._is_set_apart, self._own, True)
            if turn % SHARED_EVERY == 0:
                wishes = [(is_unseen & self._is_set_apart, self._shared, True), drawn]
            elif turn % 2 == 0:
                wishes = [drawn]
            elif doubt is None:
                # Until there is a filter, the rules' verdict is the best guess at finding both kinds.
                wants_good = (
                    2 * labelled.is_good.sum() < len(labelled.rows) if count == 1 else turn % 4 == 3
                )
                wishes = [(is_new & ~self._is_set_apart & (passes == wants_good), self._own, False)]
            else:
                wishes = [(is_new & ~self._is_set_apart, doubt, False)]
            wishes += [drawn, (is_new, self._own, False), (is_unseen, self._own, False)]
            for is_open, order, is_drawn in wishes:
                if len(rows := np.flatnonzero(is_open)):
                    asked.append(Question(row := int(rows[order[rows].argmin()]), is_drawn))
                    is_new[row] = is_unseen[row] = False
                    break
        return asked

    def _doubt(self, labelled: Labelled) -> np.ndarray | None:
        """Return each text's distance from its threshold. The nearest ones teach most."""
        if not judging.can_learn(labelled, least=3):
            return None
        return abs(self.learner.leaning(self.learner.fit(labelled.rows, labelled.is_good)))

    def progress(self, labelled: Labelled) -> Progress:
        """`labelled` is in the order of the answers."""
        if len(labelled.rows) < RECENT or not judging.can_learn(labelled):
            return Progress()
        now = judging.judged(self.learner, labelled)
        rules, tuned = (
            each.balanced_accuracy.value for each in (now.estimate.before, now.estimate.after)
        )
        earlier = labelled.first(len(labelled.rows) - RECENT)
        is_telling = judging.can_learn(earlier) and judging.has_learned(now.fit, labelled)
        if len(earlier.rows) < RECENT or not is_telling:
            return Progress(rules, tuned)
        fits = now.fit, self.learner.fit(earlier.rows, earlier.is_good)
        kept_now, kept_then = (self.learner.leaning(fit)[self._is_sampled] >= 0 for fit in fits)
        turned = float((kept_now != kept_then).mean())
        return Progress(rules, tuned, turned, is_settled=turned <= SETTLED)
