"""`fineduck tune` on people's labels, which stand in for a reviewer.

The learner was designed on one half of each set, by a hash of the id. Labels come from all of it, and
figures are given for the other half too.
"""

import shutil
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import mean

import numpy as np
import polars as pl

from benchmarks import recipe
from fineduck import Corpus
from fineduck.stages.teach import judging, pool
from fineduck.stages.teach.estimate import Labelled
from fineduck.stages.teach.learner import Learner
from fineduck.stages.teach.questions import Questions
from fineduck.store.workspace import Workspace
from fineduck.workflows import teach
from fineduck.workflows.pipeline import Pipeline

SEEDS, TRIALS, LABELS = 5, 50, 200


class JudgedSet:
    """A set that is built under the papers' recipe. `truth` has its documents, `good` and `kept`."""

    def __init__(self, scratch: Path, title: str) -> None:
        name, good = recipe.SEVEN_JUDGED[title]
        (own := scratch / Path(name).name).mkdir()
        self.truth = recipe.judged(own, name, "fineweb2", "input", good)
        (self.folder,) = own.glob("*/workspace")
        self.labels = min(LABELS, len(self.truth) // 2)

    def tuned(
        self, seed: int, count: int, wrong: float = 0, reviewed: bool = False
    ) -> dict[str, float]:
        """Label, tune, save and build a copy, and score the verdicts of documents without a label."""
        folder = self.folder.with_name("tuned")
        shutil.rmtree(folder, ignore_errors=True)
        corpus = Corpus(shutil.copytree(self.folder, folder))
        if reviewed:
            files, labelled = [], self._review(folder, seed, count)
        else:
            rows = self.truth.sample(count, seed=seed, shuffle=True)
            keep = pl.col("good") ^ (pl.int_range(count) < wrong * count)
            rows.select("id", keep=keep).write_csv(folder / "labels.csv")
            files, labelled = [folder / "labels.csv"], rows["id"].to_list()
        started = time.monotonic()
        found = corpus.tune(files, save=True)
        seconds = time.monotonic() - started
        corpus.build()
        verdicts = corpus.polars(
            "select verdicts.id, kept as tuned, text_hash from verdicts join stg_documents using (doc_key)"
        )
        rest = self.truth.join(verdicts, on="id", how="left").filter(~pl.col("id").is_in(labelled))
        if reviewed:
            # The review has taken the hard documents out of the rest, but for those set apart for its draw.
            rest = rest.filter(pl.col("text_hash") % 3 == 0)
        rest = rest.with_columns(pl.col("tuned").fill_null(False))
        held_out = recipe.in_half(rest, "id", recipe.HELD_OUT)
        return {
            "the rules": accuracy(rest, "kept"),
            "tuned": accuracy(rest, "tuned"),
            "held-out half: the rules": accuracy(held_out, "kept"),
            "held-out half: tuned": accuracy(held_out, "tuned"),
            "saved": found.is_saved,
            "seconds": seconds,
        }

    def _review(self, folder: Path, seed: int, count: int) -> list[str]:
        review = teach.review(Pipeline(folder), [], f"seed {seed}")
        ids = dict(review.pool.select("text_hash", "id").rows())
        good, labelled = dict(self.truth.select("id", "good").rows()), []
        for _ in range(count):
            key = review.state()["document"]["key"]
            labelled.append(ids[int(key[1:], 16)])
            review.answer(key, "keep" if good[labelled[-1]] else "drop")
        return labelled

    def coverage(self, trials: int) -> dict[str, dict[str, float]]:
        """How often each range holds the figure of the whole set, for each way to pick documents."""
        with pool.connect(Workspace(self.folder), None) as connection:
            rows = pool.read(connection).join(self.truth.select("id", "good"), on="id")
        learner, good, found = Learner(rows), rows["good"].to_numpy(), {}
        for way, pick in WAYS.items():
            held = []
            for seed in range(trials):
                labelled = pick(rows, learner, self.labels, np.random.default_rng(seed))
                if judging.can_learn(labelled):
                    held.append(_held(learner, good, labelled))
            found[way] = {name: mean(each[name] for each in held) for name in held[0]}
        return found


def accuracy(frame: pl.DataFrame, kept: str) -> float:
    return mean(frame.group_by("good").agg(right=(pl.col(kept) == pl.col("good")).mean())["right"])


def _held(learner: Learner, good: np.ndarray, labelled: Labelled) -> dict[str, bool]:
    judged = judging.judged(learner, labelled)
    found, true, held = judged.estimate, {}, {}
    for name, kept, figures in [
        ("rules", learner.passes, found.before),
        ("tuned", judged.leaning >= 0, found.after),
    ]:
        good_kept, junk_removed = kept[good].mean(), 1 - kept[~good].mean()
        true[name] = (good_kept + junk_removed) / 2
        held[f"{name}: good kept"] = figures.good_kept, good_kept
        held[f"{name}: junk removed"] = figures.junk_removed, junk_removed
    held["gain"] = found.gain, true["tuned"] - true["rules"]
    return {
        name: bool(told.low <= round(value, 4) <= told.high) for name, (told, value) in held.items()
    }


def _from_file(weights: Callable[[pl.DataFrame], np.ndarray]) -> Callable[..., Labelled]:
    """A file does not say how its documents were picked."""

    def pick(rows: pl.DataFrame, _: Learner, count: int, random: np.random.Generator) -> Labelled:
        chances = weights(rows) / weights(rows).sum()
        picked, unsaid = random.choice(len(rows), count, False, chances), np.zeros(count, bool)
        return Labelled(picked, rows["good"].to_numpy()[picked], unsaid, unsaid)

    return pick


def _by_review(
    rows: pl.DataFrame, learner: Learner, count: int, random: np.random.Generator
) -> Labelled:
    # New hashes, or every trial would set the same third apart.
    questions = Questions(rows.with_columns(text_hash=random.integers(2**62, size=len(rows))), "")
    questions.learner, good = learner, rows["good"].to_numpy()
    seen, is_drawn = np.zeros(0, int), np.zeros(0, bool)
    for _ in range(count):
        (asked,) = questions.ask(list(seen), [], Labelled(seen, good[seen], is_drawn, ~is_drawn))
        seen, is_drawn = np.append(seen, asked.row), np.append(is_drawn, asked.is_drawn)
    return Labelled(seen, good[seen], is_drawn, ~is_drawn)


WAYS: Mapping[str, Callable[..., Labelled]] = {
    "drawn": _from_file(lambda rows: np.ones(len(rows))),
    "chosen by the review": _by_review,
    "mostly removed ones": _from_file(
        lambda rows: 1.0 + 4 * rows["removed_by"].is_not_null().to_numpy()
    ),
    "mostly junk": _from_file(lambda rows: 5.0 - 4 * rows["good"].to_numpy()),
}


def main(scratch: Path) -> None:
    accuracies, coverage = {}, {}
    for title in recipe.JUDGED:
        judged = JudgedSet(scratch, title)
        runs = {
            f"{judged.labels} drawn": (judged.labels,),
            f"{judged.labels} reviewed": (judged.labels, 0, True),
        }
        if title == "TQ-IS":
            runs |= {"100 drawn": (100,), "200 drawn, a tenth wrong": (200, 0.1)}
        for name, arguments in runs.items():
            found = [judged.tuned(seed, *arguments) for seed in range(SEEDS)]
            accuracies[f"{title}, {name}"] = {
                key: mean(each[key] for each in found) for key in found[0]
            }
        coverage |= {f"{title}, {way}": row for way, row in judged.coverage(TRIALS).items()}
    recipe.print_figures(
        f"Balanced accuracy on documents without a label, mean of {SEEDS} seeds", accuracies, ".3f"
    )
    recipe.print_figures(
        f"How often a 90% range held the true figure, in {TRIALS} trials", coverage, ".0%"
    )
