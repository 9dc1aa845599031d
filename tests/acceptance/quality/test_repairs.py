"""What the repairs do to real text, on the halves that they were not designed on."""

import textwrap

import polars as pl
import pytest

from benchmarks import harm, junk, recipe
from benchmarks.recipe import HELD_OUT, in_half
from tests.models.recipe.support import final_texts

pytestmark = pytest.mark.figures


def test_they_cut_under_a_hundredth_of_the_lines_that_people_call_content(shared, tmp_path):
    lines = pl.concat(harm.judged_lines(tmp_path, name) for name in harm.LINE_LABELS)
    content, noise = harm.shares_cut(in_half(lines, "id", HELD_OUT))
    assert content < 0.01 and noise > 10 * content


def test_a_quarter_of_whole_chinese_pages_passes_as_prose(shared, tmp_path):
    """Some of the pages that the repairs save are spam, which later rules rightly remove."""
    pages = in_half(harm.whole_pages(tmp_path), "id", HELD_OUT)
    assert pages.select((pl.col("kept") | junk.IS_REMOVED).mean()).item() >= 0.25


def test_wrapped_news_fares_as_it_does_unwrapped(shared, tmp_path, full_size):
    news = pl.read_parquet(shared / "web/masakhanews.parquet").gather_every(1 if full_size else 5)
    wrapped = [
        "\n".join(textwrap.fill(line, 72) for line in text.split("\n")) for text in news["text"]
    ]
    corpora = [
        recipe.built_from(tmp_path, frame, recipe="fineduck", lid="input")
        for frame in (news, news.with_columns(text=pl.Series(wrapped)))
    ]
    plain, joined = (
        set(each.polars("select id from verdicts where kept")["id"]) for each in corpora
    )
    assert len(plain ^ joined) <= 0.01 * len(news)
    before, after = (
        sum(text.count("\n") for text in final_texts(each).values()) for each in corpora
    )
    assert abs(after - before) < 0.02 * sum(text.count("\n") for text in wrapped)
