"""The kernels against the definitions, written out in plain Python."""

import math
import re
import unicodedata
from collections import Counter

import pyarrow as pa
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from fineduck.udfs import tokenizers
from fineduck.udfs.dedup.banding import Banding
from fineduck.udfs.metrics.batch import Batch
from fineduck.udfs.signals import measure
from fineduck.udfs.tokenizers.vocabulary import hashes_of
from tests.support import articles


def ratio(part, whole):
    return part / whole if whole else None


def repeats(items):
    return [item for at, item in enumerate(items) if item in items[:at]]


def is_punctuation(character):
    category = unicodedata.category(character)
    return category[0] == "P" or category == "Cc" or character in "^$|=+<>~`´"


def top_gram(words, n):
    grams = Counter(tuple(words[at : at + n]) for at in range(len(words) - n + 1))
    return next((count * len(" ".join(gram)) for gram, count in grams.most_common(1)), 0)


def duplicated_grams(words, n):
    seen, characters, at = set(), 0, 0
    while at + n <= len(words):
        gram = tuple(words[at : at + n])
        characters += len("".join(gram)) * (gram in seen)
        at += n if gram in seen else 1
        seen.add(gram)
    return characters


def by_definition(text, words):
    paragraphs, runs = re.split(r"\n{2,}", text.strip()), re.split(r"\n+", text)
    lines = text.splitlines()
    filled = [line for line in lines if line.strip()]
    content = [word for word in words if not all(map(is_punctuation, word))]
    punctuated = [line for line in filled if regex.match(r"\p{Sentence_Terminal}|៖", line[-1])]
    return {
        "words": len(words),
        "content_words": len(content),
        "lines": len(filled),
        "dup_para_frac": len(repeats(paragraphs)) / len(paragraphs),
        "dup_para_char_frac": len("".join(repeats(paragraphs))) / len(text),
        "dup_line_frac": len([run for run in repeats(runs) if run]) / len(runs),
        "dup_line_char_frac": len("".join(repeats(runs))) / len(text),
        **{f"top_{n}_gram": top_gram(words, n) / len(text) for n in (2, 3, 4)},
        **{f"duplicated_{n}_n_grams": duplicated_grams(words, n) / len(text) for n in range(5, 11)},
        "line_punct_ratio": len(punctuated) / len(filled),
        "short_line_ratio": sum(len(line) <= 30 for line in filled) / len(filled),
        "char_dup_ratio": len("".join(repeats(filled))) / len(text.replace("\n", "")),
        "list_ratio": text.count("\n") / len(words),
        "mean_word_length": ratio(len("".join(content)), len(content)),
        "hash_ratio": text.count("#") / len(words),
        "ellipsis_ratio": (text.count("...") + text.count("…")) / len(words),
        "bullet_line_ratio": sum(line.lstrip().startswith(("•", "-")) for line in lines)
        / len(lines),
        "ellipsis_line_ratio": sum(line.rstrip().endswith(("...", "…")) for line in lines)
        / len(lines),
        "alpha_word_ratio": sum(any(map(str.isalpha, word)) for word in words) / len(words),
    }


PIECES = [
    "a",
    "bb",
    "ça",
    "कुल",
    "12",
    ".",
    "।",
    "៖",
    "…",
    "...",
    "#",
    "•",
    "-",
    "$",
    "😀",
    " ",
    " ",
    "\n",
    "\n\n",
]
TEXTS = st.tuples(st.lists(st.sampled_from(PIECES), max_size=30), st.integers(1, 4)).map(
    lambda drawn: " ".join(drawn[0]).replace(" \n ", "\n").replace(" \n\n ", "\n\n") * drawn[1]
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(TEXTS.filter(str.strip), min_size=1, max_size=6))
def test_metrics_follow_their_definitions(texts):
    words = tokenizers.load("spacy:xx")(pa.array(texts))
    measured = Batch(pa.array(texts), tokenizers.load("spacy:xx")).metrics().to_dicts()
    for text, own, row in zip(texts, words.to_lists().to_pylist(), measured, strict=True):
        expected = by_definition(text, own)
        assert {name: row[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    "tokenizer", ["spacy:en", "indicnlp:hi", "jieba", "pythainlp", "icu", "graphemes"]
)
@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.text(st.characters(codec="utf-8"), max_size=80), min_size=1, max_size=8))
def test_any_text_gets_finite_or_null_metrics(tokenizer, texts):
    signals = measure(
        pa.array(texts), tokenizer, Banding(), ["c4"] * (tokenizer == "spacy:en")
    ).signals
    assert len(signals) == len(texts)
    for row in signals.iter_rows():
        assert all(math.isfinite(value) and value >= 0 for value in row if isinstance(value, float))


def test_a_batch_of_empty_texts_has_no_ratios():
    (row,) = measure(pa.array([""]), "spacy:xx", Banding(), ["c4"]).signals.to_dicts()
    assert (row["words"], row["lines"], row["bands"], row["word_hashes"]) == (0, 0, [], [])
    ratios = {name: value for name, value in row.items() if not name.endswith("_score")}
    assert not [name for name, value in ratios.items() if isinstance(value, float)]


def test_signals_do_not_depend_on_the_rest_of_the_batch():
    texts = pa.array(articles("tur_Latn"))
    together = measure(texts, "spacy:tr", Banding()).signals
    assert measure(texts[2:3], "spacy:tr", Banding()).signals.equals(together[2])


def test_word_hashes_are_the_distinct_words_and_their_parts():
    (row,) = measure(pa.array(["na Na na ng'ombe"]), "icu", Banding()).signals.to_dicts()
    assert row["word_hashes"] == hashes_of(pa.array(["na", "Na", "ng'ombe"])).tolist()
    assert row["word_counts"] == [2, 1, 1]
    assert row["part_hashes"] == hashes_of(pa.array(["ng", "ombe"])).tolist()
