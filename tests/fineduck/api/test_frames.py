"""Tables in memory as inputs. The oracle is the same rows in a JSONL file."""

import json
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fineduck import Corpus, FineduckError
from fineduck.api.frames import files
from fineduck.api.frames.reading import inputs_in
from tests.support import articles, cli, rows, write_jsonl

ROWS = [
    {"id": f"d{at}", "text": text, "url": f"https://a.example/{at}" if at else None}
    for at, text in enumerate(articles("hin_Deva"))
]
TABLE = pa.Table.from_pylist(ROWS)
DOCUMENTS = "select doc_key, id, text, url from documents order by id"


@pytest.fixture(scope="module")
def datasets():
    import datasets

    return datasets


@pytest.fixture
def corpus(tmp_path):
    return Corpus(tmp_path / "workspace", workers=1)


@pytest.fixture
def saved(tmp_path):
    """Return a function that gives a table as the workspace would hold it."""

    def save(table):
        (frame,) = inputs_in(table)
        files.digest_of(frame, tmp_path / "copy.parquet")
        return pq.read_table(tmp_path / "copy.parquet")

    return save


def copies(corpus):
    return sorted(corpus.folder.glob("frames/**/*.parquet"))


def ids(corpus):
    return [name for (name,) in rows(corpus, "select id from documents order by id")]


def test_every_kind_of_table_is_the_same_input_and_has_a_files_keys(corpus, tmp_path, datasets):
    from_file = Corpus(tmp_path / "from-file", workers=1)
    from_file.ingest(write_jsonl(tmp_path / "rows.jsonl", ROWS))
    extra = {"id": "x", "text": "Left out.", "url": None}
    data = datasets.Dataset.from_list([extra, *reversed(ROWS)])
    corpus.ingest(pd.DataFrame(ROWS).set_index("id"))
    (copy,) = copies(corpus)
    corpus.ingest(
        pl.DataFrame(ROWS),
        pl.LazyFrame([*ROWS, extra]).filter(pl.col("id") != "x"),
        [pd.DataFrame(ROWS, index=[7, 5, 3, 1]), TABLE, TABLE.to_batches()[0]],
        TABLE.to_reader(1),
        iter(TABLE.to_batches(3)),
        data.shuffle(seed=1).filter(lambda row: row["id"] != "x").sort("id").with_format("numpy"),
        data.select([4, 3, 2, 1]).to_iterable_dataset(),
    )
    assert rows(corpus, DOCUMENTS) == rows(from_file, DOCUMENTS)
    assert len(ids(corpus)) == 4
    listed = json.loads(cli("inputs", "--format", "json", "-w", corpus.folder).stdout)
    assert [each["input"] for each in listed] == [str(copy)] == list(map(str, copies(corpus)))

    with pytest.raises(FineduckError, match="the Arrow table, as it is now, is no input"):
        corpus.forget(TABLE[:2])
    assert corpus.forget(pl.DataFrame(ROWS)) == 1
    assert copies(corpus) == ids(corpus) == []


def test_a_name_makes_an_edited_table_replace_the_old_one(corpus, capsys):
    corpus.ingest(TABLE[:1])
    corpus.ingest(TABLE[1:2])
    assert "Added beside 1 earlier table" in capsys.readouterr().err
    corpus.ingest(TABLE[1:2], references=TABLE, name="Mine")
    corpus.ingest(TABLE[2:], name="mine")
    assert ids(corpus) == ["d0", "d2", "d3"]
    assert rows(corpus, "select count(*) from workspace.reference_signals") == [(4,)]
    before = copies(corpus)
    assert len(before) == 3

    with pytest.raises(FineduckError, match="no column 'text'"):
        corpus.ingest(TABLE.drop_columns("text"), name="mine")
    assert (ids(corpus), copies(corpus)) == (["d0", "d2", "d3"], before)
    assert "Forgot 2 inputs" in cli("forget", "mine", "-w", corpus.folder).stdout
    assert ids(corpus) == ["d0"]
    assert corpus.forget(*copies(corpus)) == 1
    assert not (corpus.folder / "frames").exists()


def test_an_edit_of_another_column_alone_arrives_with_its_type(corpus):
    # Either of two such tables may be the one that is measured first.
    for grade in (1, 2, 1):
        corpus.ingest(pd.DataFrame(ROWS[:1]).assign(grade=grade, tags=[["a"]]), name="mine")
        assert rows(
            corpus, "select id, grade, tags from documents join input_columns using (doc_key)"
        ) == [("d0", grade, ["a"])]


def test_a_moved_workspace_reads_its_table_again(corpus, tmp_path):
    corpus.ingest(TABLE, name="mine")
    before = rows(corpus, DOCUMENTS)
    moved = Corpus(shutil.move(corpus.folder, tmp_path / "moved [1]"), workers=1)
    next(moved.folder.glob("documents/*.parquet")).unlink()
    (fault,) = faults = moved.check()
    assert repr(faults).startswith(f"{fault.path} is missing.\nFound 1 fault. Run `fineduck check")
    assert repr(moved.check(repair=True)).endswith("is missing.\nRepaired 1 fault.")
    assert rows(moved, DOCUMENTS) == before

    moved.ingest(settings={"only_language": ["tha_Thai"]})
    assert ids(moved) == []
    moved.ingest(TABLE, settings={"only_language": None})
    assert rows(moved, DOCUMENTS) == before
    shutil.rmtree(moved.folder / "frames")
    assert moved.forget("mine") == 1


