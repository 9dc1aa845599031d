"""From labels to a filter that the next build applies."""

import json
import random
import re
import shutil

import numpy as np
import polars as pl
import pytest

from fineduck import Corpus, FineduckError
from fineduck.scorers.edu.models import Head
from fineduck.udfs.language import load_builtin
from tests.fineduck.stages.teach.support import crawl, fates, label_file, truthful
from tests.models.recipe.support import paragraphs, record
from tests.support import cli, error_of, rows, write_jsonl


def stored(corpus):
    return {path: path.read_bytes() for path in corpus.folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def tuned(crawled, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    corpus = Corpus(shutil.copytree(crawled.folder, folder / "workspace"), workers=1)
    labels, before = label_file(folder / "amina.csv", truthful(0, 25)), stored(corpus)
    tried = cli("tune", "--labels", labels, "-w", corpus.folder)
    assert "Add --save" in tried.stderr and stored(corpus) == before
    assert corpus.tune(labels, save=True).is_saved
    corpus.export(settings={"remove_where": {"mine": "id = 'note59'"}})
    return corpus, tried.stdout


def test_it_prints_both_figures_with_their_ranges_and_what_flips(tuned):
    _, told = tuned
    figures = r" +([\d.]+)% \([\d.]+% to [\d.]+%\)" * 2
    before, after = (
        map(float, re.search(name + figures, told).groups()) for name in ("the recipe", "tuned")
    )
    assert all(40 < each < 65 for each in before) and all(each > 95 for each in after)
    assert re.search(r"Rescued from gopher_short_doc .*note\d+", told)
    assert re.search(r"Removed, though the rules keep it.*spam\d+", told)


def test_the_build_removes_and_rescues_documents_without_a_label(tuned):
    found = fates(tuned[0])
    for at in range(25, 59):
        assert found[f"good{at}"] == [None, None]
        assert found[f"note{at}"] == [None, "tuned_rescue"]
        assert found[f"spam{at}"][0] is not None
        assert found[f"menu{at}"] == ["line_punct_ratio", None]
    assert sum(reason == "tuned_filter" for reason, _ in found.values()) > 25
    # The user's own condition still holds, and no other language is touched.
    assert found["note59"][0] and found["english"][0]
    query = "select distinct language from scores where scorer = 'tuned'"
    assert rows(tuned[0], query) == [("swh_Latn",)]


def test_explain_what_if_the_funnel_and_the_card_show_it(tuned):
    corpus, _ = tuned
    (removed,), *_ = rows(corpus, "select id from verdicts where filter_reason = 'tuned_filter'")
    results = {
        name: {step.step: step.result for step in corpus.explain(name)[0].steps}
        for name in ("note30", "menu30", "good30", removed)
    }
    assert [(each["tuned_rescue"], each["tuned_filter"]) for each in results.values()] == [
        ("rescues", "passes"),
        ("fails", "not_reached"),
        ("not_reached", "passes"),
        ("not_reached", "removed"),
    ]
    counts = dict(
        rows(
            corpus, "select coalesce(rescued_by, filter_reason), count(*) from verdicts group by 1"
        )
    )
    (totals,) = corpus.what_if(
        {"tuned_filter": "off", "tuned_rescue": "off"}, languages="swh"
    ).languages
    assert (totals.documents_gained, totals.documents_lost) == (
        counts["tuned_filter"],
        counts["tuned_rescue"],
    )
    stages = dict(rows(corpus, "select stage, documents from funnel where language = 'swh_Latn'"))
    assert stages["review"] - stages["tuned"] == counts["tuned_filter"]
    card = (corpus.folder / "corpus/README.md").read_text()
    assert "learned from reviewers' labels applies to swh_Latn" in card and "keep_score" in card


def test_an_added_crawl_is_scored_by_the_build_and_a_lost_filter_is_named(tuned, tmp_path):
    corpus = Corpus(shutil.copytree(tuned[0].folder, tmp_path / "workspace"), workers=1)
    corpus.ingest(write_jsonl(tmp_path / "more.jsonl", crawl(60, 65)))
    (model,) = corpus.folder.glob("tuned/*")
    model.rename(tmp_path / "away")
    with pytest.raises(FineduckError, match=r"safetensors is missing\. Run `fineduck tune --save`"):
        corpus.build()
    (tmp_path / "away").rename(model)
    corpus.build()
    found = fates(corpus)
    assert {name: found[name][0] is None for name in truthful(60, 65)} == truthful(60, 65)


def test_a_top_share_is_of_what_the_filter_leaves(tuned, tmp_path):
    corpus = Corpus(shutil.copytree(tuned[0].folder, tmp_path / "workspace"), workers=1)
    undecided = "select count(*) from verdicts anti join labels using (id) where kept and language = 'swh_Latn'"
    ((before,),) = rows(corpus, undecided)
    weights = np.random.default_rng(0).normal(size=1 << 20).astype(np.float32)
    arrays = {"weights": weights, "rarities": np.ones_like(weights), "bias": np.float32([2])}
    Head({"kind": "ngrams"}, arrays).write(corpus.folder / "edu.safetensors")
    own = {"edu_model": "edu.safetensors", "thresholds": {"edu_top_share": 0.5}}
    corpus.edu_score("swh", settings={"languages": {"swh_Latn": own}})
    assert rows(corpus, undecided) == [(before // 2,)]


def test_a_language_that_stays_with_the_recipe_loses_its_earlier_filter(tuned, tmp_path):
    corpus = Corpus(shutil.copytree(tuned[0].folder, tmp_path / "workspace"), workers=1)
    settings, (model,) = corpus.folder / "fineduck.toml", corpus.folder.glob("tuned/*")
    earlier = f"[languages.arb]\ntuned_model = 'tuned/{model.name}'\nthresholds = {{ tuned_filter = 0.5 }}\n"
    settings.write_text(f"{settings.read_text()}\n{earlier}")
    labels = label_file(tmp_path / "juma.csv", {"arabic0": "yes"})
    told = cli("tune", "--labels", labels, "-w", corpus.folder)
    assert (
        told.stdout.startswith("101 labelled")
        and "still applies to arb_Arab, swh_Latn" in told.stderr
    )
    told = cli("tune", "--labels", labels, "--save", "-w", corpus.folder)
    assert "earlier filter of arb_Arab, swh_Latn is gone" in told.stderr
    assert (
        settings.read_text().count("tuned_model") == settings.read_text().count("tuned_filter") == 1
    )


@pytest.mark.parametrize("kind", ["at random", "as the rules", "too few"])
def test_labels_that_show_no_gain_change_nothing(corpus, tmp_path, kind):
    chance, found = random.Random(0), fates(corpus)
    labels = {
        "at random": {name: chance.random() < 0.5 for name in truthful(0, 30)},
        "as the rules": {name: found[name][0] is None for name in truthful(0, 30)},
        "too few": truthful(0, 2),
    }[kind]
    before = stored(corpus)
    told = cli(
        "tune", "--labels", label_file(tmp_path / "a.csv", labels), "--save", "-w", corpus.folder
    )
    assert "cannot show that a tuned filter beats the recipe" in told.stdout
    assert "Nothing was changed" in told.stderr and stored(corpus) == before


def test_without_labels_it_says_how_to_get_some(crawled):
    assert "fineduck review" in error_of(cli("tune", "-w", crawled.folder))


def test_wrong_language_labels_teach_the_identifier(shared, tmp_path):
    """The identifier takes much of this Venetian for Italian."""
    texts = pl.read_parquet(shared / "web/hplt2_unlabelled.parquet")
    texts = texts.filter(pl.col("language").is_in(["ita_Latn", "vec_Latn"])).rename(
        {"language": "own"}
    )
    is_italian = [
        ranking[0][0] == "ita_Latn" for ranking in load_builtin()(texts["text"].to_arrow())
    ]
    texts.filter(is_italian).select("id", "text").write_parquet(tmp_path / "crawl.parquet")
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(tmp_path / "crawl.parquet")

    def italian():
        return texts.join(
            corpus.polars("select id from documents where language = 'ita_Latn'"), on="id"
        )

    before = italian().sort("id")
    keep = pl.col("own").replace_strict({"ita_Latn": "yes", "vec_Latn": "wrong language"})
    before[::2].select("id", keep=keep).write_csv(labels := tmp_path / "a.csv")
    told = cli("tune", "--labels", labels, "--save", "--format", "json", "-w", corpus.folder)
    assert json.loads(told.stdout)["lessons"][0]["filed_as"] == "qaa_Latn"
    corpus.ingest()
    moved = before[1::2].with_columns(has_moved=~pl.col("id").is_in(italian()["id"].to_list()))
    shares = dict(moved.group_by("own").agg(pl.col("has_moved").mean()).rows())
    assert shares["vec_Latn"] > 0.3 and shares["ita_Latn"] < 0.02


def test_a_lesson_that_would_take_the_languages_own_texts_is_not_taught(tmp_path):
    """Every wrong text quotes one passage, and so do two of the kept ones."""
    quoted = paragraphs("quoted", 3)
    records = [
        record(f"good{at}", paragraphs(at, 2) + (quoted if at % 2 or at < 4 else []))
        for at in range(30)
    ]
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(write_jsonl(tmp_path / "crawl.jsonl", records))
    labels = {each["id"]: ["yes", "wrong language"][at % 2] for at, each in enumerate(records)}
    found = corpus.tune(label_file(tmp_path / "a.csv", labels), save=True)
    assert "would also take" in found.lessons[0].obstacle and found.lessons[0].filed_as is None
    assert "learn_language" not in (corpus.folder / "fineduck.toml").read_text()
