import base64
import gzip
import json
import math
from datetime import UTC, date, datetime, time
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fineduck import Corpus, FineduckError
from tests.extract.support import FRENCH, SWAHILI, exported
from tests.fineduck.stages.export.support import loaded, section
from tests.support import cli, error_of, write_jsonl

VALUES = {
    "terms": pa.array(["see /home/me or me@mail.org"]),
    "scores": pa.array([[0.5, None]]),
    "about": pa.array([{"site": "a", "tags": [{"n": 1, "on": date(2020, 1, 2)}]}]),
    "seen": pa.array([datetime(2024, 5, 1, 10, 0, 0, 500, UTC)]),
    "price": pa.array([Decimal("12345678901234567.89")], pa.decimal128(20, 2)),
    "hash": pa.array([2**64 - 1], pa.uint64()),
    "copy": pa.array([True]),
    "raw": pa.array([b"\x00\xff"]),
    "at": pa.array([time(9, 30)]),
    "ratio": pa.array([math.inf]),
    "pairs": pa.array([[("k", 1)]], pa.map_(pa.string(), pa.int32())),
    "weight": pa.array([7], pa.int16()),
}


def refuse(constant):
    raise ValueError(f"{constant} is not JSON")


def test_kept_columns_load_with_their_types_in_both_formats(tmp_path):
    texts = {"id": ["kept", "removed"], "text": [FRENCH[0], FRENCH[1][:150]]}
    twice = {name: pa.concat_arrays([each, each]) for name, each in VALUES.items()}
    pq.write_table(pa.table(texts | twice), tmp_path / "a.parquet")
    plain = write_jsonl(tmp_path / "b.jsonl", [{"id": "bare", "text": SWAHILI[0]}])
    corpus = Corpus(tmp_path / "workspace", workers=1)
    names = [*map(str.upper, VALUES), "about.site", "words", "url"]
    result = cli(
        *("run", tmp_path / "a.parquet", plain, "-w", corpus.folder, "--workers", 1, "--removed"),
        *(each for name in names for each in ("--keep-column", name)),
    )
    assert "the inputs' is exported as input_weight." in result.stderr
    assert "not masked: about, about_site," in section(corpus, "Known limits")
    # Now the languages' columns differ.
    corpus.export(["fr"], settings={"export": {"keep_columns": [*names, "lines"]}})
    lines = tmp_path / "lines"
    corpus.export(settings={"export": {"file_format": "jsonl", "output": str(lines)}})
    for path in lines.glob("data/*/*/*"):
        assert json.loads(gzip.decompress(path.read_bytes()), parse_constant=refuse)

    types = {name: each.type for name, each in VALUES.items()}
    expected = {name: each[0].as_py() for name, each in VALUES.items()}
    for each in (types, expected):
        each["input_weight"] = each.pop("weight")
    types |= {"pairs": pa.list_(pa.struct({"key": pa.string(), "value": pa.int32()}))}
    expected |= {"pairs": [{"key": "k", "value": 1}], "about_site": "a"}
    as_json = {"raw": base64.b64encode(expected["raw"]).decode(), "at": "09:30:00", "ratio": None}
    folders = (corpus.folder / "corpus", lines)
    found = loaded(
        tmp_path / "cache",
        *((folder, name) for folder in folders for name in ("", "fra_Latn_removed")),
    )
    for (whole, removed), other in zip((found[:2], found[2:]), ({}, as_json), strict=True):
        bare, kept = sorted(whole.to_pylist(), key=lambda row: row["id"])
        for row in (kept, *removed.to_pylist()):
            assert {name: row[name] for name in expected} == expected | other
        assert {bare[name] for name in expected} == {None}
        assert (kept["weight"], bare["id"], len(removed)) == (1, "bare", 1)
        assert kept["words"] > kept["lines"] > 0 and (bare["lines"] is None) == (not other)
        for name in types.keys() - other.keys():
            assert whole.schema.field(name).type == types[name], name


def test_an_unknown_column_is_refused_before_an_ingest_and_not_remembered(tmp_path):
    row = {"text": FRENCH[0], "topic": "a", "a_b": 1, "a": {"b": 2}}
    path, corpus = write_jsonl(tmp_path / "a.jsonl", [row]), Corpus(tmp_path / "w", workers=1)
    result = cli("run", path, "-w", corpus.folder, "--workers", 1, "--keep-column", "topik")
    assert "Did you mean 'topic'?" in error_of(result) and "Reading" not in result.stderr
    assert not (corpus.folder / "fineduck.toml").exists()
    corpus.ingest(path)
    with pytest.raises(FineduckError, match="would both be exported as a_b"):
        corpus.export(settings={"export": {"keep_columns": ["a_b", "a.b"]}})


def test_a_new_input_may_bring_the_column(tmp_path):
    corpus = Corpus(tmp_path / "w", workers=1)
    corpus.ingest(write_jsonl(tmp_path / "a.jsonl", [{"text": FRENCH[0]}]))
    later = write_jsonl(tmp_path / "b.jsonl", [{"text": FRENCH[1], "genre": "news"}])
    corpus.run(later, settings={"export": {"keep_columns": ["genre"]}})
    (written,) = exported(corpus.folder / "corpus").values()
    assert {row["genre"] for row in written} == {None, "news"}
