"""UT1 as it is published, and lists of words."""

import bz2
import gzip
import lzma

import pytest
import zstandard

from fineduck import FineduckError
from fineduck.sources import blocklist
from fineduck.store.workspace import Workspace
from tests.extract.support import FRENCH, saved
from tests.support import cli, error_of, rows, write_jsonl

SITES = {
    "adult": "bad.example",
    "gambling": "bets.example",
    "blog": "blogs.example",
    "press": "daily.example",
}
URLS = [f"https://www.{site}/a" for site in [*SITES.values(), "school.example"]]


@pytest.fixture
def blocked(tmp_path):
    def among(urls, *paths, categories=()):
        workspace = Workspace(tmp_path / "workspace")
        settings = {"blocklist": list(map(str, paths)), "blocklist_categories": list(categories)}
        workspace.change(settings)
        return [urls[at] for at in sorted(blocklist.blocked_among(workspace, urls))]

    return among


@pytest.fixture
def ut1(tmp_path):
    folder = tmp_path / "ut1" / "blacklists"
    for name, site in (SITES | {"child": "school.example"}).items():
        saved(folder / name / "domains", f"{site}\n")
        saved(folder / name / "usage", "white\n" if name == "child" else "black\n")
    (folder / "porn").symlink_to("adult")
    return folder


@pytest.mark.parametrize(
    ("suffix", "pack"),
    [
        ("", bytes),
        (".gz", gzip.compress),
        (".bz2", bz2.compress),
        (".xz", lzma.compress),
        (".zst", zstandard.compress),
    ],
)
def test_a_list_is_whole_though_split_inside_lines_and_compressed(
    blocked, tmp_path, capsys, suffix, pack
):
    hosts = [f"site{number}-of.example" for number in range(40)]
    content = "".join(f"{host}\n" for host in hosts).encode()
    for number, start in enumerate(range(0, len(content), 64)):
        saved(tmp_path / f"adult/domains.{number}{suffix}", pack(content[start : start + 64]))
    saved(tmp_path / f"adult/urls{suffix}", pack(b"mixed.example/x\n"))
    hit = [*(f"http://{host}/" for host in hosts), "http://mixed.example/x"]
    assert blocked([*hit, "http://of.example/", "http://f.example/"], tmp_path / "adult") == hit
    assert capsys.readouterr().err == "Blocklist adult: 40 domains and 1 URL.\n"


def test_parts_that_were_written_one_by_one_may_be_named_one_by_one(blocked, tmp_path):
    parts = [saved(tmp_path / f"domains.{at}", site) for at, site in enumerate(SITES.values())]
    parts.append(saved(tmp_path / "domains.0.gz", gzip.compress(parts[0].read_bytes())))
    assert blocked(URLS, *parts) == URLS[:4]


@pytest.mark.parametrize(
    ("names", "warning"),
    [
        (["domains.0", "domains.2"], "domains.1 is missing"),
        (["domains.0"], "has no further part"),
        (["urls"], "has no file of domains"),
        (["domains", "domains.zip"], "domains.zip is not read"),
    ],
)
def test_a_list_that_may_be_incomplete_is_warned_of(blocked, tmp_path, capsys, names, warning):
    for name in names:
        saved(tmp_path / "adult" / name, "bad.example\n")
    assert blocked(URLS, tmp_path / "adult") == URLS[:1]
    assert warning in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(b"bad.example\n" * 99)[:-9], "cut short or damaged"),
        (b"version https://git-lfs.example/spec/v1\nsize 12\n", "git lfs pull"),
        (b"<!DOCTYPE html><a href='https://a.example'> a.example </a>", "is a web page"),
        (b"PK\x03\x04 bad.example", "Unpack it"),
    ],
    ids=["cut", "pointer", "page", "zip"],
)
def test_a_failed_download_is_refused(blocked, tmp_path, content, message):
    with pytest.raises(FineduckError, match=message):
        blocked(URLS, saved(tmp_path / "adult/domains.gz", content).parent)