def changing():
    yield pa.record_batch({"text": ["a"], "score": [1]})
    yield pa.record_batch({"text": ["b"], "score": ["high"]})


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (
            pl.DataFrame({"body": ["a"]}),
            r"^the Polars frame has no column 'text' \(it has: body\). .*settings={\"columns\"",
        ),
        (pa.table({"text": ["a"], "date": ["1/2/2020"]}), "^the Arrow table, row 1: .*date_order"),
        (pd.DataFrame([["a", "b"]], columns=["text", "text"]), "two columns named 'text'"),
        (pd.DataFrame(), "the pandas frame cannot be read: it has no columns"),
        (pl.DataFrame({"text": ["a"], "thing": [object()]}), "'thing' holds Python objects"),
        (pl.LazyFrame({"text": ["a"]}).select(pl.col("text").cast(int)), "Polars frame cannot be"),
        (changing(), "'score' changes from int64"),
        ({"text": ["a"]}, "pyarrow.table"),
    ],
)
def test_a_refused_table_is_named_and_leaves_nothing(corpus, table, message):
    with pytest.raises(FineduckError, match=message) as caught:
        corpus.ingest(TABLE, table)
    assert str(corpus.folder) not in str(caught.value)
    assert {path.name for path in corpus.folder.rglob("*")} <= {".state", "lock"}


@pytest.mark.parametrize(("given", "name"), [(TABLE, "../up"), (TABLE, ""), ("a.jsonl", "mine")])
def test_a_name_must_be_plain_and_have_a_table(corpus, given, name):
    with pytest.raises(FineduckError, match=r"cannot name a table|is for a table"):
        corpus.ingest(given, name=name)
    assert not corpus.folder.exists()


def test_pandas_columns_keep_their_values(saved, capsys):
    day = datetime(2024, 5, 1, tzinfo=UTC)
    frame = pd.DataFrame(
        {
            "text": pd.Series(["a\ud800", np.nan], dtype=object),
            "licence": pd.Categorical(["mit", None]),
            "score": [0.5, np.nan],
            "count": pd.array([1, None], "Int64"),
            "date": [day, pd.NaT],
            "meta": [{"tags": ["x"]}, None],
            "price": [Decimal("1.50"), None],
            "mixed": [1, "one"],
            "letters": [["x"], "yz"],
            "when": pd.Series([day, 5], dtype=object),
            "empty": [{}, {}],
            "bin": pd.cut([1, 5], [0, 2, 9]),
            7: [True, False],
        }
    ).rename_axis("id")
    assert saved(frame).to_pydict() == {
        "id": [0, 1],
        "text": ["a?", None],
        "licence": ["mit", None],
        "score": [0.5, None],
        "count": [1, None],
        "date": [day, None],
        "meta": [{"tags": ["x"]}, None],
        "price": [Decimal("1.50"), None],
        "mixed": ["1", "one"],
        "letters": ['["x"]', "yz"],
        "when": [str(day), "5"],
        "empty": ["{}", "{}"],
        "bin": ["(0, 2]", "(2, 9]"],
        "7": [True, False],
    }
    assert capsys.readouterr().err.count("are read as text") == 4
    assert saved(frame.set_index("score", drop=False)).column_names.count("score") == 1


def test_polars_columns_keep_their_values(saved):
    frame = pl.DataFrame({"text": ["a", "b"], "small": [1, None], "at": [1, 2]}).with_columns(
        pl.col("small").cast(pl.Int8),
        pl.col("at").cast(pl.Datetime("us", "Asia/Tokyo")),
        kind=pl.col("text").cast(pl.Enum(["b", "a"])),
        tags=pl.concat_list(pl.col("text").cast(pl.Categorical)),
        inner=pl.struct("text", "small"),
    )
    table = saved(frame)
    assert table.to_pylist() == frame.to_dicts()
    assert table.schema.types[1:3] == [pa.int8(), pa.timestamp("us", "Asia/Tokyo")]


def test_a_data_set_gives_its_labels_names_and_no_split_unasked(corpus, saved, datasets):
    data = datasets.Dataset.from_dict({"text": ["a", "b", "c"], "language": [1, -1, 0]})
    data = data.cast_column("language", datasets.ClassLabel(names=["fr", "sw"]))
    for each in (data, data.to_iterable_dataset()):
        assert saved(each)["language"].to_pylist() == ["sw", None, "fr"]
    assert saved(data.select([])).column_names == ["text", "language"]
    with pytest.raises(FineduckError, match=r"splits \(train, test\)"):
        corpus.ingest(datasets.DatasetDict(train=data, test=data))
    with pytest.raises(FineduckError, match="transform"):
        corpus.ingest(data.with_transform(lambda rows: {"text": rows["language"]}))


def test_a_stream_is_held_a_row_group_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "ROW_GROUP_BYTES", 1 << 20)
    start, held = pa.total_allocated_bytes(), []

    def batches():
        for number in range(80):
            held.append(pa.total_allocated_bytes() - start)
            yield pa.record_batch({"text": [f"{number} {at} " * 500 for at in range(100)]})

    files.digest_of(*inputs_in(batches()), tmp_path / "copy.parquet")
    assert pq.read_table(tmp_path / "copy.parquet").nbytes > 20 << 20
    assert max(held) < 5 << 20


def test_telling_a_table_from_a_path_imports_no_library_of_tables():
    program = (
        "import sys; from fineduck.api.frames.reading import inputs_in; "
        "list(inputs_in(['a.jsonl'])); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"pandas", "datasets", "polars"} & set(loaded)
