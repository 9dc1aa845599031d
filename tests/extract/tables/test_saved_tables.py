"""Tables as pandas, datasets and spreadsheets save them."""

import csv
import gzip
import json
import re

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fineduck.extract import InputError, limits
from fineduck.extract.tables import json_files
from tests.extract import makers
from tests.extract.support import FRENCH, records, results, saved, stored
from tests.support import cli, error_of, rows, write_jsonl

URLS = [f"https://example.org/{number}" for number in range(4)]
FRAME = pd.DataFrame({"id": list("abcd"), "url": URLS, "text": FRENCH})
ROWS = FRAME.to_dict("records")
WRITERS = {
    **{
        f"pandas {orient}{' indented' * bool(indent)}.json": FRAME.to_json(
            orient=orient, indent=indent
        )
        for orient in ("columns", "index", "split", "records", "table")
        for indent in (0, 2)
    },
    "pandas by mistake.jsonl": FRAME.to_json(),
    "pandas with a named index.json": FRAME.set_index("id").to_json(),
    "pandas by named rows.json": FRAME.set_index("id").to_json(orient="index"),
    "lists.json": json.dumps(FRAME.to_dict("list")),
    "wrapped.json": json.dumps({"version": 1, "tags": [{"a": 1}], "data": ROWS}),
    "splits.json": json.dumps({"train": ROWS[:3], "test": ROWS[3:]}, indent=1),
    "a row on each line.json": '{"data": [\n' + ",\n".join(map(json.dumps, ROWS)) + "\n]}",
    "jq.json": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "glued.jsonl": "".join(map(json.dumps, ROWS)),
    "two arrays.json": json.dumps(ROWS[:2]) + "\n" + json.dumps(ROWS[2:]),
    "a last comma.json": json.dumps(ROWS)[:-1] + ",]",
    "powershell.json": json.dumps(ROWS, ensure_ascii=False, indent=4).encode("utf-16"),
    "notepad.json": json.dumps(ROWS).encode("utf-8-sig"),
    "array.json.gz": gzip.compress(json.dumps(ROWS).encode()),
    "lines.txt": FRAME.to_json(orient="records", lines=True),
    "array.txt": FRAME.to_json(orient="records", indent=1),
    "excel unicode.txt": FRAME.to_csv(sep="\t", index=False, lineterminator="\r\n").encode(
        "utf-16"
    ),
    "excel tabs.txt": FRAME.to_csv(sep="\t", index=False),
    "commas.txt": FRAME.to_csv(),
    "big-endian.csv": ("\ufeff" + FRAME.to_csv(sep=";")).encode("utf-16-be"),
    "r.tsv": FRAME.to_csv(sep="\t", quoting=csv.QUOTE_ALL),
    "stream.arrow": makers.arrow(FRAME),
    "file.arrow": makers.arrow(FRAME, pa.ipc.new_file),
    "packed.feather": makers.arrow(FRAME, pa.ipc.new_file, compression="zstd"),
    "stream.arrow.gz": gzip.compress(makers.arrow(FRAME)),
    "table.parquet.gz": gzip.compress(FRAME.to_parquet()),
}


# Commas alone do not show that a text file is a table.
WITH_CLEAR_STRUCTURE = {name for name, each in WRITERS.items() if isinstance(each, str)} - {
    "commas.txt"
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_table_gives_its_rows_however_it_was_saved(tmp_path, name):
    found = records(saved(tmp_path / name, WRITERS[name]))
    assert [(each.url, each.payload.decode()) for each in found] == list(
        zip(URLS, FRENCH, strict=True)
    )


@pytest.mark.parametrize(
    "name",
    sorted(WITH_CLEAR_STRUCTURE),
)
def test_another_name_for_the_text_is_asked_for_and_then_found(tmp_path, name):
    path = saved(tmp_path / name, re.sub(r"\btext\b", "body", WRITERS[name]))
    with pytest.raises(InputError, match=r"body.*--text-column"):
        records(path)
    assert results(path, columns={"text": "body"}) == FRENCH


def test_json_that_is_one_document_or_bare_texts(tmp_path):
    post = {"text": FRENCH[0], "comments": [{"text": "Merci"}]}
    assert results(saved(tmp_path / "a.json", json.dumps(post, indent=1))) == FRENCH[:1]
    assert results(saved(tmp_path / "a.json", json.dumps(FRENCH))) == FRENCH
    assert results(saved(tmp_path / "a.json", FRAME["text"].to_json())) == FRENCH


def test_a_cut_array_keeps_its_whole_rows_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(json_files, "CHUNK", 7)
    small = [{"text": f"é {at}", "n": 12.5, "ok": True} for at in range(3)]
    content = json.dumps(small)
    for kept in range(content.index("}") + 1, len(content)):
        whole = [row["text"] for row in small[: content[:kept].count("}")]]
        assert results(saved(tmp_path / "a.json", content[:kept])) == [*whole, "<truncated>"], kept


def test_an_array_streams_and_a_huge_object_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "JSON_BYTES", 1 << 19)
    many = pd.concat([FRAME] * 500, ignore_index=True)
    assert len(records(saved(tmp_path / "a.json", many.to_json(orient="records")))) == 2000
    with pytest.raises(InputError, match=r"too large.*lines=True"):
        records(saved(tmp_path / "a.json", many.to_json()))


