"""A mix of real documents meets its budget and shares, and holds no test document."""

from collections import Counter

import polars as pl
import pytest

from fineduck import Corpus
from fineduck.stages.mix import counting
from tests.fineduck.stages.mix.support import (
    documents,
    encoded,
    mix,
    tempered,
    tokens_by_language,
    unimax,
)
from tests.support import rows

FINISHED = """
select language, split, doc_key::varchar, weight, finish(coalesce(edited_text, text))
from verdicts join documents using (doc_key, language) where kept
"""


@pytest.fixture(scope="module")
def corpus(shared, full_size, tmp_path_factory):
    """A language needs 1,000 documents to get a test split."""
    folder = tmp_path_factory.mktemp("mixing")
    names = ["tq_is", "masakhanews", *["turku_core", "daniel"] * full_size]
    texts = pl.concat(
        pl.read_parquet(shared / "web" / f"{name}.parquet", columns=["id", "text", "language"])
        for name in names
    )
    if not full_size:
        sizes = {"isl_Latn": 1050, "swh_Latn": 120, "eng_Latn": 40}
        texts = pl.concat(texts.filter(language=name).head(size) for name, size in sizes.items())
        texts = texts.with_columns(pl.col("text").str.head(600))
    texts.write_parquet(folder / "texts.parquet")
    corpus = Corpus(folder / "workspace", workers=1)
    corpus.ingest(folder / "texts.parquet", settings={"lid": "input"})
    return corpus


@pytest.mark.parametrize("method", ["shares", "temperature", "unimax"])
def test_budget_and_shares_are_met(corpus, method, full_size, tmp_path, monkeypatch):
    budget = 4_000_000 if full_size else 90_000
    shares = {"isl_Latn": 0.6, "swh_Latn": 0.3, "eng_Latn": 0.1}
    choices = {
        "shares": {"shares": shares, "max_epochs": 12},
        "temperature": {"temperature": 3.33, "max_epochs": 2},
        "unimax": {"unimax": True, "max_epochs": 2},
    }[method]
    if method == "unimax":  # So that the larger languages' sizes are estimates.
        monkeypatch.setattr(counting, "SAMPLE_BYTES", budget // 10)
    found = mix(corpus, budget, output=tmp_path, shard_tokens=budget // 3, **choices)
    train, validation = documents(tmp_path), documents(tmp_path, "validation")

    kept = rows(corpus, FINISHED)
    held_out = {row["text"] for row in validation}
    pool = [row for row in kept if row[1] == "train" and row[4] not in held_out]
    sizes = Counter()
    for row, ids in zip(pool, encoded(tmp_path, [row[4] for row in pool]), strict=True):
        sizes[row[0]] += row[3] * len(ids)
    expected = {
        "shares": {language: share * budget for language, share in shares.items()},
        "temperature": tempered(sizes, budget, 2, 3.33),
        "unimax": unimax(sizes, budget, 2),
    }[method]
    written = tokens_by_language(train)
    worst = max(abs(written[name] / tokens - 1) for name, tokens in expected.items())
    print(
        f"{method}: {sum(written.values()):,} tokens, {len(written)} languages, off by {worst:.4%}"
    )
    assert written == pytest.approx(expected, rel=0.01)
    assert sum(written.values()) == pytest.approx(budget, rel=0.001)
    assert any(each.is_capped for each in found.plan) == (method != "shares")
    assert any(each.is_estimate for each in found.plan) == (method == "unimax")

    both = train + validation
    assert [row["ids"] for row in both] == encoded(tmp_path, [row["text"] for row in both])
    assert all(row["token_count"] == len(row["ids"]) for row in both)
    tested = {row[4] for row in kept if row[1] == "test"}
    assert tested and tested.isdisjoint(row["text"] for row in both)
    assert len(held_out) == len(validation) and held_out.isdisjoint(row["text"] for row in train)
    assert sum(tokens_by_language(validation).values()) >= budget // 100
    texts = {key: text for _, split, key, _, text in kept if split == "train"}
    for row in both:
        whole = texts[row["doc_key"]]
        assert whole.startswith(row["text"]) if row["is_cut"] else whole == row["text"]
    assert max(Counter(row["doc_key"] for row in train).values()) <= choices["max_epochs"]
    # Shuffled: a tenth of the rows has the three languages that every method takes.
    assert {row["language"] for row in train[: len(train) // 10]} >= shares.keys()
