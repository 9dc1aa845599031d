import json
import tomllib

import pytest

from fineduck import FineduckError
from fineduck.store.workspace import Workspace
from tests.asking import assert_rebuild_matches, snapshot
from tests.support import articles, cli, error_of, rows, write_jsonl


def what_if(corpus, *arguments):
    return cli("what-if", "-w", corpus.folder, *arguments)


def add_settings(corpus, text):
    path = corpus.folder / "fineduck.toml"
    path.write_text(text + "\n" + path.read_text() if "[" not in text else path.read_text() + text)
    return path


def test_it_reports_the_loss_and_changes_nothing(built_copy):
    before = snapshot(built_copy.folder)
    ((documents, words),) = rows(
        built_copy, "select documents, words from languages where name = 'French'"
    )
    result = what_if(built_copy, "--language", "fr", "--set", "gopher_long_doc = 10")
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert f"documents {documents} 0 -{documents} 0 -100.0%" in lines
    assert f"words {words:,} 0 -{words:,} 0 -100.0%" in lines
    assert "fra_Latn gopher_long_doc 100000 10 default" in lines
    assert f"journal.example {documents} 0 -{documents}" in lines
    assert sum(line.startswith("Lost to gopher_long_doc at ") for line in lines) == 3
    assert "Nothing was changed" in result.stderr
    assert snapshot(built_copy.folder) == before


def test_json_holds_the_examples_with_their_values(built):
    result = what_if(built, "--set", "gopher_long_doc=10", "--examples", "1", "--format", "json")
    prediction = json.loads(result.stdout)
    (example,) = prediction["examples"]
    query = "select content_words, text[:300] from signals join documents using (doc_key) where doc_key = ?"
    assert [(example["value"], example["excerpt"])] == rows(built, query, example["doc_key"])
    assert {each["documents_after"] for each in prediction["languages"]} == {0}


def test_a_rule_after_dedup_clusters_nothing_again_and_one_before_it_does(built):
    def clustering(rule, value, language):
        models = built.what_if({rule: value}, languages=[language]).models
        return {name for name in models if "clusters" in name}

    assert clustering("gopher_long_doc", 10, "fr") == set()
    assert clustering("gopher_long_doc", 10, "en") == {"int_late_clusters"}
    assert "int_early_clusters" in clustering("language_score", 1.1, "fr")


def test_when_a_users_rule_removes_a_survivor_its_copy_is_gained(built_copy):
    prediction = assert_rebuild_matches(
        built_copy, remove_where={"journal": "host = 'journal.example'"}, languages=["en", "fr"]
    )
    # Other languages are untouched.
    assert {each.language: each.documents_gained for each in prediction.languages} == {
        "eng_Latn": 2,
        "fra_Latn": 2,
    }


def test_documents_without_an_edu_score_are_counted_apart(built):
    (totals,) = built.what_if({"edu_int_score": 3}, languages=["fr"]).languages
    assert totals.not_scored == totals.documents_before > 0
    assert (totals.documents_lost, totals.documents_after) == (0, 0)
    result = what_if(built, "--language", "fr", "--set", "edu_int_score=3")
    assert f"Counted apart: {totals.not_scored} documents" in result.stdout


@pytest.mark.parametrize(
    "written",
    [
        "\n[languages.French]  # mine\nthresholds = {}\n",
        "\n[languages]  # mine\nFrench = {}\n",
        "\n[languages.French.thresholds]  # mine\n",
        "languages.French.thresholds = {}  # mine",
    ],
)
def test_saving_keeps_comments_and_the_users_name_for_the_language(built_copy, written):
    path = add_settings(built_copy, written)
    arguments = ["--language", "fra", "--set", "list_ratio=OFF", "--set", "gopher_short_doc=20"]
    assert "Saved" in what_if(built_copy, *arguments, "--save").stderr
    assert "# mine" in path.read_text()
    saved = tomllib.loads(path.read_text())
    assert saved["languages"] == {
        "French": {"thresholds": {"list_ratio": "off", "gopher_short_doc": 20}}
    }
    assert saved["rehydration"]["max_weight"] == 3


def test_saving_waits_its_turn_but_asking_does_not(built_copy):
    with Workspace(built_copy.folder).lock():
        assert built_copy.what_if({"list_ratio": 0.1}, languages=["fr"]).thresholds
        with pytest.raises(FineduckError, match="another command is writing"):
            built_copy.what_if({"list_ratio": 0.1}, save=True)


@pytest.mark.parametrize(
    "setting",
    ["\n[languages.fr.thresholds]\nempty = 2\n", "\n[dedup]\nbands = 20\n", 'lid = "input"', None],
)
def test_outdated_tables_are_refused(built_copy, tmp_path, setting):
    if setting:
        add_settings(built_copy, setting)
    else:
        built_copy.ingest(write_jsonl(tmp_path / "new.jsonl", [{"text": articles("fra_Latn")[0]}]))
    line = error_of(what_if(built_copy, "--language", "fr", "--set", "list_ratio=0.1"))
    assert "the tables of fra_Latn are missing or older" in line


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], "nothing to try"),
        (["--set", "list_ratio"], "Write it like list_ratio=0.2"),
        (["--set", "list_ration=1"], "Did you mean 'list_ratio'?"),
        (["--set", "content_words=1"], "Name its rule: gopher_short_doc or gopher_long_doc"),
        (["--set", "list_ratio=0,5"], "Give a number such as 0.25"),
        (["--set", "list_ratio=nan"], "Give a number such as 0.25"),
        (["--set", "list_ratio=1", "--set", "list_ratio=2"], "two values"),
        (["--set", "lorem_ipsum=1", "--language", "fr"], "no step in the recipe of fra_Latn"),
        (["--set", "list_ratio=1", "--language", "de"], "no documents in deu_Latn"),
        (["--remove-where", "words < 5"], "Write it like"),
        (["--remove-where", "words<=5"], "Write it like"),
        (["--remove-where", "empty=words < 5"], "Error: the name 'empty' is taken"),
        (["--remove-where", "few=wrds < 5"], "Did you mean 'words'?"),
        (["--remove-where", "few=url::int < 5"], "Could not convert string"),
        (["--remove-where", "few=words < 5", "--set", "few=0"], "Give on, off or default"),
    ],
)
def test_a_bad_change_gets_one_line_and_is_not_saved(built_copy, arguments, expected):
    before = (built_copy.folder / "fineduck.toml").read_text()
    assert expected in error_of(what_if(built_copy, *arguments, "--save"))
    assert (built_copy.folder / "fineduck.toml").read_text() == before
