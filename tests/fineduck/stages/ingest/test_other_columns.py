"""An input's other columns are stored with their types, and rules read them."""

import json
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import reduce

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings, strategies

from fineduck import Corpus, FineduckError
from fineduck.extract import limits
from fineduck.extract.tables import column_types
from tests.extract.support import SWAHILI, records, saved
from tests.models.recipe.support import paragraphs
from tests.support import cli, error_of, rows, write_jsonl

TYPED = {
    "small": pa.array([-3], pa.int8()),
    "huge": pa.array([2**64 - 1], pa.uint64()),
    "single": pa.array([0.1], pa.float32()),
    "price": [Decimal("12345678901234567890.12")],
    "day": [date(1999, 12, 31)],
    "moment": [datetime(2020, 1, 2, 3, 4, 5, 678901, UTC)],
    "wait": [timedelta(seconds=90)],
    "raw": [b'\xff\0\\x"'],
    "tags": [["a", None]],
    "counts": pa.array([[("it's", 1)]], pa.map_(pa.string(), pa.int32())),
    "meta": [{'a "b"': [{"n": 1}], "url": "https://example.org/"}],
    "{{ 1 }}'; --": ["text"],
}


def ingested(folder, *inputs, **more):
    corpus = Corpus(folder / "workspace", workers=1)
    corpus.ingest([f"swh_Latn={each}" for each in inputs], settings={"lid": "input", **more})
    return corpus


def hplt(count=12, **more):
    return [
        {
            "id": f"d{at}",
            "text": "\n".join(paragraphs(at)),
            "doc_scores": [at, 9.5],
            "web-register": {"MT": at / 10},
            "words": at,
            **more,
        }
        for at in range(count)
    ]


@pytest.mark.parametrize("kind", ["parquet", "arrow"])
def test_typed_columns_read_as_duckdb_reads_the_table_itself(tmp_path, kind):
    import duckdb

    table = pa.table({"text": SWAHILI[:1], **TYPED})
    pq.write_table(table, tmp_path / "rows.parquet")
    with pa.ipc.new_file(tmp_path / "rows.arrow", table.schema) as writer:
        writer.write_table(table)
    corpus = ingested(tmp_path, tmp_path / f"rows.{kind}")
    found = corpus.arrow("from input_columns").drop_columns("doc_key")
    expected = duckdb.from_arrow(table.drop_columns("text")).to_arrow_table()
    expected = expected.rename_columns([*list(TYPED)[:-1], "{{_1_}}';_"])
    assert found.select(expected.column_names) == expected
    assert rows(corpus, "select url from documents") == [("https://example.org/",)]


def test_a_spreadsheets_cells_get_the_types_that_they_spell(tmp_path):
    lines = [
        ";Text;Quality Score;Code;OK;n;n",
        "0;moja;0.5;007;TRUE;1;a",
        "1;mbili;NA;12;false;#N/A;b",
    ]
    corpus = ingested(tmp_path, saved(tmp_path / "rows.csv", "\r\n".join(lines)))
    assert corpus.arrow("select * exclude (doc_key) from input_columns order by 1").to_pylist() == [
        {"code": "007", "n": 1, "n_2": "a", "ok": True, "quality_score": 0.5},
        {"code": "12", "n": None, "n_2": "b", "ok": False, "quality_score": None},
    ]
    with pytest.raises(FineduckError, match=r"The column code is text.*try_cast"):
        corpus.build(settings={"remove_where": {"low": "code < 10"}})


def test_inputs_that_disagree_on_a_type_lose_no_value(tmp_path):
    values = [{"a": 1, "b": {"x": 1}, "c": [1]}, {"a": 2.5, "b": {"y": "z"}, "c": "free"}]
    files = [
        write_jsonl(tmp_path / f"{at}.jsonl", [{"text": text, **more}])
        for at, (text, more) in enumerate(zip(SWAHILI, values, strict=False))
    ]
    assert rows(ingested(tmp_path, *files), "select a, b, c from input_columns order by a") == [
        (1.0, {"x": 1, "y": None}, "[1]"),
        (2.5, {"x": None, "y": "z"}, "free"),
    ]


