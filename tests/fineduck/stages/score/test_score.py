"""Scores, and the cut that is made by them."""

import re
import shutil

import numpy as np
import pyarrow.parquet as pq
import pytest

from fineduck import Corpus, FineduckError
from fineduck.base import code
from fineduck.scorers.edu import SCORER as EDU
from fineduck.scorers.edu import models as scorers
from fineduck.scorers.edu.models import Head, Pretrained
from fineduck.stages.edu import training
from fineduck.stages.edu.labels import Labelled
from fineduck.stages.score import run as scoring
from fineduck.store.executor import InTurn
from fineduck.store.shards import score_files
from fineduck.store.workspace import Workspace
from fineduck.udfs import ModelError
from tests.extract.support import saved
from tests.fineduck.stages.edu.support import graded
from tests.support import (
    articles,
    cli,
    error_of,
    need_extra,
    page,
    rows,
    run_models,
    warc_record,
    write_jsonl,
)

pytestmark = pytest.mark.xdist_group("transformers")

# A real model of FineWeb-Edu's shape: BERT with one output.
CLASSIFIER = "cross-encoder/ms-marco-MiniLM-L6-v2"
FRENCH = ["fra_Latn"]


def cut(scores, **thresholds):
    """Return each document's fate; the one before the first score has failed an earlier rule."""
    key = "md5(number::varchar)::uuid as doc_key, 'fra_Latn' as language"
    values = str([5, *scores]).replace("None", "null")
    listed = f"from unnest({values}::double[]) with ordinality as listed (score, number)"
    given = {"edu_int_score": "null", "edu_top_share": "null"} | thresholds
    connection = run_models(
        ["int_documents_cut"],
        {
            "scores": f"select {key}, 'edu' as scorer, score as value {listed} where score is not null",
            "int_documents_labelled": f"select {key}, 'keep' as label {listed} where false",
            "int_dropped_copies": f"select {key}, 'drop' as label {listed} where false",
            "benchmark_overlaps": f"select {key}, 1 as shared_ngrams {listed} where false",
            "int_documents_decided": f"select {key}, number, if(number = 1, 'empty', null) as filter_reason {listed}",
            "recipe_steps": "select 'fra_Latn' as language, rule as step, rule_group as stage, metric, direction, "
            f"row_number() over () as step_order from '{Workspace().seeds.path('rules')}'",
            "thresholds": f"select 'fra_Latn' as language, unnest({list(given)}) as rule, "
            f"unnest([{', '.join(map(str, given.values()))}]::double[]) as threshold",
        },
    )
    first, *others = connection.execute(
        "select filter_reason from int_documents_cut order by number"
    ).fetchall()
    assert first == ("empty",)
    return [reason for (reason,) in others]


def test_without_a_cut_scores_decide_nothing():
    assert cut([0, None]) == [None, None]


def test_an_int_score_is_clipped_and_rounded_half_to_even():
    assert cut([2.5, 2.51, 9, -1, None], edu_int_score=3) == [
        "edu_int_score",
        None,
        None,
        "edu_int_score",
        "not_scored",
    ]
    assert cut([-1], edu_int_score=0) == [None]


def test_a_top_share_is_of_the_scored_candidates_and_exact_despite_ties():
    assert cut([1, 4, None, 3, 2], edu_top_share=0.5) == [
        "edu_top_share",
        None,
        "not_scored",
        None,
        "edu_top_share",
    ]
    assert cut([1] * 10, edu_top_share=0.3).count(None) == 3
    assert cut([1, 3, 4], edu_top_share=0.34, edu_int_score=2) == [
        "edu_int_score",
        "edu_top_share",
        None,
    ]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"thresholds": {"edu_top_share": 10}}, "from 0 to 1"),
        ({"remove_where": {"dull": "score < 2"}}, "edu_int_score"),
        ({"remove_where": {"short": "words < 9"}, "thresholds": {"short": 0}}, "is a condition"),
    ],
)
def test_settings_that_would_be_misread_are_refused(tmp_path, settings, message):
    with pytest.raises(FineduckError, match=message):
        Workspace(tmp_path).change(settings)


