import gzip
import json
import lzma
import random

import pytest

from fineduck.extract import InputError, limits
from fineduck.extract.io import streams
from tests.extract import makers
from tests.extract.support import FRENCH, records, results, saved, stored
from tests.support import cli, error_of, page

BINARIES = {
    "application/zip": makers.zipped({"word/document.xml": FRENCH[0]}),
    "application/rtf": "{\\rtf1\\ansi Bonjour}",
    "image/png": b"\x89PNG\r\n\x1a\n",
    "application/x-ole-storage": b"\xd0\xcf\x11\xe0\xa1\xb1",
    "application/octet-stream": random.Random(0).randbytes(2000),
}


@pytest.mark.parametrize("kind", BINARIES)
def test_bytes_that_are_named_as_text_are_no_document(tmp_path, kind):
    assert results(saved(tmp_path / "a.txt", BINARIES[kind])) == [f"<not_text: {kind}>"]
    assert results(saved(tmp_path / "a.html", BINARIES[kind]))[0][:4] in {"<not", "<no_"}


def test_a_pdf_or_a_page_that_is_named_as_text_gives_its_text(tmp_path):
    assert results(saved(tmp_path / "a.txt", makers.typeset(FRENCH[0].split("\n")))) == FRENCH[:1]
    assert results(saved(tmp_path / "a.txt", "<!DOCTYPE html>" + page(FRENCH[0]))) == FRENCH[:1]


@pytest.mark.parametrize(
    "opening",
    [
        "Text",
        "Text, and how to read it",
        "[1] A note",
        "{{Infobox}}",
        "\tIndented",
        "PAR1 is a gene",
        "BZh9",
    ],
)
def test_prose_stays_one_document(tmp_path, opening):
    text, notes = f"{opening}\n{FRENCH[0]}", []
    assert results(saved(tmp_path / "a.txt", text), note=notes.append) == [text.strip()]
    assert not notes


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("split", "between"),
    [
        ("blank-lines", "\n\n"),
        ("blank-lines", "\n \n\n"),
        ("line:---", "\n--- \n"),
        ("at:<|endoftext|>", "<|endoftext|>"),
        ("at:\\f", "\n\f"),
    ],
)
def test_a_file_of_many_texts_is_parted_where_the_option_says(
    tmp_path, monkeypatch, split, between, end, encoding
):
    monkeypatch.setattr(streams, "CHUNK", 61)
    texts = [f"{text} --- fin" for text in FRENCH]
    content = (between.join(texts) + between).replace("\n", end).encode(encoding)
    path = saved(tmp_path / "a.txt", content)
    assert results(path, split_text=split) == texts
    assert [record.id for record in records(path, split_text=split)] == [
        f"a.txt#{n}" for n in range(1, 5)
    ]


def test_a_part_that_is_cut_huge_or_in_another_encoding_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_BYTES", 2000)
    content = b"un\n" + b"x" * 900_000 + b"\ncaf\xe9\ndeux\n" + b"trois " * 9
    found = results(saved(tmp_path / "a.txt.gz", gzip.compress(content)[:-12]), split_text="lines")
    assert found == ["un", "<record_too_large>", "<invalid_utf8>", "deux", "<truncated>"]


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("\n\n".join(FRENCH * 30), "--split-text: blank-lines"),
        ("<|endoftext|>".join(FRENCH), "--split-text 'at:<|endoftext|>'"),
        ("1\tUne phrase.\n2\tUne autre.\n3\tLa fin.\n", "give it a header"),
    ],
    ids=["long", "marked", "numbered"],
)
def test_a_file_that_seems_to_hold_many_texts_is_pointed_out(tmp_path, content, advice):
    path, notes = saved(tmp_path / "a.txt", content), []
    assert len(records(path, note=notes.append)) == 1 and advice in notes.pop()
    assert len(records(path, note=notes.append, split_text="none")) == 1 and not notes


def test_none_keeps_a_file_whole_whatever_it_looks_like(tmp_path):
    content = json.dumps({"a": "b"})
    with pytest.raises(InputError, match="no column 'text'"):
        records(path := saved(tmp_path / "a.txt", content))
    assert results(path, split_text="none") == [content]


def test_the_message_about_a_huge_file_names_the_option_that_splits_it(
    corpus, tmp_path, monkeypatch
):
    monkeypatch.setattr(limits, "TEXT_CHARACTERS", 2000)
    path = saved(tmp_path / "fr.txt.xz", lzma.compress("\n\n".join(FRENCH).encode()))
    command = ("ingest", path, "-w", corpus.folder, "--workers", 1)
    assert "part them with --split-text" in cli(*command).stderr
    assert "takes blank-lines" in error_of(cli(*command, "--split-text", "paragraphs"))
    cli(*command, "--split-text", "blank-lines")
    assert stored(corpus) == sorted(FRENCH)
    cli(*command)
    assert stored(corpus) == sorted(FRENCH)


def test_a_guessed_encoding_is_pointed_out(tmp_path):
    text, notes = "Le garçon a été à l'école.", []
    path = saved(tmp_path / "a.txt", text.encode("cp850"))
    records(path, note=notes.append)
    assert results(path, encoding="cp850", note=notes.append) == [text]
    assert len(notes) == 1 and "--encoding" in notes[0]
