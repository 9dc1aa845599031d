"""Our recipe's rules on the other three scores, and where they stand down."""

import csv

from fineduck.udfs.junk import SCORES
from tests.models.junk.support import CASINO, CRUSHERS, keywords, stories
from tests.models.recipe.support import built, record
from tests.models.safety.support import reasons
from tests.support import ROOT, cli, error_of, rows

JUNK = [record("casino", [CASINO]), record("crushers", [CRUSHERS])]


def test_every_document_has_the_four_scores_and_only_our_recipe_uses_three(tmp_path):
    corpus = built(tmp_path, [*JUNK, *stories()], recipe="fineweb2")
    query = "select scorer, count(*), min(model) from scores group by 1"
    assert sorted(rows(corpus, query)) == [(name, 6, "builtin") for name in sorted(SCORES)]
    assert not {"gambling_content", "machine_translation"} & set(reasons(corpus).values())
    corpus.build(settings={"recipe": "fineduck"})
    removed = {name: reason for name, reason in reasons(corpus).items() if reason}
    assert removed == {"casino": "gambling_content", "crushers": "machine_translation"}
    (totals,) = corpus.what_if(
        thresholds={"machine_translation": "off", "junk_content": "off"}
    ).languages
    assert totals.documents_after == totals.documents_before + 1


def test_in_an_unknown_language_only_plain_pornography_goes_and_the_card_says_so(tmp_path):
    pages = [*JUNK, *stories(), record("page", [keywords("eng_Latn", count=12)])]
    corpus = built(tmp_path, [each | {"language": "kik_Latn"} for each in pages])
    assert {name: each for name, each in reasons(corpus).items() if each} == {
        "page": "adult_content"
    }
    assert dict(
        rows(corpus, "select rule, threshold from thresholds where method = 'out_of_reach'")
    ) == {
        "adult_content": 0.99,
        **dict.fromkeys(["gambling_content", "machine_translation", "junk_content"]),
    }
    assert "does not know the language" in repr(corpus.explain("crushers"))
    corpus.export()
    card = (corpus.folder / "corpus/README.md").read_text()
    assert "does not know kik_Latn well enough" in card and "`junk_content` stood down" in card

    corpus.build(settings={"thresholds": {"machine_translation": 0.5}})
    assert reasons(corpus)["crushers"] == "machine_translation"


def test_a_rule_is_on_just_where_the_model_knows_the_language_and_spares_its_clean_text(tmp_path):
    with (ROOT / "seeds/junk_reach.csv").open() as file:
        reach = list(csv.DictReader(file))
    known = [row for row in reach if row["knows_prose"] == "true"]
    worst, best = (pick(known, key=lambda row: float(row["junk"])) for pick in (max, min))
    unknown = next(row for row in reach if row["knows_prose"] == "false")
    pages = [
        record(row["language"], ["Maneno."], language=row["language"])
        for row in (worst, best, unknown)
    ]
    query = "select language, threshold is not null from thresholds where rule = 'junk_content'"
    assert dict(rows(built(tmp_path, pages), query)) == {
        worst["language"]: float(worst["junk"]) <= 0.02,
        best["language"]: True,
        unknown["language"]: False,
    }


def test_an_unknown_junk_model_is_refused(tmp_path):
    corpus = built(tmp_path, stories())
    corpus.folder.joinpath("fineduck.toml").write_text('format = 3\njunk_model = "big"\n')
    assert '"builtin" or "encoder"' in error_of(cli("build", "-w", corpus.folder))


def test_the_encoder_without_pytorch_is_refused_before_it_is_saved(tmp_path, monkeypatch):
    corpus = built(tmp_path, stories())
    monkeypatch.setattr("fineduck.scorers.junk.find_spec", lambda _: None)
    assert "pip install" in error_of(cli("build", "-w", corpus.folder, "--junk-model", "encoder"))
    assert "junk_model" not in corpus.folder.joinpath("fineduck.toml").read_text()