def test_from_labels_to_a_cut_corpus(built_copy, tmp_path):
    corpus, workspace = built_copy, ("-w", built_copy.folder)
    unmoved = "select doc_key, split, minhash_cluster_size, duplicate_of from verdicts order by all"
    before, early = (
        rows(corpus, unmoved),
        corpus.folder / "tables/int_rule_failures/fra_Latn.parquet",
    )
    written = early.stat().st_mtime_ns
    stages = "select stage, documents from funnel where language = 'fra_Latn' order by stage_order"
    assert "edu" not in dict(rows(corpus, stages))

    with pytest.raises(FineduckError, match=r"4 documents in fra_Latn.*fineduck edu score"):
        corpus.export(settings={"languages": {"fr": {"thresholds": {"edu_top_share": 0.5}}}})
    assert "no Edu model for fra_Latn" in error_of(cli("edu", "score", *workspace))
    assert "no Edu model at" in error_of(cli("edu", "score", *workspace, "--model", "./absent"))

    path = write_jsonl(
        tmp_path / "l.jsonl", [{"text": text, "score": score} for text, score in graded()]
    )
    cli("edu", "train", *workspace, "--labels", path, "--kind", "ngrams", "--language", "French")
    corpus.run()

    (model,) = corpus.folder.glob("edu/models/*")
    scored = rows(
        corpus,
        "select id, score, text from edu_scores inner join documents using (doc_key) order by 2 desc",
    )
    ids, scores, texts = zip(*scored, strict=True)
    assert scores == pytest.approx(Head.read(model).scorer(1)(texts), abs=1e-4)
    assert rows(corpus, "select count(score) from signals") == [(4,)]
    exported = pq.read_table(corpus.folder / "corpus/data/fra_Latn/train").to_pylist()
    assert {(row["id"], row["score"], row["int_score"]) for row in exported} == {
        (ids[at], scores[at], round(scores[at])) for at in (0, 1)
    }
    assert "score" not in pq.read_table(corpus.folder / "corpus/data/rus_Cyrl/train").column_names
    removed = "select id, failed_rules from verdicts where filter_reason = 'edu_top_share'"
    assert dict(rows(corpus, removed)) == {name: ["edu_top_share"] for name in ids[2:]}
    assert dict(rows(corpus, stages))["edu"] == 2
    assert rows(corpus, unmoved) == before
    assert early.stat().st_mtime_ns == written

    moved = Corpus(shutil.move(corpus.folder, tmp_path / "moved"))
    assert moved.edu_score(FRENCH) == 0


def constant_model(path, score):
    zeros = np.zeros(1 << 20, np.float32)
    Head(
        {"kind": "ngrams"}, {"weights": zeros, "rarities": zeros, "bias": np.float32([score])}
    ).write(path)


def test_an_ablations_copy_of_the_workspace_scores_its_changed_texts(built_copy, tmp_path):
    constant_model(model := tmp_path / "model.safetensors", 4)
    cut = {"languages": {"fr": {"thresholds": {"edu_int_score": 3}}}}
    built_copy.edu_score(FRENCH, settings=cut | {"edu_model": str(model)})
    scores = rows(built_copy, "from edu_scores order by all")
    held_out = write_jsonl(tmp_path / "held-out.jsonl", [{"text": articles("swh_Latn")[0]}])
    found = built_copy.ablate(
        "fr", preset="ngram", thresholds={"ours": {"recipe": "fineduck"}}, held_out=held_out
    )
    assert {row.model for row in found.ranks} == {"filters", "ours"}
    assert rows(built_copy, "from edu_scores order by all") == scores


def test_scoring_resumes_and_scores_belong_to_their_model(built_copy, tmp_path, monkeypatch):
    model, seen = tmp_path / "model.safetensors", []
    constant_model(model, 1)
    workspace = Workspace(built_copy.folder)
    workspace.change({"edu_model": str(model)})

    def scorer(texts):
        if len(seen) == 3:
            raise KeyboardInterrupt
        seen.extend(texts)
        return np.ones(len(texts))

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(scoring, "BATCH_ROWS", 1)
        patch.setattr(Head, "scorer", lambda *_: scorer)
        scoring.score(workspace, EDU, FRENCH, InTurn())
    assert [scoring.score(workspace, EDU, FRENCH, InTurn()) for _ in range(2)] == [1, 0]

    constant_model(model, 4)
    with workspace.lock():
        assert scoring.score(workspace, EDU, FRENCH, InTurn()) == 4
    model.unlink()
    assert (
        rows(built_copy, f"select value from ({score_files.query(workspace, FRENCH)})")
        == [(4,)] * 4
    )