@pytest.mark.parametrize(
    ("below", "categories", "places"),
    [
        (".", [], [0]),
        ("..", [], [0]),
        (".", ["Gambling"], [1]),
        (".", ["porn", "press"], [0, 3]),
        (".", ["all"], [0, 1, 2, 3]),
        ("blog", [], [2]),
    ],
)
def test_of_ut1_adult_sites_are_blocked_or_the_chosen(blocked, ut1, below, categories, places):
    assert blocked(URLS, ut1 / below, categories=categories) == [URLS[at] for at in places]


@pytest.mark.parametrize(
    ("categories", "message"), [(["gamblin"], "Did you mean 'gambling'"), (["child"], "harmless")]
)
def test_a_wrong_category_is_refused(blocked, ut1, categories, message):
    with pytest.raises(FineduckError, match=message):
        blocked(URLS, ut1, categories=categories)


def test_ut1_without_its_adult_list_is_refused(blocked, ut1):
    (ut1 / "adult/domains").unlink()
    with pytest.raises(FineduckError, match="no list in the category adult"):
        blocked(URLS, ut1)


def test_a_build_names_the_categories_and_follows_a_new_choice(corpus, ut1, tmp_path):
    pages = [{"text": text, "url": url} for text, url in zip(FRENCH, URLS, strict=False)]
    corpus.ingest(write_jsonl(tmp_path / "a.jsonl", pages))
    words = saved(tmp_path / "banned_words.txt", "daily\n")
    said = cli("build", "--blocklist", ut1, "--blocklist", words).stderr
    assert "Blocklist adult: 1 domain." in said and "banned_words.txt: 1 banned word." in said
    assert "left out: blog, child, gambling, press. Choose with --blocklist-category" in said
    query = "select list, entry from blocked_documents order by all"
    assert rows(corpus, query) == [("adult", "bad.example"), ("banned_words.txt", "daily")]

    assert "no blocklist has the category" in error_of(cli("build", "--blocklist-category", "x"))
    cli("build", "--blocklist-category", "blog,gambling")
    assert [name for name, _ in rows(corpus, query)] == ["banned_words.txt", "blog", "gambling"]


@pytest.mark.parametrize(
    ("name", "lines", "hits", "misses"),
    [
        (
            "banned_words.txt",
            "# a note\nspam\r\nJunk Mail\n#ham\n4u\nmüll",
            ["a.example/SPAM-1", "spam.example", "a.example/junkmail", "a.example/m%C3%BCll_4"],
            [
                "a.example/spammer",
                "a.example/ham",
                "a.example/junk",
                "a.example/24u",
                "a.example/ll",
            ],
        ),
        (
            "banned_subwords.txt",
            "junk mail\n",
            ["myjunkmails.example", "a.example/junk-mail", "a.example/junk%20mail/%E9"],
            ["a.example/junk/no/mail"],
        ),
        (
            "soft_banned_words.txt",
            "free\nprize\n",
            ["free.example/prize"],
            ["free.example/free", "a.example/prize", "free.example/prizes"],
        ),
    ],
    ids=["words", "subwords", "soft"],
)
def test_words_match_as_their_files_name_says(blocked, tmp_path, name, lines, hits, misses):
    file = saved(tmp_path / "lists" / name, lines)
    assert blocked([*hits, *misses, None], file) == hits
    assert blocked([*hits, *misses], file.parent) == hits


@pytest.mark.parametrize(
    ("name", "lines", "message"),
    [
        ("list.txt", "spam\njunk\n", "end the file's name in words.txt"),
        ("words.txt", "spam\njunk\nbad.example\n", "Give each kind its own file"),
        ("words.txt", "spam\n(ju|pu)nk\n", "more than a word on line 2"),
    ],
)
def test_doubtful_words_are_refused(blocked, tmp_path, name, lines, message):
    with pytest.raises(FineduckError, match=message):
        blocked(URLS, saved(tmp_path / name, lines))
