"""datatrove's steps, set up with the values of the FineWeb2 pipeline. Runs in `.venv-peer`."""

from pathlib import Path

import yaml
from datatrove.pipeline.dedup.minhash import MinhashConfig
from datatrove.pipeline.filters import (
    FineWebQualityFilter,
    GopherQualityFilter,
    GopherRepetitionFilter,
)
from datatrove.utils.hashing import HashConfig

MINHASH = MinhashConfig(
    n_grams=5, num_buckets=14, hashes_per_bucket=8, hash_config=HashConfig(64, "xxhash")
)


def config_of(published: Path, language: str) -> dict | None:
    path = published / "configs" / f"{language}.yml"
    return yaml.safe_load(path.read_text("utf-8")) if path.exists() else None


def quality_filters(published: Path, language: str) -> list:
    """English has no published config, and gets the filters' own defaults."""
    config = config_of(published, language)
    repetition = {"dup_para_frac": 0, "dup_para_char_frac": 0, "dup_line_char_frac": 0}
    fineweb = {"short_line_thr": 999, "char_duplicates_ratio": 0.1}
    gopher = {}
    if config:
        repetition |= {key: config[key] for key in ("dup_line_frac", "top_n_grams", "dup_n_grams")}
        fineweb |= {key: config[key] for key in ("line_punct_thr", "new_line_ratio")}
        lengths = ("min_avg_word_length", "max_avg_word_length", "max_non_alpha_words_ratio")
        gopher = {key: config[key] for key in lengths} | {"stop_words": config["stopwords"]}
    return [
        GopherRepetitionFilter(language=language, **repetition),
        FineWebQualityFilter(language=language, **fineweb),
        GopherQualityFilter(language=language, **gopher),
    ]
