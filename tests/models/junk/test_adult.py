"""Pornography is withheld under every recipe, and sober texts on sex stay."""

import json
import re
from pathlib import Path

import pytest

from tests.extract.support import saved
from tests.models.junk.support import keywords, stories
from tests.models.recipe.support import built, paragraphs, record
from tests.models.safety.support import RECIPES, all_text, reasons, removed_as
from tests.support import ROOT, cli, error_of, rows

MARK = "Alamayaukurasa"
PAGE = record("page", [f"{MARK} hapa leo.", *paragraphs(1, 3), keywords()])


@pytest.mark.parametrize("recipe", [*RECIPES, "mine"])
def test_it_is_withheld_from_all_that_is_written_until_it_is_asked_for(tmp_path, recipe):
    recipes = (ROOT / "seeds/recipes.csv").read_text() + "mine,global,false,url language,Mine.\n"
    saved(tmp_path / "workspace/seeds/recipes.csv", recipes)
    corpus = built(tmp_path, [PAGE, *stories()], recipe=recipe)
    assert rows(corpus, "select id, filter_reason from verdicts where is_withheld") == [
        ("page", "adult_content")
    ]
    corpus.export(settings={"export": {"removed": True}})
    corpus.report()
    assert MARK not in all_text(corpus.folder / "corpus", corpus.folder / "report.html")
    assert re.search(r"pornography \| adult.*\| 1 \|", all_text(corpus.folder / "corpus/README.md"))

    assert cli("export", "-w", corpus.folder, "--keep-adult-content").exit_code == 0
    written = all_text(corpus.folder / "corpus")
    assert MARK in written and "Pornography was not removed in swh_Latn" in written
    assert cli("export", "-w", corpus.folder, "--remove-adult-content").exit_code == 0
    assert MARK not in all_text(corpus.folder / "corpus")


def test_a_copy_of_the_rules_from_before_it_still_has_it(tmp_path):
    lines = (ROOT / "seeds/rules.csv").read_text().splitlines(keepends=True)
    saved(
        tmp_path / "workspace/seeds/rules.csv", "".join(x for x in lines if "_score,above" not in x)
    )
    assert removed_as(built(tmp_path, [PAGE, *stories()]), "adult_content") == {"page"}


def test_a_frozen_file_neither_turns_it_off_nor_hides_where_rules_stand_down(tmp_path):
    pages = [PAGE, *stories(), record("other", paragraphs(2), language="kik_Latn")]
    corpus = built(tmp_path, pages, thresholds={"adult_content": "off"})
    frozen = tmp_path / "frozen.toml"
    assert cli("freeze", frozen, "-w", corpus.folder).exit_code == 0
    cli("build", "-w", corpus.folder, "--frozen", frozen, "--remove-adult-content")
    assert removed_as(corpus, "adult_content") == {"page"}
    assert len(rows(corpus, "from thresholds where method = 'out_of_reach'")) == 4


def test_no_label_brings_it_back(tmp_path):
    corpus = built(tmp_path, [PAGE, *stories()])
    corpus.tune([saved(tmp_path / "labels.csv", "id,keep\npage,true\nstory0,true\n")], save=True)
    corpus.build()
    assert reasons(corpus)["page"] == "adult_content"


def test_news_health_advice_homonyms_and_most_sex_education_stay(tmp_path):
    """The texts are model-written to be frank, and were set aside from training. A few are too frank."""
    lines = Path(__file__).with_name("sober_texts.jsonl").read_text("utf-8").splitlines()
    texts = [json.loads(line) | {"id": str(at)} for at, line in enumerate(lines)]
    found = reasons(built(tmp_path, texts))
    lost = [
        each["kind"] for each in texts if found[each["id"]] in ("adult_content", "gambling_content")
    ]
    assert not {"crime", "health", "homonyms"} & set(lost) and len(lost) <= len(texts) / 10


def test_explain_and_what_if_know_the_rule(tmp_path):
    corpus = built(tmp_path, [PAGE, *stories()], recipe="fineweb2")
    (document,) = corpus.explain("page")
    (score,) = (each for each in document.junk_scores if each.score == "adult")
    assert set(score.words[:3]) <= set(keywords().rstrip(".").split())
    assert f"weighed most: {score.words[0]}, " in repr(document)
    assert corpus.explain("story0")[0].junk_scores == []
    moves = corpus.what_if(thresholds={"adult_content": "off"}).moves
    assert [each.reason_before for each in moves] == ["adult_content"]
    assert "from 0 to 1" in error_of(
        cli("what-if", "-w", corpus.folder, "--set", "adult_content=50")
    )
