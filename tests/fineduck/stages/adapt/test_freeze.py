"""Frozen values hold for a later crawl, and the diff tells what they hold back."""

import json
import shutil
import tomllib

import pytest

from fineduck import Corpus, FineduckError
from fineduck.sources import frozen
from fineduck.store.workspace import Workspace
from tests.support import articles, cli, error_of, rows, write_jsonl

VALUES = {
    "threshold": "select rule, threshold from thresholds where rule !~ 'edu_.*|adult_content' and",
    "stopword": "select word, 1 from stopwords where",
    "weight": "select min_cluster_size::varchar, weight from rehydration_weights where",
    "test_share": "select null, test_share from test_splits where",
}


def values(corpus):
    return {
        kind: dict(rows(corpus, f"{sql} language = 'fra_Latn'")) for kind, sql in VALUES.items()
    }


def test_frozen_values_hold_for_a_later_crawl(built_copy, tmp_path):
    workspace, first = ("-w", built_copy.folder), values(built_copy)
    path = built_copy.freeze()
    held = tomllib.loads(path.read_text())["languages"]["fra_Latn"]
    assert {
        rule: None if value == "off" else value for rule, value in held["thresholds"].items()
    } == first["threshold"]
    assert (set(held["stopwords"]), held["weights"]) == (set(first["stopword"]), first["weight"])
    assert built_copy.freeze_diff() == []

    edited = path.read_text().replace("test_share = 0.0", "test_share = 0.5")
    path.write_text(edited.replace("\n1 = 1\n", "\n1 = 3\n"))
    first |= {"test_share": {None: 0.5}, "weight": first["weight"] | {"1": 3}}
    lines = [line for text in articles("fra_Latn") for line in text.split("\n")]
    later = write_jsonl(tmp_path / "later.jsonl", [{"text": text} for text in lines + lines[:5]])
    assert cli("ingest", later, *workspace, "--frozen", path).exit_code == 0
    assert Workspace(built_copy.folder).settings.frozen == "frozen.toml"
    assert "fineduck build" in error_of(cli("freeze", *workspace))
    built_copy.build(["fr"], settings={"thresholds": {"gopher_short_doc": 20}})
    first["threshold"]["gopher_short_doc"] = 20
    assert values(built_copy) == first
    query = """select distinct source from thresholds
        where language = 'fra_Latn' and threshold > 0 and rule <> 'adult_content'"""
    assert set(rows(built_copy, query)) == {("frozen",), ("override",)}
    assert rows(built_copy, "from verdicts where split = 'test'")

    result = cli("freeze", "--diff", "--language", "fr", "--format", "json", *workspace)
    fresh = Corpus(shutil.copytree(built_copy.folder, tmp_path / "fresh"))
    fresh.build(["fr"], settings={"frozen": None})
    derived, found = values(fresh), json.loads(result.stdout)
    first["threshold"]["gopher_short_doc"] = held["thresholds"]["gopher_short_doc"]
    assert {row["kind"] for row in found} == set(VALUES)
    for kind in VALUES:
        names = first[kind].keys() | derived[kind].keys()
        pairs = {name: (first[kind].get(name), derived[kind].get(name)) for name in names}
        listed = {
            row["name"]: (row["frozen"], row["fresh"]) for row in found if row["kind"] == kind
        }
        assert listed == {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}

    before = frozen.read(Workspace(tmp_path), path)
    after = frozen.read(Workspace(tmp_path), fresh.freeze(path, languages=["fr"]))
    assert [label for label in before if before[label] != after[label]] == ["fra_Latn"]


def test_a_diff_without_a_file_asks_for_one(built):
    assert error_of(cli("freeze", "--diff", "-w", built.folder)).strip().endswith("freeze` wrote.")


def test_freezing_overwrites_no_other_file(built):
    assert "not a file that" in error_of(
        cli("freeze", built.folder / "fineduck.toml", "-w", built.folder)
    )


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ("[languages.fra_Latn.thresholds]\nshort_doc = 3", "Did you mean 'gopher_short_doc'"),
        ("[languages.fra_Latn.thresholds]\nchar_dup_ratio = '0,1'", "a number without quotes"),
        ("[languages.fra_Latn.weights]\n2 = 3", "start at cluster size 1"),
        ("[languages.fra_Latn]\ntest_share = 5", "less than or equal to 1"),
        ("[languages.fra_Latn]\n[languages.French]", "twice"),
        ("[languages.Frensh]", "Frensh"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, section, message):
    (path := tmp_path / "frozen.toml").write_text(f"format = 1\n{section}\n", "utf-8-sig")
    with pytest.raises(FineduckError, match=message):
        frozen.read(Workspace(tmp_path), path)