def test_a_saved_data_set_gives_its_rows_once(tmp_path):
    import datasets

    splits = {"train": ROWS[:3], "test": ROWS[3:]}
    whole = datasets.DatasetDict(
        {name: datasets.Dataset.from_list(each) for name, each in splits.items()}
    )
    whole.save_to_disk(tmp_path / "set")
    saved(tmp_path / "set/README.md", "# A card")
    datasets.load_from_disk(tmp_path / "set").map(lambda row: {"text": row["text"].upper()})
    assert list(tmp_path.glob("set/*/cache-*.arrow"))
    assert sorted(results(tmp_path / "set")) == sorted(FRENCH)


def test_a_data_set_that_was_saved_twice_gives_its_last_rows(tmp_path):
    import datasets

    datasets.Dataset.from_list(ROWS).save_to_disk(tmp_path / "set", num_shards=2)
    datasets.Dataset.from_list(ROWS[:1]).save_to_disk(tmp_path / "set")
    files = {f"set/{path.name}": path.read_bytes() for path in (tmp_path / "set").iterdir()}
    assert (
        results(tmp_path / "set")
        == results(saved(tmp_path / "a.zip", makers.zipped(files)))
        == FRENCH[:1]
    )
    notes = []
    records(saved(tmp_path / "a.tar", makers.tarred(files)), note=notes.append)
    assert "has shards of two saves" in notes[-1]


def test_arrow_streams_that_follow_one_another(tmp_path):
    both = makers.arrow(FRAME[:3]) + makers.arrow(FRAME[3:][["text"]])
    assert results(saved(tmp_path / "a.arrow", both)) == FRENCH


def test_the_first_version_of_feather_is_refused_by_name(tmp_path):
    with pytest.raises(InputError, match="Feather of version 1"):
        records(saved(tmp_path / "a.feather", b"FEA1" + bytes(40) + b"FEA1"))


def test_rows_below_a_title_that_is_called_text_are_pointed_out(tmp_path):
    path, notes = saved(tmp_path / "a.json", json.dumps({"text": "Titre", "articles": ROWS})), []
    assert results(path, note=notes.append) == ["Titre"]
    assert "more text in the list 'articles'" in notes[0]


@pytest.mark.parametrize("orient", ["columns", "index", "split"])
def test_addresses_in_the_index_of_pandas_are_pointed_out(tmp_path, orient):
    path, notes = saved(tmp_path / "a.json", FRAME.set_index("url").to_json(orient=orient)), []
    records(path, note=notes.append)
    assert "If 'index' holds the addresses" in notes[0]
    assert [record.url for record in records(path, columns={"url": "index"})] == URLS


@pytest.mark.parametrize(
    ("name", "content", "quotes", "text"),
    [
        (
            "spark.csv",
            'id,text\n1,"Il dit \\"oui\\", C:\\\\a"\n',
            "backslash",
            'Il dit "oui", C:\\a',
        ),
        ("r.tsv", 'id\ttext\n1\t"Il dit \\"oui\\", C:\\a"\n', "backslash", 'Il dit "oui", C:\\a'),
        ("copy.tsv", 'id\ttext\n1\t"Oui".\\nC:\\\\n\n', "postgres", '"Oui".\nC:\\n'),
    ],
)
def test_backslashes_are_asked_about_and_then_read(tmp_path, name, content, quotes, text):
    path, notes = saved(tmp_path / name, content), []
    try:
        records(path, note=notes.append)
    except InputError as error:
        notes.append(str(error))
    assert f"--quotes {quotes}" in notes[0]
    assert results(path, quotes=quotes) == [text]


def test_a_cut_arrow_stream_is_never_passed_as_whole(tmp_path):
    two_rows = makers.arrow(FRAME[:2])[:-8]
    assert results(saved(tmp_path / "a.arrow", two_rows)) == [*FRENCH[:2], "<truncated>"]
    with pytest.raises(InputError, match="damaged Arrow"):
        records(saved(tmp_path / "a.arrow", two_rows[:-50]))


