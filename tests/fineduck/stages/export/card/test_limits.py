"""The card stays small with many languages, and prints no personal data of the settings."""

import gzip
import json
from itertools import islice, product
from string import ascii_lowercase

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml

from fineduck.stages.export import card
from fineduck.stages.export.card import header
from fineduck.stages.export.card.publisher import Publisher
from tests.extract.support import saved
from tests.fineduck.stages.export.support import card_of, loaded, section, table
from tests.support import need_extra, rows

COLUMNS = """text id dump url date file_path language language_score language_script
    minhash_cluster_size top_langs weight"""
NOBODY = Publisher("", None, [], None, None)


def parts_of(count, suffix):
    codes = islice(product(ascii_lowercase, repeat=3), count)
    return {
        (label := f"{''.join(code)}_Latn"): {
            "columns": {label: COLUMNS.split()},
            "files": [
                f"data/{label}/{split}/000_{number:05}.{suffix}"
                for split in ("train", "test")
                for number in range(3)
            ],
        }
        for code in codes
    }


@pytest.mark.parametrize("suffix", ["parquet", "jsonl.gz"])
def test_a_language_costs_the_header_a_few_lines(suffix):
    text = header.header(parts_of(2000, suffix), NOBODY)
    assert len(text) < 2000 * 220 and text.count("minhash_cluster_size") == 1
    assert len(yaml.safe_load(text)["configs"]) == 2001


def test_the_files_that_an_edited_header_leaves_out_are_found():
    parts = parts_of(2, "parquet")
    text, files = header.header(parts, NOBODY), parts["aab_Latn"]["files"]
    assert header.unlisted(text, ["README.md", *files]) == []
    edited = "\n".join(line for line in text.splitlines() if "/test/" not in line)
    assert header.unlisted(edited, files) == files[3:]


def test_datasets_gives_each_of_many_languages_its_types(tmp_path):
    need_extra("datasets", "test")
    parts = parts_of(120, "jsonl.gz")
    row = dict.fromkeys(COLUMNS.split()) | {"text": "a", "language_score": 1, "weight": 2}
    for name in (name for part in parts.values() for name in part["files"]):
        saved(tmp_path / "corpus" / name, gzip.compress(json.dumps(row).encode()))
    saved(tmp_path / "corpus/README.md", f"---\n{header.header(parts, NOBODY)}---\n")
    saved(tmp_path / "corpus/data/aab_Latn/train/mine.jsonl.gz", gzip.compress(b'{"text": "b"}'))
    configs = [(tmp_path / "corpus", name) for name in ("aab_Latn", "aep_Latn", "all")]
    found = loaded(tmp_path / "cache", *configs)
    assert [len(each) for each in found] == [3, 3, 360]
    for each in found:
        kinds = [each.schema.field(name).type for name in ("url", "language_score", "weight")]
        assert kinds == [pa.string(), pa.float64(), pa.int64()]


def test_a_parquet_config_without_features_has_the_types_of_all(built, tmp_path):
    need_extra("datasets", "test")
    folder = built.folder / "corpus"
    one, every = loaded(tmp_path, (folder, "fra_Latn"), (folder, "all"))
    assert one.schema == every.schema
    assert len(every) == sum(
        pq.read_metadata(path).num_rows for path in folder.glob("data/*/train/*")
    )


def test_the_tables_list_the_largest_languages_and_total_them_all(built_copy, monkeypatch):
    whole = table(built_copy, "Size")["all"]
    monkeypatch.setattr(card, "LISTED_LANGUAGES", 2)
    built_copy.export()
    query = "select language from languages order by documents desc, language limit 2"
    largest = {language for (language,) in rows(built_copy, query)}
    for title in ("Size", "Languages", "Personal data", "Funnel"):
        assert table(built_copy, title).keys() - {"all"} == largest
        assert "the 2 with the most documents are listed" in section(built_copy, title)
    assert table(built_copy, "Size")["all"] == whole


def test_rules_are_masked_and_the_publishers_own_words_are_not(built_copy):
    secrets = {
        "kim.lee@gmail.com": "url like '%kim.lee@gmail.com%'",
        "ana@posteo": r"regexp_matches(url, 'ana@posteo\.de')",
        "7946 0958": "id = 'Tel: +44 20 7946 0958'",
        "1488 0343": "id = '4539 1488 0343 6467'",
        "hunter2": "url = 'https://jo:hunter2@intranet/a'",
    }
    rules = {f"rule_{at}": sql for at, sql in enumerate([*secrets.values(), "words > 12345678"])}
    own = {
        "title": "By ed@gmail.com",
        "authors": ["Ed, +44 20 7946 0123"],
        "contact": "ed@gmail.com",
    }
    built_copy.export(
        settings={"remove_where": rules, "card": own, "export": {"wider_masking": True}}
    )
    written = card_of(built_copy)
    assert [secret for secret in secrets if secret in written] == []
    assert "url like '%" in written and "words > 12345678" in written
    assert all(each in written for each in ("# By ed@gmail.com", "7946 0123", "<ed@gmail.com>"))
    assert "identity numbers and passwords are masked too" in section(built_copy, "About")
