"""The measure, the labels and the sites of the built-in extractor's training."""

import numpy as np
import pytest

from training.extractor import labels, pages, quality


def test_f1_comes_from_precision_and_recall_averaged_over_pages():
    half = quality.match("a b c d e f g", "a b c d, e!")
    nothing = quality.match("", "a b c d")
    assert (half, nothing) == ((0.5, 1), (None, 0))
    assert quality.means([half, nothing]) == (0.5, 0.5, 0.5)


def test_a_han_kana_or_thai_character_is_a_word():
    assert quality.words_of("図書のカ ok ภาษา हिंदी") == [*"図書のカ", "ok", *"ภาษา", "हिंदी"]


def test_a_headline_is_labelled_where_the_article_has_it():
    headline, body = "Ferry halted by the storm", "It runs again from Friday on."
    lines = [headline, "Home", headline, body, "Photo", "Repairs", "***", "Repairs"]
    shares, shown = labels.aligned(lines, f"{headline}\n{body}\nRepairs")
    assert np.array_equal(shares, [0, 0, 1, 1, 0, 1, np.nan, 0], equal_nan=True)
    assert shown == pytest.approx(11 / 12)


@pytest.mark.parametrize(
    "url",
    [
        "https://www.bbc.com/a",
        "http://news.bbc.co.uk",
        "https://web.archive.org/web/2020/https://bbc.co.uk/a",
    ],
)
def test_a_site_is_one_under_all_its_hosts(url):
    assert pages.site_of(url) == "bbc"
