"""Trains a regression head on labelled texts, and measures it on a part that it never saw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xxhash
from scipy import sparse, stats

from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, progress
from fineduck.base.text_tables import Lines, table
from fineduck.scorers.edu.models import Head, Pretrained, transformer
from fineduck.stages.edu import regression
from fineduck.stages.edu.labels import Labelled
from fineduck.udfs.features import ngrams

HELD_OUT_SHARE = 0.2
FEWEST_TEXTS = 50
_BATCH_ROWS = 256


@dataclass(frozen=True)
class Evaluation:
    """`confusion[label][score]` counts held-out texts. A figure is None where it is undefined for them."""

    trained_on: int
    held_out: int
    cut: int
    f1: float | None
    balanced_accuracy: float | None
    rank_correlation: float | None
    length_correlation: float | None
    confusion: list[list[int]]

    def lines(self, origin: str) -> Lines:
        yield f"Trained on {self.trained_on:,} texts, {origin}. On {self.held_out:,} held out:\n"
        figures = {
            f"F1 at {self.cut}": self.f1,
            f"balanced accuracy at {self.cut}": self.balanced_accuracy,
            "rank correlation": self.rank_correlation,
            "rank correlation of length alone": self.length_correlation,
        }
        rows = [(name, "none" if each is None else f"{each:.3f}") for name, each in figures.items()]
        yield from table(["measure", "value"], rows)
        yield ""
        counts = [[label, *row] for label, row in enumerate(self.confusion)]
        yield from table(["label \\ int_score", *"012345"], counts)


def train(
    labelled: Labelled,
    encoder: str | None,
    *,
    most_tokens: int = 512,
    cut: int = 3,
    seed: int = 0,
    threads: int | None = None,
) -> tuple[Head, Evaluation]:
    """Without an encoder, the features are character n-grams."""
    texts, labels = labelled.texts, np.array(labelled.labels)
    seen, unseen = split(texts, seed)
    if len(texts) < FEWEST_TEXTS or not len(unseen):
        raise FineduckError(
            f"{counted(len(texts), 'labelled text')} cannot train a model. Give at least "
            f"{FEWEST_TEXTS}, and better some thousands."
        )
    if np.ptp(labels[seen]) == 0:
        raise FineduckError(
            f"every label to train on is {labels[seen][0]:g}. Label both good and bad texts."
        )

    about: dict[str, Any] = {"kind": "encoder" if encoder else "ngrams", "labels": labelled.origin}
    if encoder:
        transformer()  # fails, before any download, if PyTorch is missing
        found = Pretrained.find(encoder)
        about |= {"encoder": str(found), "tokens": most_tokens}
        vectors = _embedded(found, texts, most_tokens, threads)
        arrays = fit_vectors(vectors[seen], labels[seen])
        scores = vectors[unseen] @ arrays["weights"] + arrays["bias"]
    else:
        arrays = _fit_ngrams([texts[at] for at in seen], labels[seen])
        scores = Head(about, arrays).scorer(threads)([texts[at] for at in unseen])
    lengths = np.array([len(texts[at]) for at in unseen])
    return Head(about, arrays), evaluate(labels[unseen], scores, lengths, cut, len(seen))


def split(texts: Sequence[str], seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows to train on and to hold out, by a hash of the text and in its order."""
    hashes = np.array([xxhash.xxh3_64_intdigest(text.encode(), seed) for text in texts], np.uint64)
    order = np.argsort(hashes)
    is_held = hashes[order] / 2.0**64 < HELD_OUT_SHARE
    return order[~is_held], order[is_held]


def _embedded(
    model: Pretrained, texts: Sequence[str], most_tokens: int, threads: int | None
) -> np.ndarray:
    encode, parts = model.encoder(most_tokens, threads), []
    with progress("Encoding", len(texts)) as report:
        for start in range(0, len(texts), _BATCH_ROWS):
            parts.append(encode(texts[start : start + _BATCH_ROWS]))
            report(start + len(parts[-1]))
    return np.concatenate(parts)


def fit_vectors(vectors: np.ndarray, labels: np.ndarray) -> dict[str, np.ndarray]:
    """Fit on standardized features, and fold the standardizing into the head."""
    means, scales = vectors.mean(0), (vectors.std(0) + 1e-6) * vectors.shape[1] ** 0.5
    weights, bias = regression.fit((vectors - means) / scales, labels)
    weights = weights / scales
    return {"weights": weights, "bias": np.array([bias - means @ weights], np.float32)}


def _fit_ngrams(texts: Sequence[str], labels: np.ndarray) -> dict[str, np.ndarray]:
    starts = range(0, len(texts), _BATCH_ROWS)
    counts = sparse.vstack([ngrams.counts(texts[at : at + _BATCH_ROWS]).copy() for at in starts])
    rarities = ngrams.rarity(counts)
    used, weights = np.flatnonzero(rarities), np.zeros(ngrams.BUCKETS, np.float32)
    weights[used], bias = regression.fit(ngrams.weighted(counts, rarities)[:, used], labels)
    return {"weights": weights, "bias": np.array([bias], np.float32), "rarities": rarities}


def evaluate(
    labels: np.ndarray, scores: np.ndarray, lengths: np.ndarray, cut: int, trained_on: int
) -> Evaluation:
    confusion = np.zeros((6, 6), int)
    np.add.at(confusion, tuple(each.clip(0, 5).round().astype(int) for each in (labels, scores)), 1)
    good, bad = confusion[cut:], confusion[:cut]
    found, dropped = good[:, cut:].sum(), bad[:, :cut].sum()
    has_both = good.any() and bad.any()
    return Evaluation(
        trained_on=trained_on,
        held_out=len(labels),
        cut=cut,
        f1=float(2 * found / (good.sum() + confusion[:, cut:].sum())) if has_both else None,
        balanced_accuracy=float(found / good.sum() + dropped / bad.sum()) / 2 if has_both else None,
        rank_correlation=_rank_correlation(labels, scores),
        length_correlation=_rank_correlation(labels, lengths),
        confusion=confusion.tolist(),
    )


def _rank_correlation(one: np.ndarray, other: np.ndarray) -> float | None:
    return float(stats.spearmanr(one, other).statistic) if np.ptp(one) and np.ptp(other) else None