VALUES = strategies.recursive(
    strategies.none() | strategies.booleans() | strategies.integers() | strategies.floats(),
    lambda inner: (
        strategies.lists(inner, max_size=2)
        | strategies.dictionaries(strategies.sampled_from("abA"), inner, max_size=2)
    ),
    max_leaves=4,
)


@settings(derandomize=True, deadline=None)
@given(strategies.lists(VALUES, min_size=2, max_size=4))
def test_a_columns_type_does_not_depend_on_the_order_of_its_rows(values):
    kinds = list(map(column_types.of_value, values))
    assert reduce(column_types.joined, kinds) == reduce(column_types.joined, kinds[::-1])


def test_a_value_past_the_limit_is_named_and_costs_no_document(tmp_path):
    row = {"text": "a", "html": "x" * limits.OTHER_VALUE_CHARACTERS, "kept": 1, "gap": float("nan")}
    wide = {"text": "b", **{f"c{at}": at for at in range(2 * limits.OTHER_COLUMNS)}}
    notes = []
    first, second = records(write_jsonl(tmp_path / "rows.jsonl", [row, wide]), note=notes.append)
    assert json.loads(first.others) == {"kept": 1}
    assert second.payload == b"b" and len(second.other_types) == limits.OTHER_COLUMNS
    assert "'html' has values of over 65,536" in notes[0] and "over 200 other columns" in notes[1]


def test_rules_and_compare_read_columns_whose_edit_changes_no_key(tmp_path):
    path = write_jsonl(
        tmp_path / "rows.jsonl", [{"id": r["id"], "text": r["text"]} for r in hplt()]
    )
    keys = "select doc_key from documents order by id"
    before = rows(ingested(tmp_path, path), keys)
    rule = "doc_scores[1] < 2 or web_register.mt > 1 or (input_words = 5 and words > 100)"
    # The rule comes with the first input that has its columns.
    corpus = ingested(tmp_path, write_jsonl(path, hplt()), remove_where={"poor": rule})
    corpus.build()
    assert rows(corpus, keys) == before
    failed = "select list(id order by id) from verdicts where 'poor' in failed_rules"
    assert rows(corpus, failed) == [(["d0", "d1", "d11", "d5"],)]
    assert corpus.compare("doc_scores[1] > 5").metrics[0].metric == "input_words"
    assert (
        corpus.what_if(remove_where={"poor": "doc_scores[2] > 9"}).languages[0].documents_after == 0
    )
    inputs = corpus.lineage("int_rule_failures.failed_rules")[0].inputs
    assert "workspace.input_columns.doc_scores" in inputs

    ingested(tmp_path, write_jsonl(path, hplt(doc_scores=[5]))).build()
    assert rows(corpus, failed) == [(["d11", "d5"],)] and rows(corpus, keys) == before
    with pytest.raises(FineduckError, match="Did you mean 'doc_scores'"):
        corpus.build(settings={"remove_where": {"typo": "doc_score[1] < 2"}})

    for lost in (corpus.folder / "documents").glob("*.parquet"):
        lost.unlink()
    corpus.check(repair=True)
    assert rows(corpus, "select distinct doc_scores from input_columns") == [([5],)]


def test_a_rule_on_a_column_that_no_input_has_is_refused_before_any_work(tmp_path):
    path = write_jsonl(tmp_path / "rows.jsonl", hplt(2))
    saved(tmp_path / "workspace/fineduck.toml", "format = 2\n[remove_where]\na = 'scores[1] < 2'")
    result = cli("ingest", "-w", tmp_path / "workspace", path)
    assert "remove_where.a: unknown column scores" in error_of(result)
    assert "Reading" not in result.stderr


def test_of_two_copies_of_a_table_the_one_with_more_columns_counts(tmp_path, capsys):
    scored = write_jsonl(tmp_path / "scored.jsonl", hplt(2, score=1))
    corpus = ingested(tmp_path, scored, write_jsonl(tmp_path / "plain.jsonl", hplt(2)))
    assert "plain.jsonl has the documents of another input" in capsys.readouterr().err
    assert rows(corpus, "select input_score from input_columns") == [(1,), (1,)]
