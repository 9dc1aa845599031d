"""The fast tokenizers against the libraries that the paper used."""

import json
import os
import random
import subprocess
import sys
import tracemalloc
from functools import cache

import platformdirs
import pyarrow as pa
import pytest

from benchmarks import data
from fineduck.stages.ingest.measure.measure_batch import Plan, measure_batch
from fineduck.store.shards.identification import Model
from fineduck.store.shards.tokenizer_choice import TokenizerChoice
from fineduck.store.workspace import Workspace
from fineduck.udfs import ModelError, tokenizers
from fineduck.udfs.dedup.banding import Banding
from fineduck.udfs.tokenizers import rules, segmenters
from tests.support import articles
from tests.udfs.tokenizers.support import original

PAPERS = {
    "arb_Arab": "spacy:ar",
    "cmn_Hani": "jieba",
    "eng_Latn": "spacy:en",
    "fra_Latn": "spacy:fr",
    "hin_Deva": "indicnlp:hi",
    "rus_Cyrl": "spacy:ru",
    "swh_Latn": "spacy:tn",
    "tel_Telu": "indicnlp:te",
    "tha_Thai": "pythainlp",
    "tur_Latn": "spacy:tr",
}


def words(tokenizer, *texts):
    return tokenizers.load(tokenizer)(pa.array(texts)).to_lists().to_pylist()


def test_the_ten_languages_get_the_papers_tokenizers(tmp_path):
    choice = TokenizerChoice.of(Workspace(tmp_path))
    assert {language: choice(language) for language in PAPERS} == PAPERS


@pytest.mark.parametrize(("language", "tokenizer"), PAPERS.items())
def test_words_of_real_documents_are_the_librarys(shared, language, tokenizer):
    texts = data.web_documents([language], 60)["text"].to_list()
    split = original(tokenizer)
    expected = [[word.strip() for word in split(text) if word.strip()] for text in texts]
    found = words(tokenizer, *texts)
    # A few of the libraries' tokens span a space, such as Russian "и др." and IndicNLP's "13, 2008".
    differing = sum(
        len(set(ours) ^ set(theirs)) for ours, theirs in zip(found, expected, strict=True)
    )
    assert differing < 0.02 * sum(map(len, expected))
    if tokenizer.startswith("spacy"):
        cut = cache(split)
        assert found == [[word for chunk in text.split() for word in cut(chunk)] for text in texts]


def test_chunks_of_one_shape_keep_their_own_special_cases():
    text = "(Calif.) (Chief.) cannot, carrot, USA. NASA's «l'homme», word's shouldn't 12km"
    assert words("spacy:en", text) == [original("spacy:en")(text)]


@pytest.mark.parametrize(
    ("tokenizer", "text"),
    [
        ("icu", "あいうえおかきくけこ" * 1700),
        ("jieba", "的一是了我不人在他有" * 5000),
        ("pythainlp", "ด้านหน้า" * 5000),
        ("spacy:en", "a" * 100_000),
        ("spacy:en", "".join(random.Random(0).choices("!?()[]*«»", k=20_000))),
    ],
    ids=["kana", "han", "thai", "letters", "symbols"],
)
def test_a_long_run_without_spaces_loses_nothing_and_needs_little_memory(tokenizer, text):
    words(tokenizer, "a, b")
    tracemalloc.start()
    (found,) = words(tokenizer, text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "".join(found) == text
    assert peak < 30e6


def test_the_library_never_sees_a_chunk_long_enough_to_be_slow():
    seen = []
    rules.ChunkTokenizer(lambda chunk: seen.append(chunk) or [chunk])(pa.array(["!?" * 50_000]))
    assert max(map(len, seen)) <= rules.LONGEST_CHUNK


@pytest.mark.parametrize(
    ("tokenizer", "expected"),
    [("pythainlp", ["ฉัน", "รัก", "ภาษาไทย"]), ("icu", ["ខ្ញុំ", "ស្រឡាញ់", "កម្ពុជា"])],
)
def test_zero_width_spaces_change_nothing(tokenizer, expected):
    assert words(tokenizer, "\u200b".join(expected), "".join(expected)) == [expected, expected]


def test_a_word_divider_is_a_space_but_two_are_a_stop():
    divided, spaced = words("spacy:am", "ሰው፡ሁሉ፡እኩል፡ነው፡፡", "ሰው ሁሉ እኩል ነው፡፡")
    assert divided == spaced and divided[:4] == ["ሰው", "ሁሉ", "እኩል", "ነው"] != divided


def test_a_text_on_which_the_tokenizer_raises_costs_only_itself(monkeypatch):
    def fragile():
        return segmenters.Segmenter(lambda text: [str(1 / 0)] if "boom" in text else text.split())

    monkeypatch.setattr(segmenters, "graphemes", fragile)
    monkeypatch.setattr(tokenizers, "load", tokenizers.load.__wrapped__)
    texts = [*articles("swh_Latn")[:2], "boom", articles("swh_Latn")[2]]
    plan = Plan(
        Model("input"),
        Banding(),
        TokenizerChoice({"swh_Latn": "graphemes"}, {}),
        lambda _: [],
        lambda _: [],
        False,
    )
    signals, _ = measure_batch(
        plan, pa.table({"row": range(4), "text": texts, "declared_language": ["sw"] * 4})
    )
    signals = signals.sort_by("row")
    assert signals["tokenizer_error"].to_pylist() == [
        None,
        None,
        "ZeroDivisionError: division by zero",
        None,
    ]
    assert signals["words"].to_pylist() == [
        None if text == "boom" else len(text.split()) for text in texts
    ]


@pytest.mark.parametrize("name", ["spacy", "spacy:zz", "jieba:zh", "whitespace"])
def test_an_unknown_tokenizer_is_refused_with_the_choices(name):
    with pytest.raises(ModelError, match="Choose from spacy:CODE"):
        tokenizers.backend_of(name)


def test_a_platform_without_nlpo3_finds_thai_words(tmp_path):
    code = """
import json, sys, pyarrow as pa
sys.modules.update(nlpo3=None)
from fineduck.udfs.tokenizers import load
found = load("pythainlp")(pa.array(sys.argv[1:])).to_lists().to_pylist()
print(json.dumps(found))
"""
    texts = ["ฉันรักภาษาไทย 25 ปี", "ด้านหน้า" * 300]
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(platformdirs.user_cache_path())}
    printed = subprocess.check_output([sys.executable, "-c", code, *texts], env=os.environ | home)
    sentence, run = json.loads(printed)
    assert "".join(run) == texts[1]
    assert sentence == ["ฉัน", "รัก", "ภาษาไทย", "25", "ปี"]
    assert not list(tmp_path.glob("pythainlp*"))
