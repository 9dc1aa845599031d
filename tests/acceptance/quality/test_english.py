"""The `fineweb` recipe keeps and edits what datatrove's does, and deduplicates within each dump."""

import json
import subprocess

import polars as pl
import pyarrow.parquet as pq
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from benchmarks import data
from fineduck import Corpus
from tests.support import articles, as_ingested, rows, write_jsonl

pytestmark = pytest.mark.figures


def test_english_verdicts_and_edits_agree_with_datatrove(shared, peer, full_size, tmp_path):
    path = tmp_path / "english.parquet"
    documents = data.web_documents(["eng_Latn"], None if full_size else 300)
    documents.write_parquet(path)
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(path, settings={"lid": "input"})
    corpus.build()

    stored, garbled = as_ingested(corpus, tmp_path)
    output = subprocess.run(
        data.peer_command("english.py", stored), capture_output=True, check=True
    )
    theirs = pl.DataFrame(json.loads(output.stdout), infer_schema_length=None)
    both = corpus.polars(
        "select verdicts.id, failed_rules[1] as reason, edited_text, edited_text <> text as is_edited "
        "from verdicts inner join documents using (doc_key)"
    ).join(theirs, on="id")
    agrees = pl.col("reason").is_null() == pl.col("peer_reason").is_null()
    same_reason = pl.col("reason").eq_missing(pl.col("peer_reason"))
    kept = both.filter(pl.col("reason").is_null() & pl.col("peer_reason").is_null())
    differing = kept.filter(pl.col("edited_text") != pl.col("peer_text"))
    print(
        f"\n{len(both)} documents: same verdict {both.select(agrees.sum()).item()}, "
        f"same reason {both.select(same_reason.sum()).item()}; both keep {len(kept)}, "
        f"of which C4 edits {kept['is_edited'].sum()} and {len(differing)} differ",
        both.filter(~same_reason).select("id", "reason", "peer_reason"),
    )

    assert len(both) + garbled == len(documents) and garbled < 0.005 * len(documents)
    assert both.select(agrees.mean()).item() >= 0.995
    assert both.select(same_reason.mean()).item() >= 0.98
    assert kept["is_edited"].any()
    assert differing.is_empty()


@pytest.fixture(scope="module")
def two_dumps(tmp_path_factory):
    """In English and in French, one page twice in each of two dumps, and another page once."""
    folder = tmp_path_factory.mktemp("dumps")
    records = []
    for language in ("eng_Latn", "fra_Latn"):
        repeated, single, *_ = articles(language)
        # C4 drops this line, so the English copies are equal only once they are edited.
        notice = "\nPlease enable JavaScript to see the comments." if language == "eng_Latn" else ""
        for name, text, dump, date in [
            ("a1", repeated + notice, "A", "2023-01-01"),
            ("a2", repeated, "A", "2023-01-02"),
            ("b1", repeated, "B", "2024-01-01"),
            ("b2", repeated, "B", "2024-01-02"),
            ("single", single, "B", "2024-01-03"),
        ]:
            records.append(
                {"id": name, "text": text, "dump": dump, "date": date, "language": language}
            )
    corpus = Corpus(folder / "workspace", workers=1)
    corpus.ingest(write_jsonl(folder / "pages.jsonl", records), settings={"lid": "input"})
    return corpus


PER_DUMP = [("a1", 2), ("b1", 2), ("single", 1)]
GLOBAL = [("a1", 4), ("single", 1)]


@pytest.mark.parametrize(
    ("english", "french", "kept_english", "kept_french"),
    [
        ({}, {}, PER_DUMP, GLOBAL),
        ({"recipe": "fineweb2"}, {"dedup_scope": "dump"}, GLOBAL, PER_DUMP),
        ({"dedup_scope": "global"}, {}, GLOBAL, GLOBAL),
    ],
)
def test_a_page_in_two_dumps(two_dumps, english, french, kept_english, kept_french):
    unset = {"dedup_scope": None, "recipe": None}
    two_dumps.build(
        settings={"languages": {"eng_Latn": unset | english, "fra_Latn": unset | french}}
    )
    for language, expected in [("eng_Latn", kept_english), ("fra_Latn", kept_french)]:
        kept = (
            "select id, minhash_cluster_size from verdicts where kept and language = ? order by id"
        )
        assert rows(two_dumps, kept, language) == expected
        scopes = "select scope, is_chosen, dumps, documents from dedup_scopes where language = ? order by scope"
        assert rows(two_dumps, scopes, language) == [
            ("dump", expected == PER_DUMP, 2, 3),
            ("global", expected == GLOBAL, 2, 2),
        ]


def test_the_export_has_the_edited_text_and_counts_all_its_tokens(two_dumps, tmp_path):
    tokenizer = Tokenizer(models.WordLevel({"?": 0}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.enable_truncation(8)
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    two_dumps.export(
        ["eng_Latn"],
        settings={
            "languages": {"eng_Latn": {"recipe": "fineweb", "dedup_scope": "dump"}},
            "export": {"subword_tokenizer": str(tmp_path / "tokenizer.json")},
        },
    )
    exported = pq.read_table(two_dumps.folder / "corpus/data/eng_Latn/train").to_pylist()
    assert sorted((row["id"], row["weight"]) for row in exported) == [
        ("a1", 1),
        ("b1", 1),
        ("single", 1),
    ]
    for row in exported:
        assert "JavaScript" not in row["text"]
        assert row["token_count"] == len(row["text"].split()) > 8
