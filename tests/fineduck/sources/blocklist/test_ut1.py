"""`--blocklist ut1`, against a server on this machine."""

import gzip
import io
import os
import shutil
import subprocess
import sys
import tarfile

import pytest

from fineduck import FineduckError
from fineduck.cli import changes
from fineduck.sources import blocklist
from fineduck.sources.blocklist import ut1
from fineduck.store import migrations
from fineduck.store.workspace import Workspace
from tests.extract.support import saved
from tests.support import articles, cli, error_of, rows, write_jsonl

URLS = [f"https://{site}.example/a" for site in ("bad", "bets", "new")]
NAME = "blacklists.tar.gz"


def packed(adult="bad.example", more=(), links=()):
    lists = {"blacklists/adult/domains": adult, "blacklists/gambling/domains": "bets.example"}
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, text in (lists | dict(more)).items():
            member = tarfile.TarInfo(name)
            member.size, member.mtime = len(text), 1_750_000_000
            if text:
                archive.addfile(member, io.BytesIO(text.encode()))
        for name, target in {"blacklists/porn": "adult", **dict(links)}.items():
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, target
            archive.addfile(member)
    # Uncompressed blocks let a test change one letter of a list.
    return gzip.compress(buffer.getvalue(), 0, mtime=0)


@pytest.fixture(autouse=True)
def mirror(server, monkeypatch, tmp_path):
    server.files[NAME] = packed()
    monkeypatch.setenv(ut1.ADDRESS_VARIABLE, f"{server.url}/{NAME}")
    monkeypatch.chdir(tmp_path)
    return server


@pytest.fixture
def cache(monkeypatch, tmp_path):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path / "cache")
    return tmp_path / "cache"


def blocked(folder="workspace", **settings):
    workspace = Workspace(folder)
    with workspace.lock():
        workspace.change({"blocklist": ["ut1"]} | settings)
        return [URLS[at] for at in sorted(blocklist.blocked_among(workspace, URLS))]


@pytest.mark.parametrize(
    ("categories", "urls"),
    [([], URLS[:1]), (["porn"], URLS[:1]), (["gambling"], URLS[1:2]), (["all"], URLS[:2])],
)
def test_categories_are_chosen_as_in_a_folder(cache, categories, urls):
    assert blocked(blocklist_categories=categories) == urls


def test_a_second_workspace_needs_no_network(cache, mirror):
    blocked()
    mirror.requests.clear()
    assert blocked("second") == URLS[:1] and not mirror.requests


def test_a_workspace_keeps_its_list_until_that_is_deleted(cache, mirror, tmp_path):
    blocked()
    mirror.files[NAME] = packed("new.example")
    shutil.rmtree(cache)
    assert blocked("second") == URLS[2:]
    assert blocked() == URLS[:1]
    mirror.files[NAME] = packed("bets.example")
    for path in (tmp_path / "workspace" / ut1.ARCHIVE, *cache.glob("ut1-*")):
        path.unlink()
    assert blocked() == URLS[1:2]


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"<html>Sign in</html>",
        packed()[:600],
        packed()[:-4],
        packed().replace(b"bad.example", b"bed.example"),
        packed(adult=""),
        packed(more={"../../escaped": "a"}),
        packed(links={"blacklists/up": "../../.."}),
        None,
    ],
    ids=["empty", "page", "cut", "no end", "changed", "no list", "path out", "link out", "404"],
)
def test_a_bad_download_is_refused_and_not_stored(cache, mirror, tmp_path, content):
    mirror.files = {} if content is None else {NAME: content}
    with pytest.raises(FineduckError, match="FINEDUCK_UT1_URL names a mirror"):
        blocked()
    assert not [*tmp_path.rglob("escaped"), *tmp_path.rglob(ut1.ARCHIVE)]
    assert {path.suffix for path in cache.glob("*ut1*")} == {".lock"}
    mirror.files[NAME] = packed()
    assert blocked() == URLS[:1]


def test_a_server_that_is_down_saves_no_setting(corpus, mirror, tmp_path):
    mirror.fault = lambda _: 503
    crawl = write_jsonl(tmp_path / "a.jsonl", [{"text": "Habari", "url": URLS[0]}])
    assert "cannot get the UT1 blocklist" in error_of(cli("ingest", crawl, "--blocklist", "ut1"))
    assert not Workspace(corpus.folder).settings.blocklist


def test_a_damaged_copy_is_named_and_not_replaced(cache, tmp_path):
    blocked()
    (tmp_path / "workspace" / ut1.ARCHIVE).write_bytes(packed()[:600])
    with pytest.raises(FineduckError, match=r"ut1\.tar\.gz is no sound .* Restore it"):
        blocked()


def test_processes_that_start_together_download_once(mirror, tmp_path):
    code = "from fineduck.sources.blocklist import ut1; print(ut1.folder(ut1.Workspace()))"
    variables = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    started = [
        subprocess.Popen([sys.executable, "-c", code], env=variables, stdout=subprocess.PIPE)
        for _ in range(2)
    ]
    first, second = (each.communicate()[0] for each in started)
    assert first and first == second
    assert [each.range for each in mirror.requests].count("bytes=0-") == 1


def test_a_folder_of_that_name_comes_first(cache, mirror, tmp_path):
    saved(tmp_path / "workspace/ut1/adult/domains", "new.example\n")
    assert blocked() == URLS[2:] and not mirror.requests


@pytest.mark.parametrize(
    ("given", "workspace", "has_folder", "setting"),
    [
        ("ut1", "workspace", False, "ut1"),
        ("UT1", "workspace", False, "ut1"),
        ("ut1", "workspace", True, "{}/ut1"),
        ("ut1/", "workspace", False, "{}/ut1"),
        ("ut1", ".", True, "./ut1"),
        ("workspace/ut1", "workspace", False, "./ut1"),
    ],
)
def test_the_option_tells_the_name_from_a_path(tmp_path, given, workspace, has_folder, setting):
    if has_folder:
        (tmp_path / "ut1").mkdir()
    found = changes.settings({"workspace": workspace, "blocklist": (given,)})
    assert found == {"blocklist": [setting.format(tmp_path)]}


def test_an_earlier_workspace_misses_its_folder_and_downloads_nothing(mirror, tmp_path):
    saved(tmp_path / "workspace/fineduck.toml", 'format = 2\nblocklist = ["ut1"]\n')
    migrations.opened(Workspace("workspace"))
    with pytest.raises(FineduckError, match="ut1 does not exist"):
        blocklist.version(Workspace("workspace"))
    assert not mirror.requests


def test_a_run_blocks_by_it_and_the_card_names_it(corpus, tmp_path):
    pages = [
        {"text": text, "url": url} for text, url in zip(articles("fra_Latn"), URLS, strict=False)
    ]
    said = cli("run", write_jsonl(tmp_path / "a.jsonl", pages), "--blocklist", "ut1").stderr
    assert "now uses the UT1 blocklist of 2025-06-15" in said
    query = "select url from signals join verdicts using (doc_key) where filter_reason = ?"
    assert rows(corpus, query, "blocked_url") == [(URLS[0],)]
    card = (corpus.folder / "corpus" / "README.md").read_text()
    assert 'blocklist = ["ut1"]' in card and "UT1 blocklist of 2025-06-15, by Université" in card
    assert not corpus.check()
