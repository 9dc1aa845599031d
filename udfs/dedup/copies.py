"""Copies of a few pages among many texts, by the runs of words that they share.

MinHash signatures cannot be used for this: they depend on the language, the recipe and the bands, and miss a page
that a copy has wrapped in a menu of its own.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
import pyarrow as pa

from fineduck.udfs.dedup.overlap import ngrams
from fineduck.udfs.signals import text_hashes

# A takedown stores the runs' hashes, so these are part of the workspace format.
RUN_WORDS = 5
# If removing a site's boilerplate leaves less of a page than this, all of its runs are used.
LEAST_OWN_RUNS, LEAST_OWN_SHARE = 30, 0.1


def _runs(texts: pa.Array) -> pl.DataFrame:
    """Return `row` and `run`. A text that is too short for a run counts as one run."""
    hashes, rows = ngrams(texts, RUN_WORDS)
    short = np.flatnonzero(np.bincount(rows, minlength=len(texts)) == 0).astype(rows.dtype)
    whole = text_hashes(texts.take(short)).to_numpy()
    return pl.DataFrame({"row": np.append(rows, short), "run": np.append(hashes, whole)})


def own_runs(pages: Sequence[str], neighbours: Sequence[str]) -> list[np.ndarray]:
    """Return each page's distinct runs, less the menus and footers that most `neighbours` have."""
    counts = _runs(pa.array(neighbours, pa.large_string())).unique()["run"].value_counts()
    shared = counts.filter(pl.col("count") >= max(2, len(neighbours) / 2))["run"].to_numpy()
    found = []
    for page in pages:
        runs = np.unique(_runs(pa.array([page], pa.large_string()))["run"])
        own = np.setdiff1d(runs, shared)
        found.append(own if len(own) >= max(LEAST_OWN_RUNS, LEAST_OWN_SHARE * len(runs)) else runs)
    return found


def overlaps(texts: pa.Array, pages: pl.DataFrame) -> pl.DataFrame:
    """`pages` has `page` and `run`. Return `row`, `page`, `shared_runs` and `own_runs`, where any are shared."""
    runs = _runs(texts)
    shared = runs.join(pages, on="run").group_by("row", "page")
    counts = shared.agg(shared_runs=pl.col("run").n_unique())
    own = runs.join(counts, on="row", how="semi").group_by("row")
    return counts.join(own.agg(own_runs=pl.col("run").n_unique()), on="row").sort("row", "page")
