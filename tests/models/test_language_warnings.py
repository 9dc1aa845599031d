"""A build says when the identifier is out of its depth."""

import json
from collections import Counter

import pyarrow as pa

from fineduck import Corpus
from fineduck.stages.ask import known_languages
from fineduck.store.workspace import Workspace
from fineduck.udfs import language
from tests.support import articles, rows, run_models, write_jsonl
from tests.udfs.language.support import invented
from training.identifier import quality
from training.identifier.corpus import is_set_aside

KINDS = "select language, kind from warnings where kind in ('unknown_language', 'poor_fit') order by all"
UNKNOWN = "select 'und_Latn' as language, 10 as documents, 30 as crawl_percent"


def signals(*scores):
    return pa.Table.from_pylist(
        [
            {
                "language": next(iter(own)),
                "language_score": next(iter(own.values())),
                "top_langs": json.dumps({f"{label}_score": score for label, score in own.items()}),
            }
            for own in scores
        ]
    )


def test_much_und_is_weighed_against_the_whole_crawl(tmp_path):
    def crawl(name, text, count):
        return write_jsonl(tmp_path / name, [{"text": f"{at} {text}"} for at in range(count)])

    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(
        crawl("a.jsonl", invented()[0], 10), crawl("b.jsonl", articles("fra_Latn")[0], 30)
    )
    corpus.build(["und_Latn"])
    assert rows(corpus, KINDS) == [("und_Latn", "unknown_language")]
    assert rows(corpus, "select message[:11] from warnings") == [("25% or more",)]
    corpus.ingest(crawl("c.jsonl", articles("fra_Latn")[1], 100))
    corpus.build()
    assert rows(corpus, KINDS) == []


def test_a_language_whose_documents_raise_doubts_fits_badly():
    doubted, sure = {"kin_Latn": 0.8, "und_Latn": 0.2}, {"fra_Latn": 1.0}
    unknown = {"und_Latn": 0.7, "kin_Latn": 0.3}
    inputs = {
        "workspace.signals": signals(
            *[doubted, sure, unknown] * 10, {"fra_Latn": 0.6, "und_Latn": 0.4}
        ),
        "workspace.unknown_languages": UNKNOWN,
    }
    connection = run_models(["int_language_warnings"], inputs)
    found = dict(connection.sql("select language, message from int_language_warnings").fetchall())
    assert found.keys() == {"kin_Latn", "und_Latn"} and "close to kin_Latn" in found["und_Latn"]


def test_most_unknown_neighbours_are_pointed_out_and_few_known_languages(shared):
    test = quality.held_out_web(shared).only(is_set_aside)
    model, shares = language.load("builtin"), []
    for hidden in (test.labels, None):
        found = signals(
            *(
                {name.replace("und", "und_Latn"): score for name, score in ranking}
                for ranking in model(pa.array(test.texts), hidden)
            )
        )
        inputs = {"workspace.signals": found, "workspace.unknown_languages": f"{UNKNOWN} limit 0"}
        connection = run_models(["int_language_warnings"], inputs)
        sizes = Counter(label for label in found["language"].to_pylist() if label != "und_Latn")
        warned = connection.sql("from int_language_warnings").fetchall()
        shares.append(len(warned) / sum(size >= 10 for size in sizes.values()))
    print(shares)
    assert shares[0] > 0.5 and shares[1] < 0.1


def test_a_learned_languages_close_calls_count_both_ways(tmp_path):
    scores = signals(
        {"qaa_Latn": 0.95, "kin_Latn": 0.05},
        {"qaa_Latn": 0.6, "kin_Latn": 0.4},
        {"kin_Latn": 0.5, "qaa_Latn": 0.3, "run_Latn": 0.2},
        {"und_Latn": 0.8, "qaa_Latn": 0.2},
    )
    workspace = Workspace(tmp_path)
    workspace.change({"learn_language": {"qaa_Latn": "a", "qab_Latn": "b"}})
    assert known_languages.found(run_models([], {"workspace.signals": scores}), workspace) == [
        known_languages.Found("qaa_Latn", 2, 0.77, 1, {"kin_Latn": 2, "und_Latn": 1}),
        known_languages.Found("qab_Latn", 0, None, 0, {}),
    ]
