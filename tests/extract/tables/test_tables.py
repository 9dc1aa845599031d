import gzip
import json
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import zstandard

from fineduck.extract import InputError, limits
from fineduck.extract.tables.dates import read_date
from tests.extract.support import FRENCH, records, results, saved
from tests.support import page, write_jsonl

MOMENT = datetime(2024, 5, 18, 1, 58, 10)
URL = "https://example.org/a"
FIELDS = {"url": URL, "date": "2024-05-18T01:58:10Z", "dump": "D"}
DUMPS = {
    "fineweb2": {"id": "x", **FIELDS, "language": "fra", "language_script": "Latn"},
    "hplt": {
        "id": "x",
        "u": URL,
        "ts": FIELDS["date"],
        "collection": "D",
        "lang": ["fra_Latn", "oci_Latn"],
    },
    "datatrove": {"id": "x", "metadata": {**FIELDS, "language": "fra", "language_script": "Latn"}},
}


@pytest.mark.parametrize("dump", DUMPS)
@pytest.mark.parametrize("suffix", ["jsonl", "jsonl.gz", "jsonl.zst", "parquet"])
def test_known_dumps_go_in_as_they_are(tmp_path, dump, suffix):
    row, path = {"text": "Bonjour", **DUMPS[dump]}, tmp_path / f"a.{suffix}"
    if suffix == "parquet":
        pq.write_table(pa.Table.from_pylist([row]), path)
    else:
        pack = {"jsonl": bytes, "jsonl.gz": gzip.compress, "jsonl.zst": zstandard.compress}[suffix]
        saved(path, pack(json.dumps(row).encode()))
    (record,) = records(path)
    assert (record.payload, record.id, record.url) == (b"Bonjour", "x", URL)
    assert (record.date, record.dump, record.language) == (MOMENT, "D", "fra_Latn")


def test_columns_of_other_names_and_types(tmp_path):
    moments = pa.array([1715997490_000_000_123], pa.timestamp("ns", "Asia/Tokyo"))
    table = pa.table({"Body": pa.array(["a"]).dictionary_encode(), "n": [7], "seen": moments})
    pq.write_table(table, path := tmp_path / "a.parquet")
    with pytest.raises(
        InputError, match=r"no column 'text' \(it has: Body, n, seen\).*--text-column"
    ):
        records(path)
    (record,) = records(path, columns={"text": "body", "id": "n", "date": "seen"})
    assert (record.payload, record.id) == (b"a", "7")
    assert pa.array([record.date], pa.timestamp("us")).to_pylist() == [MOMENT]


def test_a_cut_parquet_file_is_refused(tmp_path):
    pq.write_table(pa.table({"text": FRENCH}), path := tmp_path / "a.parquet")
    with pytest.raises(InputError, match="damaged Parquet"):
        records(saved(path, path.read_bytes()[:-20]))


def test_a_bad_line_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_BYTES", 100)
    lines = [b'{"text": "a"}', b'{"text": ', b"", b"[1]", b'{"text": null}', b'{"text": "\xe9"}']
    path = saved(tmp_path / "a.jsonl", b"\n".join([*lines, b"x" * 500, b'{"text": "\\ud800b"}']))
    assert [record.position for record in records(path)] == [1, 2, 4, 5, 6, 7, 8]
    reasons = ["invalid_json", "invalid_json", "no_text", "invalid_utf8", "record_too_large"]
    assert results(path) == ["a", *(f"<{reason}>" for reason in reasons), "?b"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '[\n{"text": "a"},\n{"text" "b"}\n]', "line 3: not valid JSON"),
        ("a.json", "[[1, 2], [3, 4]]", "not JSON with named fields"),
        ("a.json", '[{"text": "café"}]'.encode("cp1252"), "line 1: not UTF-8.*--encoding"),
        ("a.jsonl", '{"text": "a"}'.encode("utf-16-le"), "--encoding utf-16-le"),
        ("a.csv", "text\ncafé\n".encode("cp1252"), "line 2: not UTF-8.*--encoding windows-1252"),
        ("a.csv", 'id,text\n1,ok\n2,"never closed\n3,b\n', "line 3: .*Quote"),
        ("a.csv", "text,id,text\na,1,b\n", "two columns named 'text'"),
        ("a.csv", "text,date\na,01/02/2024\n", "line 2: the date 01/02/2024 .*--date-order"),
    ],
)
def test_a_file_that_could_be_misread_is_refused(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        records(saved(tmp_path / name, content))


def test_a_row_with_other_cells_than_the_header_is_skipped(tmp_path):
    path = saved(tmp_path / "a.csv", 'id,text\n1,"a,\nb"\n2,c,d\n3\n4,e\n')
    assert results(path) == ["a,\nb", "<wrong_column_count>", "<wrong_column_count>", "e"]


@pytest.mark.parametrize(
    "spelling",
    [
        *("2024-05-18T03:58:10+02:00", "2024-05-18 01:58:10 UTC", "2024/05/18 01:58:10"),
        *("18.05.2024 01:58:10", "5/18/2024 1:58:10 AM", "Sat, 18 May 2024 01:58:10 GMT"),
        *("20240518015810", 1715997490, 1715997490000, "45430.08206"),
    ],
)
def test_date_spellings(spelling):
    assert read_date(spelling, None) == MOMENT


def test_the_date_order_decides_only_where_the_year_is_last():
    assert read_date("Thu 01/02/2024", "dmy") == read_date("2/1/24", "mdy") == datetime(2024, 2, 1)
    assert read_date("2024/02/01", "dmy") == datetime(2024, 2, 1)


@pytest.mark.parametrize("spelling", ["yesterday", "18 May", "42", "18 May 2024 01:58 IST"])
def test_what_names_no_one_moment_is_no_date(spelling):
    with pytest.raises(ValueError):
        read_date(spelling, None)


def test_a_folder_gives_its_documents_and_data_files_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path / "site/a.html", page(FRENCH[0]))
    saved(tmp_path / "site/sub/b.TXT", FRENCH[1])
    saved(tmp_path / "site/sub/c.txt.gz", gzip.compress(FRENCH[2].encode()))
    write_jsonl(tmp_path / "site/d.jsonl", [{"text": FRENCH[3]}])
    for other in ("README.md", "logo.png", ".git/e.txt", "dataset_info.json"):
        saved(tmp_path / "site" / other, "no document")
    for own in ("fineduck.toml", "documents/f.parquet"):
        saved(tmp_path / "site/workspace" / own, "")
    assert sorted(results("site", "./site/sub", "site/*.html")) == sorted(FRENCH)
    assert results("site/sub/b.TXT", "./site/sub/c.*") == FRENCH[1:3]
