"""The examples of docs/extending.md, applied to a copy of the checkout."""

import json
import os
import re
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

from benchmarks.checkout import copy_checkout
from tests.manual import sections
from tests.support import articles, write_jsonl

SECTIONS = {
    heading: re.findall(
        r"Add to `(.+?)`:\n\n```\w+\n(.*?)```", sections("extending", heading), re.DOTALL
    )
    for heading in ("A metric and its rule", "An editor", "A scorer")
}
PROMPT = "Share this story with your friends today."
ENGLISH, FRENCH = articles("eng_Latn"), articles("fra_Latn")
SETTINGS = """
lid = "input"
[languages.eng_Latn]
recipe = "tidy"
[languages.fra_Latn.thresholds]
little_variety = {least}
"""


def variety(text):
    return len(set(text.split())) / len(text.split())


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended")
    copy_checkout(folder)
    (folder / "workspace").mkdir()
    for name, text in (each for section in SECTIONS.values() for each in section):
        with (folder / name).open("a", encoding="utf-8") as file:
            file.write(text)
    least = round(sum(sorted(map(variety, FRENCH))[:2]) / 2, 4)
    (folder / "workspace/fineduck.toml").write_text(SETTINGS.format(least=least))

    numbers = "\n".join(
        " ".join(f"{word} {at}{len(word)}75" for at, word in enumerate(line.split())) + "."
        for line in FRENCH[0].split("\n")
    )
    pages = [
        *((f"en{at}", "en", f"{PROMPT}\n{text}") for at, text in enumerate(ENGLISH)),
        *((f"fr{at}", "fr", text) for at, text in enumerate(FRENCH)),
        ("numbers", "fr", numbers),
    ]
    records = [
        {
            "id": name,
            "language": language,
            "text": text,
            "url": f"https://a.example/{name}",
        }
        for name, language, text in pages
    ]
    write_jsonl(folder / "crawl.jsonl", records)

    def run(*arguments):
        command = [sys.executable, "-m", "fineduck", *arguments]
        environment = os.environ | {"PYTHONPATH": str(folder)}
        result = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr
        return result

    run("run", "crawl.jsonl", "--workers", "1")
    run.folder = folder
    return run


def query(run, sql):
    return [tuple(row.values()) for row in json.loads(run("sql", sql, "--format", "json").stdout)]


def test_each_example_touches_two_files():
    assert [len(dict(files)) for files in SECTIONS.values()] == [2, 2, 2]


def test_the_metric_is_a_column_and_its_rule_removes(extended):
    found = query(
        extended,
        "select id, text, digit_ratio, metrics(text, language).digit_ratio as again, failed_rules "
        "from documents join signals using (doc_key, id, language) join verdicts using (doc_key, id, language) "
        "where language = 'fra_Latn'",
    )
    for name, text, stored, again, failed in found:
        assert stored == again == pytest.approx(sum(map(str.isdigit, text)) / len(text))
        assert ("too_many_digits" in failed) == (name == "numbers")
    assert re.search(r"too_many_digits +(FAILS|REMOVED)", extended("explain", "numbers").stdout)
    assert "Share of characters that are digits." in (
        extended.folder / "workspace/report.html"
    ).read_text("utf-8")


def test_the_editor_acts_before_c4_and_its_words_are_counted(extended):
    exported = pq.read_table(extended.folder / "workspace/corpus/data/eng_Latn/train").to_pylist()
    assert len(exported) == len(ENGLISH)
    assert not any(PROMPT in row["text"] for row in exported)
    words = dict(query(extended, "select stage, words from funnel where language = 'eng_Latn'"))
    # Each of four prompts has 7 words and a full stop.
    assert words["language"] - words["no_prompts"] == 32
    assert re.search(
        r"no_prompts left \d+ words; c4 left",
        extended("explain", "en0").stdout,
    )


def test_the_scorer_scores_and_cuts(extended):
    scored = query(
        extended,
        "select id, variety, filter_reason from signals join verdicts using (doc_key, id) "
        "where variety is not null order by id",
    )
    assert [value for _, value, _ in scored] == pytest.approx(list(map(variety, FRENCH)), abs=1e-4)
    assert [reason for *_, reason in sorted(scored, key=lambda row: row[1])] == [
        "little_variety",
        None,
        None,
        None,
    ]
    columns = pq.read_table(extended.folder / "workspace/corpus/data/fra_Latn/train").column_names
    assert "variety" in columns and "score" not in columns


def test_a_second_run_has_nothing_to_do(extended):
    assert not re.search("Building|Scoring|Exporting", extended("run").stderr)
