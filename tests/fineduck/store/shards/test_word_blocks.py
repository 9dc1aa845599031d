"""Signals store words as numbers, and give back exactly what was measured."""

import duckdb
import pyarrow as pa
import pytest

from fineduck.store import database
from fineduck.store.shards import shard_files, word_blocks, word_views
from fineduck.store.workspace import Workspace
from fineduck.udfs.tokenizers.vocabulary import distinct_words
from fineduck.udfs.tokenizers.words import Words
from tests.support import articles

LISTS = ["word_hashes", "word_counts", "part_hashes"]


def measured(language, texts, least):
    words = Words.from_lists(pa.array([text.split() for text in texts]))
    columns, vocabulary = distinct_words(words)
    common = [
        row | {"language": language} for row in vocabulary.to_pylist() if row["count"] >= least
    ]
    spelled = pa.Table.from_pylist(common, shard_files.schema("vocabulary"))
    return pa.table(columns | {"language": [language] * len(texts)}), spelled


def by_document(table):
    return [
        (
            row["doc_key"],
            row["language"],
            row["word_hashes"] and sorted(zip(row["word_hashes"], row["word_counts"], strict=True)),
            row["part_hashes"] and sorted(row["part_hashes"]),
        )
        for row in table.select(["doc_key", "language", *LISTS]).to_pylist()
    ]


def stored(folder, parts, vocabulary):
    signals = word_blocks.conformed(parts)
    keys = pa.array([at.to_bytes(16) for at in range(len(signals))], pa.binary(16))
    signals = signals.set_column(0, "doc_key", keys.cast(pa.uuid()))
    workspace, path = Workspace(folder), folder / "signals" / "shard.parquet"
    with workspace.lock():
        word_blocks.write(
            workspace, signals, shard_files.conformed(vocabulary, "vocabulary"), path, {}
        )
    return signals, path


@pytest.mark.parametrize("least", [1, 3, 10**6])
@pytest.mark.parametrize("prose_share", [None, 0.5])
def test_words_come_back_whether_all_some_or_none_are_spelled(tmp_path, least, prose_share):
    french, spelled = measured("fra_Latn", ["", *articles("fra_Latn"), "l'un l'autre l'un"], least)
    french = french.append_column(
        "prose_share", pa.array([prose_share] * len(french), pa.float64())
    )
    wordless, _ = measured("swh_Latn", ["", "a"], least)
    # A text on which the tokenizer failed has no lists at all.
    failed = [pa.table({"language": [each]}) for each in ("fra_Latn", "tha_Thai")]
    parts = [failed[0], french, wordless[:1], failed[1]]
    # Two batches may both spell a word.
    signals, path = stored(tmp_path, parts, [spelled, spelled])
    again, vocabulary = word_blocks.read(path)
    assert by_document(again) == by_document(signals)
    assert vocabulary.sort_by("word") == spelled.sort_by("word")

    rows = database.files_query([path], {}, only=["tha_Thai"])
    assert duckdb.sql(word_views.query("document_words", rows)).fetchall()[0][1:] == (
        "tha_Thai",
        *[None] * 3,
    )


def test_a_shard_of_no_documents_has_no_words(tmp_path):
    _, path = stored(tmp_path, [], [])
    assert list(map(len, word_blocks.read(path))) == [0, 0]
