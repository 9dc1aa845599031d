import numpy as np
import pyarrow as pa
import pytest

from fineduck.scorers.junk import HEADS
from fineduck.udfs.junk import SCORES, WEIGHTS
from fineduck.udfs.junk.model import shipped
from fineduck.udfs.runtime.characters import code_points
from tests.models.junk.support import CASINO, CRUSHERS, keywords
from tests.support import articles


def scores(texts, language="swh_Latn"):
    return shipped().scores(code_points(pa.array(texts, pa.large_string())), language)


def flags(text, language="swh_Latn"):
    return {
        name for name, score in zip(SCORES, scores([text], language)[0], strict=True) if score > 0.5
    }


def test_the_weights_are_small():
    assert WEIGHTS.stat().st_size + HEADS.stat().st_size < 15e6


def test_each_kind_of_junk_raises_its_own_score():
    assert "adult" in flags(keywords()) and "gambling" not in flags(keywords())
    assert "gambling" in flags(CASINO) and "adult" not in flags(CASINO)
    assert flags(CRUSHERS) - {"junk"} == {"machine_translated"}
    assert scores(articles("swh_Latn")).max() < 0.5


@pytest.mark.parametrize(
    "language", ["eng_Latn", "cmn_Hani", "jpn_Jpan", "tha_Thai", "arb_Arab", "hin_Deva", "rus_Cyrl"]
)
def test_listed_words_are_found_in_any_script_and_case(language):
    assert "adult" in flags(keywords(language).upper(), language)


def test_english_words_count_in_any_language():
    assert "adult" in flags(f"{articles('fra_Latn')[0][:400]} {keywords('eng_Latn')}", "fra_Latn")


def test_a_word_that_is_ordinary_elsewhere_counts_only_in_its_own_language():
    words = "Kuma tomba uchi malaya"
    assert "adult" in flags(words) and scores([words], "hau_Latn")[0, 0] < 0.01
    # An English entry, and Romanian for "such as".
    assert scores(["precum"], "ron_Latn")[0, 0] < 0.01 < scores(["precum"], "eng_Latn")[0, 0]


def test_a_score_does_not_depend_on_the_batch():
    texts = [CASINO, "", CRUSHERS, " \n", "\U0001f600\U00020000", *articles("swh_Latn")]
    assert np.array_equal(scores(texts), np.vstack([scores([text]) for text in texts]))
    assert scores(texts[1:2]).max() < 0.5


def test_the_weightiest_words_are_the_text_s_own_and_matter():
    words = shipped().weightiest_words(CASINO, "swh_Latn", 6)["gambling"]
    assert {"kasino", "jakpoti"} <= set(words) and all(word in CASINO.lower() for word in words)
    without = " ".join(each for each in CASINO.lower().split() if each.strip(",.") not in words)
    assert scores([without])[0, 1] < 0.5
