"""The junk scores, on sets and languages that they never learned from.

They were designed on one half of each test set, by a hash of the id or the language, and the other is
reported. A set that the shipped model learned from is scored in a copy of the checkout, whose model lacks it.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import mean
from typing import Any

import polars as pl
from sklearn.metrics import roc_auc_score

from benchmarks import data, harm, recipe, tuning
from benchmarks.checkout import copy_checkout
from benchmarks.recipe import HELD_OUT, SEVEN_JUDGED, in_half, print_figures
from fineduck.udfs.junk import WEIGHTS

RULES = ("adult_content", "gambling_content", "machine_translation", "junk_content")
IS_REMOVED = pl.col("filter_reason").is_in(RULES).fill_null(False)
TUNED, LABELS, SEEDS = (*recipe.JUDGED, "CORE"), (50, 200), 3


def _read(name: str) -> pl.DataFrame:
    return pl.read_parquet(data.SHARED / f"{name}.parquet")


def _verdicts(scratch: Path, frame: pl.DataFrame, **settings: Any) -> pl.DataFrame:
    corpus = recipe.built_from(scratch, frame, **{"recipe": "fineduck", "lid": "input", **settings})
    found = corpus.polars(
        "select id, filter_reason, value as machine_translated from verdicts "
        "join scores using (doc_key) where scorer = 'machine_translated'"
    )
    return frame.join(found, on="id")


def judged(scratch: Path, title: str) -> dict[str, dict[str, float]]:
    """Return the recipe's balanced accuracy on a set, and `tune`'s under the papers' recipe."""
    found = recipe.judged(
        scratch, SEVEN_JUDGED[title][0], "fineduck", "input", SEVEN_JUDGED[title][1]
    )
    figures = {"recipe": {title: tuning.accuracy(in_half(found, "id", HELD_OUT), "kept")}}
    if title in TUNED:
        own = tuning.JudgedSet(scratch, title)
        for count in LABELS:
            runs = [own.tuned(seed, min(count, own.labels)) for seed in range(SEEDS)]
            figures[f"the rules beside tune, {count}"] = {
                title: mean(run["the rules"] for run in runs)
            }
            figures[f"tune, {count} labels"] = {title: mean(run["tuned"] for run in runs)}
    return figures


def left_out(
    scratch: Path, titles: Iterable[str] = SEVEN_JUDGED
) -> Iterator[dict[str, dict[str, float]]]:
    """Yield the figures of each of these sets, from a model that did not learn from it."""
    # It downloads the teacher.
    from training.junk import examples
    from training.junk.training import Training

    copy, training = scratch / "checkout", Training(data.SHARED, seed=0)
    copy_checkout(copy, "benchmarks", "training")
    for title in titles:
        if (name := SEVEN_JUDGED[title][0]) not in examples.JUDGED:
            yield judged(scratch, title)
            continue
        model = training.small.trained(without=name)
        model.save(copy / "udfs/junk" / WEIGHTS.name)
        training.reach(model).write_csv(copy / "seeds/junk_reach.csv")
        command = [sys.executable, "-m", "benchmarks.junk", title]
        there = os.environ | {"FINEDUCK_TEST_DATA": str(data.SHARED), "PYTHONPATH": str(copy)}
        yield json.loads(subprocess.check_output(command, cwd=copy, env=there))


def translations(scratch: Path, junk_model: str, most: int | None = None) -> dict[str, float]:
    """Return the AUC of `machine_translated` in each of CORE's three languages, and the recipe's accuracy."""
    name, good = SEVEN_JUDGED["CORE"]
    frame = in_half(_read(name).with_columns(good=good).drop_nulls("good"), "id", HELD_OUT)
    frame = frame.filter(pl.int_range(pl.len()).over("language", "good") < (most or len(frame)))
    found = _verdicts(scratch, frame, junk_model=junk_model)
    areas = {
        language: float(roc_auc_score(~own["good"], own["machine_translated"]))
        for (language,), own in found.sort("language").group_by("language", maintain_order=True)
    }
    kept = found.with_columns(kept=pl.col("filter_reason").is_null())
    return {
        "mean AUC": mean(areas.values()),
        **areas,
        "balanced accuracy": tuning.accuracy(kept, "kept"),
    }


def taken_for_pornography(scratch: Path) -> dict[str, float]:
    """`adult` learned from neither the articles nor HPLT 2's labelled texts."""
    sets = {
        "good articles": in_half(
            pl.concat(map(_read, recipe.ARTICLES), how="diagonal"), "id", HELD_OUT
        ),
        "hplt2_labelled": _read("web/hplt2_labelled"),
    }
    is_taken = pl.col("filter_reason").eq_missing("adult_content").mean()
    return {
        name: _verdicts(scratch, frame, recipe="fineweb2").select(is_taken).item()
        for name, frame in sets.items()
    }


def clean_text_removed(scratch: Path, among: pl.DataFrame | None = None) -> pl.DataFrame:
    """Return the share of each FLORES language that these rules remove, alone or `among` a crawl's texts."""
    clean = harm.clean_texts("languages/flores")
    found = _verdicts(
        scratch, clean if among is None else pl.concat([clean, among], how="diagonal")
    )
    own = found.join(clean, on="id", how="semi")
    return own.group_by("language").agg(removed=IS_REMOVED.mean()).sort("removed", "language")


def articles_removed_in_a_crawl(scratch: Path) -> float:
    """A collection of good articles alone is spared, so here they are mixed with the web of their languages."""
    articles = pl.concat(map(_read, recipe.ARTICLES), how="diagonal")
    found = _verdicts(
        scratch, pl.concat([articles, _read("languages/hplt3_unlabelled")], how="diagonal")
    )
    own = in_half(found.join(articles, on="id", how="semi"), "id", HELD_OUT)
    return float(own.filter(pl.col("language") != "eng_Latn").select(IS_REMOVED.mean()).item())


def main(scratch: Path) -> None:
    rows: dict[str, dict[str, float]] = {}
    for figures in left_out(scratch):
        for name, own in figures.items():
            rows.setdefault(name, {}).update(own)
    rows = {name: {"mean": mean(own.values()), **own} for name, own in rows.items()}
    print_figures("Balanced accuracy", {"recipe": rows.pop("recipe")}, ".3f")
    print_figures("Balanced accuracy on documents without a label", rows, ".3f")
    models = {each: translations(scratch, each) for each in ("builtin", "encoder")}
    print_figures("Machine translation", models, ".3f")
    print_figures("Removed by adult_content", {"share": taken_for_pornography(scratch)}, ".2%")
    losses = {
        "alone": clean_text_removed(scratch),
        "in a crawl": clean_text_removed(scratch, _read("languages/hplt3_unlabelled")),
    }
    shares = {
        name: {"mean": mean(each["removed"]), "worst language": max(each["removed"])}
        for name, each in losses.items()
    }
    print_figures("FLORES that these rules remove", shares, ".2%")
    mixed = {"in a crawl": {"removed": articles_removed_in_a_crawl(scratch)}}
    print_figures("Good articles outside English that they remove", mixed, ".2%")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(judged(Path(folder), sys.argv[1])))
