"""A person's label decides its document, and lasts."""

import random

import pytest
from sklearn.metrics import cohen_kappa_score

from fineduck import Corpus, FineduckError
from tests.fineduck.stages.teach.support import fates, label_file, truthful
from tests.models.recipe.support import paragraphs, record
from tests.support import articles, cli, page, rows, warc_record, write_jsonl


def test_a_label_decides_its_document_short_of_blocks_and_duplicates(corpus, tmp_path):
    before = fates(corpus)
    given = {
        "note0": "yes",
        "note1": "yes",
        "spam0": "no",
        "spam1": "wrong language",
        "spam2": "not sure",
    }
    given |= dict.fromkeys(["blocked", "second", "english", "good0"], "yes")
    corpus.import_labels(label_file(tmp_path / "amina.csv", given))
    corpus.import_labels(label_file(tmp_path / "juma.csv", {"note1": "no"}))
    assert rows(corpus, "select label from labels where id = 'note1' order by reviewer") == [
        ("keep",),
        ("drop",),
    ]

    assert corpus.build(settings={"remove_where": {"mine": "id = 'good0'"}})
    assert {name: fate for name, fate in fates(corpus).items() if fate != before[name]} == {
        "note0": [None, "reviewer"],
        "good0": [None, "reviewer"],
        "spam0": ["dropped_by_reviewer", None],
        "spam1": ["wrong_language_by_reviewer", None],
        # English is deduplicated after its rules, and a rescued text must not go in twice.
        "english": [None, "reviewer"],
        "english_copy": ["duplicate", "reviewer"],
    }
    assert (before["blocked"][0], before["second"][0]) == ("blocked_url", "duplicate")
    steps = "select documents from funnel where language = 'swh_Latn' and stage in ('mine', 'review') order by 1 desc"
    (reached,), (left,) = rows(corpus, steps)
    assert reached - left == 2

    told = cli("explain", "note0", "-w", corpus.folder).stdout
    assert "a reviewer's label lets it pass" in told and "keep, by amina on 20" in told
    assert {step.step: step.result for step in corpus.explain("note0")[0].steps}[
        "gopher_short_doc"
    ] == "overruled"
    assert "Removed by dropped_by_reviewer" in cli("explain", "spam0", "-w", corpus.folder).stdout

    corpus.import_labels(label_file(tmp_path / "juma.csv", {"arabic0": "no"}))
    assert corpus.build() == ["arb_Arab"]


def test_labels_follow_the_text_to_another_crawl_extractor_and_identifier(tmp_path):
    corpus, (first, second, *_) = Corpus(tmp_path / "workspace", workers=1), articles("swh_Latn")
    french = articles("fra_Latn")[0]
    texts = [
        record("a", [first]),
        record("b", [second]),
        record("c", [french]),
        record("d", paragraphs("d")),
    ]
    corpus.ingest(write_jsonl(tmp_path / "old.jsonl", texts), settings={"lid": "input"})
    corpus.import_labels(
        label_file(tmp_path / "amina.csv", {"a": "no", "b": "yes", "c": "wrong language"})
    )
    corpus.forget(tmp_path / "old.jsonl")

    pages = [
        warc_record(f"https://new.example/{at}", page(text))
        for at, text in enumerate([first, second, french])
    ]
    (tmp_path / "new.warc.gz").write_bytes(b"".join(pages))
    settings = {"lid": "builtin", "extractor": "builtin"}
    corpus.ingest(
        tmp_path / "new.warc.gz",
        settings=settings
        | {
            "thresholds": {"language_score": 1.5},
            "languages": {"fra_Latn": {"thresholds": {"language_score": 0}}},
        },
    )
    corpus.import_labels(label_file(tmp_path / "juma.csv", {"new.example/1": "yes"}))
    corpus.build()
    assert rows(
        corpus,
        "select language, filter_reason, label from verdicts "
        "left join int_documents_labelled using (doc_key, language) order by id",
    ) == [
        ("swh_Latn", "language_score", "drop"),
        ("swh_Latn", None, "keep"),
        # It is filed rightly now.
        ("fra_Latn", None, None),
    ]
    assert [
        step.result
        for step in corpus.explain("new.example/1")[0].steps
        if step.step == "language_score"
    ] == ["overruled"]


def test_agreement_is_cohens_kappa(corpus, tmp_path):
    one, chance = truthful(0, 10), random.Random(0)
    other = {name: keep ^ (chance.random() < 0.2) for name, keep in one.items()}
    corpus.import_labels(label_file(tmp_path / "a.csv", one), label_file(tmp_path / "b.csv", other))
    ((*pair, texts, kappa),) = rows(corpus, "select * exclude (agreement) from reviewer_agreement")
    assert (pair, texts) == (["a", "b"], 40)
    assert kappa == pytest.approx(cohen_kappa_score(list(one.values()), list(other.values())))
    assert f"{kappa:.2f}" in cli("tune", "-w", corpus.folder).stdout


def test_a_damaged_label_is_named_and_nothing_is_built_without_it(corpus, tmp_path):
    corpus.import_labels(label_file(tmp_path / "amina.csv", truthful(0, 1)))
    (path,) = corpus.folder.glob("labels/*.jsonl")
    path.write_text(path.read_text().replace('"drop"', '"maybe"', 1))
    for command in (corpus.build, corpus.check):
        with pytest.raises(FineduckError, match=f"{path.name}, line 3 is no label"):
            command()
