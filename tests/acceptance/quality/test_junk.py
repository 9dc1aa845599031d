"""The junk scores, on sets and languages that they never learned from."""

from statistics import mean

import pytest

from benchmarks import junk
from tests.models.junk.support import CASINO, CRUSHERS, stories
from tests.models.recipe.support import built, record
from tests.models.safety.support import reasons
from tests.support import need_extra, rows

pytestmark = pytest.mark.figures


def test_machine_translation_is_found_in_three_languages_without_labels(shared, tmp_path):
    found = junk.translations(tmp_path, "builtin")
    assert found["mean AUC"] >= 0.78 and found["balanced accuracy"] >= 0.6


@pytest.mark.xdist_group("transformers")
def test_the_encoder_finds_more_of_it(shared, tmp_path, full_size):
    need_extra("transformers", "edu")
    most = None if full_size else 25
    small, encoder = (junk.translations(tmp_path, each, most) for each in ("builtin", "encoder"))
    assert encoder["mean AUC"] >= max(0.88, small["mean AUC"])


def test_good_text_is_not_taken_for_pornography(shared, tmp_path):
    assert max(junk.taken_for_pornography(tmp_path).values()) <= 0.005


def test_no_language_of_flores_is_thinned(shared, tmp_path):
    removed = junk.clean_text_removed(tmp_path)["removed"]
    assert len(removed) > 195 and removed.max() <= 0.05


@pytest.mark.starts_first
@pytest.mark.cases(
    "titles, floor", reduced=[(["Japanese"], 0.58)], full=[(list(junk.SEVEN_JUDGED), 0.735)]
)
def test_the_recipe_judges_well_on_sets_that_the_model_left_out(shared, tmp_path, titles, floor):
    """This trains the small model. Without its rules, the recipe has 0.571 on the Japanese set."""
    found = [figures["recipe"] for figures in junk.left_out(tmp_path, titles)]
    assert mean(value for each in found for value in each.values()) >= floor


@pytest.mark.xdist_group("transformers")
def test_the_encoder_scores_unsure_texts_once_and_can_be_turned_off(tmp_path, capsys):
    need_extra("transformers", "edu")
    unknown = record("unknown", [CASINO], language="kik_Latn")
    corpus = built(tmp_path, [record("crushers", [CRUSHERS]), *stories(), unknown])
    query = "select id, scorer, value, model from scores join verdicts using (doc_key) order by all"
    small = rows(corpus, query)
    unsure = rows(
        corpus, "select id from int_unsure_documents join verdicts using (doc_key, language)"
    )
    corpus.build(settings={"junk_model": "encoder"})
    refined = [row for row in rows(corpus, query) if row not in small]
    assert len(rows(corpus, query)) == len(small) and refined
    assert {(name, scorer, model) for name, scorer, _, model in refined} == {
        (name, scorer, "encoder")
        for (name,) in unsure
        for scorer in ("machine_translated", "junk")
        if name != "unknown"
    }
    assert reasons(corpus)["crushers"] == "machine_translation"
    assert all(reasons(corpus)[each["id"]] is None for each in stories())
    capsys.readouterr()
    assert corpus.build() == [] and "Scoring" not in capsys.readouterr().err
    corpus.build(settings={"junk_model": "builtin"})
    assert rows(corpus, query) == small