def test_new_code_scores_again_only_if_it_is_the_scorers_and_the_model_is_there(
    built_copy, tmp_path, monkeypatch
):
    constant_model(model := tmp_path / "model.safetensors", 1)
    workspace = Workspace(built_copy.folder)
    workspace.change({"edu_model": str(model)})
    with workspace.lock():
        assert scoring.score(workspace, EDU, FRENCH, InTurn()) == 4
        monkeypatch.setattr(code, "everything", lambda: "upgraded")
        assert scoring.score(workspace, EDU, FRENCH, InTurn()) == 0
        monkeypatch.setattr(type(EDU), "code", lambda _: "upgraded")
        away = model.rename(tmp_path / "away")
        assert scoring.score(workspace, EDU, FRENCH, InTurn()) == 0
        away.rename(model)
        assert [scoring.score(workspace, EDU, FRENCH, InTurn()) for _ in range(2)] == [4, 0]


def test_a_score_holds_only_for_the_text_that_it_was_given_to(tmp_path):
    constant_model(tmp_path / "model.safetensors", 1)
    # One extractor keeps the aside, and the other does not.
    pages = [page(text) for text in articles("fra_Latn")]
    pages[0] = pages[0].replace(
        "</article>", "</article><div><p>Le journal paraît chaque matin.</p></div>"
    )
    archive = saved(
        tmp_path / "a.warc.gz",
        b"".join(warc_record(f"https://a.example/{at}", each) for at, each in enumerate(pages)),
    )
    corpus, texts = Corpus(tmp_path / "workspace", workers=1), "select doc_key, text from documents"
    corpus.ingest(archive, settings={"edu_model": tmp_path / "model.safetensors"})
    assert corpus.edu_score() == 4
    before = set(rows(corpus, texts))

    corpus.ingest(settings={"extractor": "resiliparse"})
    corpus.build()
    same = {key for key, _ in before & set(rows(corpus, texts))}
    assert {key for (key,) in rows(corpus, "select doc_key from edu_scores")} == same
    assert 0 < corpus.edu_score() == 4 - len(same)


def test_a_hub_classifier_gives_the_scores_that_transformers_gives(built_copy):
    need_extra("transformers", "edu")
    import transformers

    command = ("edu", "score", "-w", built_copy.folder, "--language", "en", "--workers", 1)
    assert "Scored 4 documents" in cli(*command, "--model", CLASSIFIER).stdout
    scored = rows(
        built_copy,
        "select edited_text, score, model from edu_scores inner join documents using (doc_key)",
    )
    pipeline = transformers.pipeline(
        "text-classification", CLASSIFIER, function_to_apply="none", device="cpu"
    )
    assert len(scored) == 4
    for text, score, model in scored:
        assert score == pytest.approx(pipeline(text, truncation=True)[0]["score"], abs=1e-3)
        assert re.fullmatch(f"{CLASSIFIER}@[0-9a-f]{{40}}", model)


def test_a_head_on_an_encoder_scores_as_it_did_in_training(tmp_path):
    need_extra("transformers", "edu")
    head, found = training.train(Labelled.of(graded(), "test"), CLASSIFIER, threads=1)
    assert found.rank_correlation > 0.9
    head.write(tmp_path / "model")
    texts, truth = zip(*graded(12), strict=True)
    assert Head.read(tmp_path / "model").scorer(1)(texts) == pytest.approx(truth, abs=1)


def test_a_model_without_a_regression_head_is_refused(tmp_path):
    need_extra("transformers", "edu")
    scorers.transformer().transformers.BertConfig(architectures=["BertModel"]).save_pretrained(
        tmp_path
    )
    with pytest.raises(ModelError, match="one score per text"):
        Pretrained.find(str(tmp_path)).classifier(1)
