"""Our recipe on the halves that it was not designed on."""

from statistics import mean

import polars as pl
import pytest

from benchmarks import data, recipe
from benchmarks.recipe import HELD_OUT, RECIPES

pytestmark = pytest.mark.figures


def test_it_keeps_news_in_african_languages_and_removes_icelandic_junk(shared, tmp_path):
    def kept(name, good):
        found = recipe.judged(tmp_path, name, "fineduck", "input", good)
        return recipe.in_half(found, "id", HELD_OUT)

    news = kept("web/masakhanews", pl.lit(True)).group_by("language").agg(pl.col("kept").mean())
    assert len(news) == 6 and news["kept"].min() > 0.85
    icelandic = dict(
        kept(*recipe.JUDGED["TQ-IS"]).group_by("good").agg(pl.col("kept").mean()).rows()
    )
    assert icelandic[True] > 0.95 and icelandic[False] < 0.3


@pytest.mark.cases("lid", reduced=["builtin"], full=["input", "builtin"])
def test_it_loses_half_as_many_good_articles(shared, tmp_path, lid):
    theirs, ours = (recipe.lost_articles(tmp_path, each, lid, HELD_OUT) for each in RECIPES)
    assert ours["outside English"] <= theirs["outside English"] / 2 and max(ours.values()) <= 0.15


def test_it_judges_as_well_as_the_papers_do_on_the_whole_sets(shared, tmp_path):
    """Their 0.755 is of both halves. docs/evaluation.md has them half by half."""
    found = recipe.accuracies(tmp_path, "fineduck", "input", HELD_OUT)
    assert mean(found[title] for title in recipe.JUDGED) >= 0.755


def test_repairs_cut_the_lines_of_sites_and_spare_the_main_text(
    shared, tmp_path, full_size, monkeypatch
):
    if not full_size:
        archives = data.archives()[::3]
        monkeypatch.setattr(data, "archives", lambda: archives)
    found = recipe.repairs(tmp_path, HELD_OUT)
    print("", found, sep="\n")
    theirs, ours = (with_lines / kept for with_lines, kept in map(found.pop, RECIPES))
    assert ours <= 0.01 < theirs and max(found.values()) <= 0.01
