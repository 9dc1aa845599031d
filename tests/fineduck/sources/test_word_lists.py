"""Rules that test the text against a word list."""

import pyarrow as pa
import pytest

from fineduck import FineduckError
from fineduck.base import code
from fineduck.extract import InputError
from fineduck.sources import word_lists as source
from fineduck.stages.ingest import listed_words
from fineduck.store.workspace import Workspace
from fineduck.udfs.metrics import word_lists
from tests.extract.support import saved
from tests.models.recipe.support import built, paragraphs, record
from tests.support import cli, error_of, rows


@pytest.mark.parametrize(
    ("entry", "text", "count"),
    [
        ("casino", "Casino, CASINO casino. Casinos and occasinos", 3),
        ("free spins", "Free\nspins! free  spins; free of spins", 2),
        ("ставки", "СТАВКИ и подставки", 1),
        ("bahis sitesi", "BAHİS SİTESİ", 1),
        ("kazanç", "KAZANC\u0327", 1),
        ("赌场", "最好的赌场在哪里？赌 博场", 1),
        ("บาคาร่า", "เล่นบาคาร่าออนไลน์", 1),
        ("कुल", "कुल कूल कुली", 1),
        ("casino", "在线casino游戏 ｃａｓｉｎｏ ca\u00adsino", 3),
        ("🖕", "a🖕🖕", 2),
    ],
)
def test_entries_match_whole_words_in_any_case_and_script(entry, text, count):
    found = word_lists.hits(pa.array([text, ""]), {"hits": word_lists.patterns([entry])})
    assert found["hits"].to_list() == [count, 0]


def patterns(folder, name, content):
    workspace = Workspace(folder)
    workspace.change({"word_lists": {"bets": saved(folder / name, content)}})
    return source.patterns(workspace)["bets"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("sw", "# betting\n\nKamari \r\nbahati nasibu"),
        ("list.txt", "kamari\nbahati nasibu\n".encode("utf-16")),
        ("list.csv", "\ufeffWord;Note\nkamari;x\n;\nbahati nasibu;y\n"),
    ],
)
def test_a_list_reads_the_same_however_it_is_saved(tmp_path, name, content):
    assert patterns(tmp_path, name, content) == [" bahati nasibu ", " kamari "]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("list.txt", "kamari, bahati nasibu", "one word or phrase on each line"),
        ("list.txt", "kamar*", "wildcard"),
        ("list.txt", "# none\n", "has no word"),
        ("list.csv", "kamari\nbahati\n", "no column 'word'"),
    ],
)
def test_a_list_that_would_be_misread_is_refused(tmp_path, name, content, cause):
    with pytest.raises((FineduckError, InputError), match=cause):
        patterns(tmp_path, name, content)


def test_a_rule_follows_its_list(tmp_path):
    records = [record(f"d{at}", [*paragraphs(at), "Kamari zzz. " * at]) for at in range(4)]
    path = saved(tmp_path / "bets.txt", "kamari\n")
    given = {"word_lists": {"bets": path}, "remove_where": {"gambling": "bets >= 2"}}
    corpus = built(tmp_path, records, recipe="fineweb2", **given)
    failed = "select list(id order by id) from verdicts where 'gambling' in failed_rules"
    assert rows(corpus, failed) == [(["d2", "d3"],)] and corpus.build() == []

    path.write_text("kamari\nzzz\n")
    assert corpus.build() and rows(corpus, failed) == [(["d1", "d2", "d3"],)]
    assert rows(corpus, "select list(bets order by bets) from word_list_hits") == [([0, 2, 4, 6],)]
    result = cli("build", "-w", corpus.folder, "--word-list", f"words={path}")
    assert "'words' is a column's" in error_of(result)
    path.unlink()
    with pytest.raises(FineduckError, match="--word-list bets=none"):
        corpus.build()
    assert rows(corpus, "select max(bets) from word_list_hits") == [(6,)]


def test_new_code_counts_again_and_rebuilds_only_if_a_count_changes(tmp_path, monkeypatch):
    path = saved(tmp_path / "bets.txt", "kamari\n")
    records = [record("d", [*paragraphs(0), "Kamari zzz."])]
    corpus = built(tmp_path, records, recipe="fineweb2", word_lists={"bets": path})
    monkeypatch.setattr(code, "everything", lambda: "the same counts")
    assert corpus.build() == []
    monkeypatch.setattr(code, "everything", lambda: "other counts")
    count = listed_words._count
    other = {"bets": word_lists.patterns(["kamari", "zzz"])}
    monkeypatch.setattr(listed_words, "_count", lambda _, batch: count(other, batch))
    assert corpus.build() and rows(corpus, "select bets from word_list_hits") == [(2,)]
