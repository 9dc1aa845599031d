import gzip
import zipfile

import pyarrow.parquet as pq
import pytest

from fineduck import Corpus
from fineduck.store.outputs import paths
from tests.extract.io.server import Server
from tests.extract.support import FRENCH, SWAHILI, exported, saved
from tests.fineduck.stages.export.support import card_of, save_tokenizer
from tests.support import articles, cli, write_jsonl

MARK = "telltale"


def every_byte(folder):
    for path in filter(lambda each: each.is_file(), folder.rglob("*")):
        content = path.read_bytes()
        if path.suffix == ".parquet":
            content += repr(pq.read_table(path).to_pylist()).encode()
        yield path.name, gzip.decompress(content) if path.suffix == ".gz" else content


def test_no_byte_of_an_export_tells_where_it_was_made(tmp_path, monkeypatch, full_size):
    home, thai = tmp_path / MARK, articles("tha_Thai")
    saved(home / "texts/deep/a.txt", FRENCH[0])
    saved(home / "loose.txt", FRENCH[1])
    with zipfile.ZipFile(home / "books.zip", "w") as archive:
        archive.writestr("shelf/b.txt", FRENCH[2])
    own = [
        {"file_path": f"C:\\Users\\{MARK}\\c.warc", "id": f"/home/{MARK}/a/0"},
        {"file_path": f"~/{MARK}/d.warc", "id": f"/home/{MARK}/b/0"},
        {"file_path": f"../{MARK}/e.warc", "id": f"file://{home}/e", "url": f"file://{home}/e"},
        {"file_path": f"s3://key:{MARK}@commoncrawl/f.warc.gz?sig={MARK}"},
    ]
    write_jsonl(home / "rows.jsonl", [a | {"text": b} for a, b in zip(own, SWAHILI, strict=True)])
    write_jsonl(
        home / "up.jsonl", [{"text": FRENCH[3], "origin_path": str(home)}, {"text": "Trop court."}]
    )
    saved(
        home / "workspace/fineduck.toml",
        f"format = 2\n[remove_where]\nold = \"origin_path like '{home}/old%'\"\n",
    )
    monkeypatch.chdir(home)
    with Server() as server:
        server.files["g.jsonl"] = write_jsonl(tmp_path / "g", [{"text": thai[0]}]).read_bytes()
        result = cli(
            *("run", home / "texts", home / "loose.txt", home / "books.zip", home / "rows.jsonl"),
            *(f"../{MARK}/up.jsonl", f"{server.url}/g.jsonl?token={MARK}", "--workers", 1),
            *("--blocklist", saved(home / "takedowns.txt", "spam.example\n")),
            *("--decontaminate", write_jsonl(home / "quiz.jsonl", [{"question": thai[3]}])),
            *("--subword-tokenizer", save_tokenizer(home / "spaces.json")),
            *("--card-text", saved(home / "about.md", "Ours."), "--removed", "--configs"),
        )
        server.shutdown()
    assert result.exit_code == 0, result.stderr
    corpus = Corpus(home / "workspace", workers=1)
    folders = [corpus.folder / "corpus"]
    if full_size:
        folders.append(home / "out")
        corpus.export(settings={"export": {"file_format": "jsonl", "output": str(folders[1])}})

    for folder in folders:
        assert len(list(every_byte(folder))) > 5
        for name, content in every_byte(folder):
            assert MARK.encode() not in content and tmp_path.name.encode() not in content, name
    written = [row for part in exported(corpus.folder / "corpus").values() for row in part]
    assert {row["file_path"] for row in written} == {
        *("deep/a.txt", "loose.txt", "books.zip/shelf/b.txt", "up.jsonl", "c.warc", "d.warc"),
        *("e.warc", "s3://commoncrawl/f.warc.gz", f"{server.url}/g.jsonl"),
    }
    assert len({row["id"] for row in written}) == len(written) == 10
    for useful in ('blocklist = ["takedowns.txt"]', "counted by spaces.json", "| rows.jsonl |"):
        assert useful in card_of(corpus)


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("crawl-data/CC-MAIN-2024-10/a.warc.gz", "/in/x.parquet", None),
        ("https://data.commoncrawl.org/crawl-data/a.warc.gz", "/in/index.parquet", None),
        ("hf://datasets/org/set/a.parquet", "hf://datasets/org/set/a.parquet", None),
        ("me/crawl/a.warc", "me/crawl/a.warc", "a.warc"),
        ("./me/a.txt", ".", "me/a.txt"),
        ("/in/x.tar.gz//home/me/a.txt", "/in/x.tar.gz", "x.tar.gz/a.txt"),
        ("out/../../me/a.warc", "x.csv", "a.warc"),
        ("\\\\server\\me\\a.warc", "x.csv", "a.warc"),
        ("D:/me/a.warc", "x.csv", "a.warc"),
        ("$HOME/me/a.warc", "x.csv", "a.warc"),
        ("FILE:///home/me/a.warc", "x.csv", "a.warc"),
        ("sftp://me:secret@box/home/me/a.warc?b", "x.csv", "a.warc"),
    ],
)
def test_a_path_keeps_what_is_of_use_to_others(path, source, expected):
    assert paths.file_path(path, source) == (expected or path)


def test_an_id_or_url_that_is_no_path_stays():
    for value in ("<urn:uuid:1>", "https://example.org/~me/../a?b", "//example.org/a", "a/b#3"):
        assert paths.label(value) == value