META = {"url": URLS[0], "other": "it's"}
PLACES = {
    "meta": {"meta": META},
    "meta as JSON": {"meta": json.dumps(META)},
    "metadata as Python prints it": {"Metadata": repr(META)},
    "OSCAR": {"meta": {"warc_headers": {"warc-target-uri": URLS[0]}}},
    "OSCAR's own files": {"warc_headers": {"WARC-Target-URI": URLS[0]}},
    "OSCAR as JSON": {"meta": json.dumps({"warc_headers": {"warc-target-uri": URLS[0]}})},
}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("suffix", ["jsonl", "parquet", "arrow", "csv"])
def test_the_url_is_found_in_nested_fields(tmp_path, place, suffix):
    row, path = {"text": "a", **PLACES[place]}, tmp_path / f"a.{suffix}"
    table = pa.Table.from_pylist([row])
    {
        "jsonl": lambda: write_jsonl(path, [row]),
        "parquet": lambda: pq.write_table(table, path),
        "arrow": lambda: saved(path, makers.arrow(table)),
        "csv": lambda: pd.DataFrame([row]).to_csv(path),
    }[suffix]()
    assert [record.url for record in records(path)] == URLS[:1]


def test_the_url_is_found_in_a_map_and_blocked(corpus, tmp_path):
    maps = pa.array([[("url", url)] for url in URLS], pa.map_(pa.string(), pa.string()))
    pq.write_table(pa.table({"text": FRENCH, "metadata": maps}), path := tmp_path / "a.parquet")
    blocklist = str(saved(tmp_path / "list.txt", URLS[1]))
    corpus.ingest(path, settings={"blocklist": [blocklist], "store_blocked": False})
    assert rows(corpus, "select url, reason from skipped_records") == [(URLS[1], "blocked_url")]


@pytest.mark.parametrize("name", ["source", "extra.link"])
def test_an_address_under_another_name_is_pointed_out(tmp_path, name):
    row = {"source": URLS[0]} if name == "source" else {"extra": {"link": URLS[0]}}
    path, notes = write_jsonl(tmp_path / "a.jsonl", [{"text": "a", **row}]), []
    records(path, note=notes.append)
    assert f"If '{name}' holds the addresses, name it with --url-column" in notes[0]
    assert records(path, columns={"url": name})[0].url == URLS[0]


@pytest.mark.parametrize("delimiter", "\t|")
@pytest.mark.parametrize(
    "texts",
    [
        ['"Bonjour" dit-il.', "Suite."],
        ['"Un guillemet seul.', "Suite.", "Fin."],
        ['"Tout entre guillemets"', 'Un écran de 12" de large.'],
    ],
)
def test_a_table_that_quotes_nothing_keeps_its_quotes(tmp_path, texts, delimiter):
    content = "".join(
        f"{at}{delimiter}{text}\n"
        for at, text in zip(["id", 1, 2, 3], ["text", *texts], strict=False)
    )
    assert results(saved(tmp_path / "a.tsv", content)) == texts


@pytest.mark.parametrize("rows_before", [0, 1100])
def test_a_quote_that_may_span_rows_is_asked_about(tmp_path, rows_before):
    before = ["a"] * rows_before
    path = saved(
        tmp_path / "a.tsv", "id\ttext\n" + "0\ta\n" * rows_before + '1\t"Un.\n2\tDeux."\n3\tFin.\n'
    )
    with pytest.raises(
        InputError, match=f"line {rows_before + 2}: .*--quotes csv or --quotes none"
    ):
        records(path)
    assert results(path, quotes="none") == [*before, '"Un.', 'Deux."', "Fin."]
    assert results(path, quotes="csv") == [*before, "Un.\n2\tDeux.", "Fin."]


def test_a_tsv_of_one_column_keeps_its_commas(tmp_path):
    assert results(saved(tmp_path / "a.tsv", "text\nUn, deux.\n")) == ["Un, deux."]


def test_the_encoding_that_the_message_names_reads_the_file(corpus, tmp_path):
    path = saved(tmp_path / "a.csv", FRAME.to_csv(sep=";").encode("cp1252"))
    command = ("ingest", path, "-w", corpus.folder, "--workers", 1)
    assert "--encoding windows-1252" in error_of(cli(*command))
    assert "no known encoding" in error_of(cli(*command, "--encoding", "rot13"))
    assert cli(*command, "--encoding", "Windows-1252").exit_code == 0
    assert stored(corpus) == sorted(FRENCH)
