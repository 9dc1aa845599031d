"""An answer of the API shows as its command prints it, and is still the data that it was."""

import json
import pickle
import shutil
from dataclasses import asdict

import pytest

from tests.support import cli

PAGE = "https://shop.example/fra"
QUESTIONS = {
    ("explain", PAGE): lambda corpus: corpus.explain(PAGE),
    ("what-if", "--language", "fr", "--set", "gopher_short_doc=140"): lambda corpus: corpus.what_if(
        {"gopher_short_doc": 140}, languages=["fr"]
    ),
    ("compare", "kept", "--language", "fr"): lambda corpus: corpus.compare(
        "kept", languages=["fr"]
    ),
    ("lineage", "domains.host"): lambda corpus: corpus.lineage("domains.host"),
    ("known-languages", "fr", "zul"): lambda corpus: corpus.known_languages("fr", "zul"),
    ("check",): lambda corpus: corpus.check(),
}


@pytest.mark.parametrize("command", QUESTIONS, ids=lambda command: command[0])
def test_an_answer_prints_as_its_command_does(built, command):
    answer = QUESTIONS[command](built)
    assert f"{answer}\n" == f"{answer!r}\n" == cli(*command, "-w", built.folder).stdout
    assert "=[" not in repr(answer)
    copy = pickle.loads(pickle.dumps(answer))
    assert (copy, repr(copy)) == (answer, repr(answer))


def test_answers_outlive_their_workspace_and_keep_their_fields(built_copy, tmp_path):
    scores = tmp_path / "scores.csv"
    scores.write_text("model,seed,step,task,score\na,1,1,quiz,0.5\nb,1,1,quiz,0.625\n")
    found, ranked = built_copy.explain(PAGE), built_copy.load_scores(scores, language="fr")
    fields = json.loads(cli("explain", PAGE, "--format", "json", "-w", built_copy.folder).stdout)
    shutil.rmtree(built_copy.folder)

    assert isinstance(found, list)
    assert found == [found[0]]
    assert repr(found[0]) == repr(found)
    assert repr(found).startswith(f"Removed by {found[0].filter_reason}")
    assert list(asdict(found[0])) == list(fields[0])
    assert "quiz     1  b           1  0.6250" in repr(ranked)
    assert repr(built_copy) == f"Corpus('{built_copy.folder}')"


def test_differences_print_as_a_table_or_say_that_there_are_none(built, tmp_path):
    file = built.freeze(tmp_path / "frozen.toml", languages=["fr"])
    same = built.freeze_diff(file, languages=["fr"])
    assert (same, repr(same)) == ([], "A fresh derivation gives the frozen values.")
    file.write_text(file.read_text().replace("gopher_short_doc = 50", "gopher_short_doc = 7"))
    assert repr(built.freeze_diff(file, languages=["fr"])).splitlines()[::2] == [
        "language  kind       name              frozen  fresh",
        "fra_Latn  threshold  gopher_short_doc       7     50",
    ]
