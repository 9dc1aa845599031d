"""Trains the encoder's heads, on the vectors that the frozen teacher gives the texts."""

from collections.abc import Collection

import numpy as np
import polars as pl
import torch

from fineduck.base import code, storage
from fineduck.base.messages import progress
from fineduck.scorers.junk import REFINED, TEACHER, encoder
from fineduck.scorers.junk.encoder import COLUMNS, SMALL_SHARE, Heads
from fineduck.udfs.junk.model import Model
from fineduck.udfs.runtime.cache import cached
from training.junk import regression, small

# Encoding is slow, so it reads only so many clean texts of each of these sources and each language.
CLEAN_TEXTS, CLEAN_SOURCES = 16, ("ntrex", "udhr", "bare")
VARIANCE = 10.0
_AT_ONCE = 512


def _vectors(texts: list[str]) -> np.ndarray:
    def encoded() -> np.ndarray:
        encode, parts = encoder.teacher(None), []
        # Half the precision takes a third of the time, and moves a vector by about 1%.
        with progress("Encoding", len(texts)) as report, torch.autocast("cpu", torch.bfloat16):
            for start in range(0, len(texts), _AT_ONCE):
                parts.append(encode(texts[start : start + _AT_ONCE]))
                report(start)
        return np.concatenate(parts)

    reading = TEACHER, encoder.LAYERS, encoder.MOST_TOKENS, code.of("udfs/features/transformer.py")
    return cached("junk-vectors", (reading, storage.fingerprint(texts)), encoded)


def trained(texts: pl.DataFrame, small_model: Model, known: Collection[str]) -> Heads:
    place, source = pl.int_range(pl.len()).over("language", "source"), pl.col("source")
    is_read = ~pl.col("is_clean") | source.is_in(CLEAN_SOURCES) & (place < CLEAN_TEXTS)
    texts = texts.filter(is_read, pl.col("language").is_in(known), source != "sober")
    vectors, is_clean = _vectors(texts["text"].to_list()), texts["is_clean"].to_numpy()
    centre, spread = vectors.mean(axis=0), vectors.std(axis=0) * np.sqrt(vectors.shape[1])
    small_odds, languages = small.log_odds(small_model, texts)[:, COLUMNS], sorted(known)
    weights, biases = [], []
    for at, name in enumerate(REFINED):
        features, targets = (vectors - centre) / spread, texts[name].to_numpy()
        terms, bias = regression.fitted(features, targets, texts["weight"].to_numpy(), VARIANCE)
        weights.append((1 - SMALL_SHARE) * terms / spread)
        bias = (1 - SMALL_SHARE) * (bias + small.SETTINGS[name][-1]) - centre @ weights[-1]
        odds = vectors @ weights[-1] + bias + SMALL_SHARE * small_odds[:, at]
        biases.append(
            bias - regression.lowerings(texts.filter("is_clean"), odds[is_clean], languages)
        )
    return Heads(np.stack(weights, axis=1), np.stack(biases, axis=1), languages)
