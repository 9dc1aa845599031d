import io
import json
import os

import polars as pl
import pytest

from fineduck import Corpus
from fineduck.base.errors import FineduckError
from fineduck.stages.adapt import wikipedia
from fineduck.udfs.edits.reference_cleaning import cut_notes
from tests.extract.support import saved
from tests.support import articles, cli_process, rows

TREE = "api/datasets/wikimedia/wikipedia/tree/main"
NOTES = "\nMarejeo\n↑ Kitabu, ISBN 978-0\nJamii:Mbegu"


@pytest.fixture
def fetch(server, tmp_path):
    """Run the command against a stand-in for the hub, with a Swahili edition in two files."""
    listing = []
    for part in range(2):
        path, buffer = f"20231101.sw/train-0000{part}-of-00002.parquet", io.BytesIO()
        texts = [text + NOTES for text in articles("swh_Latn")] * 25
        ids = [f"{part}-{at}" for at in range(100)]
        frame = pl.DataFrame({"id": ids, "url": "https://sw.example/", "title": "", "text": texts})
        frame.write_parquet(buffer, row_group_size=10)
        server.files[f"datasets/wikimedia/wikipedia/resolve/main/{path}"] = buffer.getvalue()
        listing.append({"type": "file", "path": path, "size": buffer.tell(), "oid": "0"})
    server.files[f"{TREE}/20231101.sw"] = json.dumps(listing).encode()
    folders = [{"type": "directory", "path": "20231101.sw", "oid": "0"}]
    server.files[TREE] = json.dumps(folders).encode()
    environment = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
    environment |= {"HF_ENDPOINT": server.url, "HF_HOME": str(tmp_path / "hub")}
    command = ("reference", "wikipedia", "-w", tmp_path / "workspace", "--workers", 1)
    return lambda *arguments: cli_process(*command, *arguments, env=environment)


def test_a_sample_of_every_file_becomes_a_cleaned_reference(fetch, tmp_path):
    # This tokenizer loads in a moment, and the command has a process of its own.
    saved(tmp_path / "workspace/fineduck.toml", '[languages.swh_Latn]\ntokenizer = "icu"')
    result = fetch("Swahili", "--articles", 45)
    assert result.returncode == 0, result.stderr
    sample = pl.read_parquet(result.stdout.strip())
    assert len(sample) == sample["id"].n_unique() == 45
    assert {name[0] for name in sample["id"]} == {"0", "1"}

    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.build()
    assert rows(corpus, "select language, documents from reference_corpora") == [("swh_Latn", 45)]
    words = {word for (word,) in rows(corpus, "select word from word_frequencies")}
    assert "na" in words
    assert not {"marejeo", "isbn"} & words


@pytest.mark.parametrize(
    ("name", "gone", "message"),
    [
        ("yor", None, "has no Wikipedia in yor_Latn"),
        ("sw", TREE, "cannot get wikimedia/wikipedia"),
        ("sw", "00001-of-00002.parquet", "cannot get wikimedia/wikipedia"),
    ],
)
def test_a_failed_fetch_says_why_and_leaves_nothing(name, gone, message, fetch, server, tmp_path):
    server.fault = lambda request: 404 if gone and request.path.endswith(gone) else None
    result = fetch(name)
    assert result.returncode == 1
    assert message in result.stderr.splitlines()[-1]
    assert not (tmp_path / "workspace").exists()


def test_editions_with_odd_codes_are_found():
    codes = [
        "als",
        "ar",
        "be",
        "be-x-old",
        "en",
        "et",
        "nn",
        "no",
        "simple",
        "sq",
        "sr",
        "sw",
        "tl",
        "zh",
        "zh-yue",
    ]
    expected = {
        "als_Latn": "sq", "gsw_Latn": "als", "arb_Arab": "ar", "bel_Cyrl": "be", "eng_Latn": "en",
        "ekk_Latn": "et", "nob_Latn": "no", "nno_Latn": "nn", "srp_Latn": "sr", "swh_Latn": "sw",
        "fil_Latn": "tl", "cmn_Hani": "zh", "yue_Hani": "zh-yue",
    }  # fmt: skip
    assert {label: wikipedia.edition_of(label, codes) for label in expected} == expected
    with pytest.raises(FineduckError, match="--edition"):
        wikipedia.edition_of("bar_Latn", codes)


def test_cleaning_keeps_headings_between_paragraphs():
    paragraph = "Neno hili ni refu sana. " * 8
    body = f"{paragraph}\nHistoria\n{paragraph}".strip()
    assert cut_notes(body + NOTES) == body
    assert cut_notes("Sentensi moja") == "Sentensi moja"
