import pytest

from fineduck import FineduckError
from fineduck.sources import blocklist
from fineduck.store.workspace import Workspace
from tests.extract.support import FRENCH, members, saved, stored
from tests.support import rows


@pytest.fixture
def blocked(tmp_path):
    def among(urls, listed):
        workspace = Workspace(tmp_path / "workspace")
        workspace.change({"blocklist": [str(listed)]})
        return [urls[at] for at in sorted(blocklist.blocked_among(workspace, urls))]

    return among


@pytest.mark.parametrize(
    ("line", "hit", "miss"),
    [
        ("bad.org", "https://me@a.BAD.org.:8080/x", "https://notbad.org/bad.org"),
        ("https://www.bad.org/", "http://bad.org", "http://bad.org.example.com/"),
        ("0.0.0.0 bad.org # ads.org", "http://bad.org/", "http://ads.org/"),
        ("||bad.org^", "http://bad.org/", "http://good.org/"),
        ("*.bad.org", "http://a.bad.org/", "http://good.org/"),
        ("192.0.2.7", "http://192.0.2.7/a", "http://192.0.2.77/a"),
        ("a.org, bad.org, reported by good.org", "http://bad.org/", "http://good.org/"),
        ('2024-01-02;"bad.org";spam', "http://bad.org/", "http://good.org/"),
        ("bad.org/a", "https://www.bad.org/a/b?c", "https://bad.org/about"),
        ("https://bad.org?p=12", "https://bad.org/?p=12&x", "https://bad.org/?p=123"),
        ("https://bad.org/?p=12", "https://bad.org?p=12", "https://bad.org/"),
        ("https://bad.org/l'eau", "https://bad.org/l'eau", "https://bad.org/l"),
        ("https://bad.org/a,copyright", "https://bad.org/a", "https://bad.org/b"),
        (
            "https://bad.org/7,12,a.html",
            "https://bad.org/7,12,a.html",
            "https://bad.org/7,13,b.html",
        ),
        ("https://bad.org/a;id=1", "https://bad.org/a;id=1", "https://bad.org/b;id=1"),
        ("bad.org/a+b%20c", "https://bad.org/a+b%20c/%E9", "https://bad.org/a+b"),
        ("bad.org/%E9", "https://bad.org/%E9", "https://bad.org/%E8"),
        ("bücher.example", "https://xn--bcher-kva.example/", "https://bucher.example/"),
        ("bu\u0308cher.example", "https://bücher.example/", "https://bucher.example/"),
        ("bad.org/Été", "https://bad.org/%C3%89t%C3%A9", "https://bad.org/ete"),
        ("bad.org/%C3%89t%C3%A9", "https://bad.org/Été", "https://bad.org/ete"),
    ],
)
def test_a_line_blocks_what_it_names_and_no_more(blocked, tmp_path, line, hit, miss):
    assert blocked([hit, miss, None], saved(tmp_path / "list.txt", line)) == [hit]


def test_a_ut1_folder_blocks_but_for_its_white_lists(blocked, tmp_path):
    lists = {"a/domains": "a.org", "b/urls": "b.org/x", "c/domains": "c.org", "c/usage": "white"}
    for name, content in lists.items():
        saved(tmp_path / "ut1" / name, content)
    urls = ["http://a.org/", "http://b.org/x", "http://b.org/y", "http://c.org/"]
    assert blocked(urls, tmp_path / "ut1") == urls[:2]


def test_lines_that_name_nothing_are_reported(blocked, tmp_path, capsys):
    assert blocked(["http://a.org/"], saved(tmp_path / "list.txt", "# nothing yet\n")) == []
    assert blocked(["http://a.org/"], saved(tmp_path / "list.txt", "a.org\n\nb org\n")) == [
        "http://a.org/"
    ]
    assert "line 3: 'b org'" in capsys.readouterr().err
    with pytest.raises(FineduckError, match="holds no domain or URL"):
        blocked([], saved(tmp_path / "list.txt", "just words"))


def test_blocked_pages_need_not_be_stored(corpus, tmp_path, capsys):
    content = b"".join(members(FRENCH[:2], "a.org") + members(FRENCH[2:], "b.org"))
    listed = saved(tmp_path / "list.txt", "a.org\n")
    settings = {"blocklist": [str(listed)], "store_blocked": False}
    corpus.ingest(saved(tmp_path / "a.warc.gz", content), settings=settings)
    assert stored(corpus) == sorted(FRENCH[2:])

    capsys.readouterr()
    listed.touch()
    corpus.ingest()
    assert "Reading" not in capsys.readouterr().err

    saved(listed, "a.org\nb.org/0\n")
    corpus.ingest()
    on_disk = rows(
        corpus, "select text from read_parquet(?)", str(corpus.folder / "documents/*.parquet")
    )
    assert on_disk == [(FRENCH[3],)]
    assert rows(corpus, "select reason, count(*) from skipped_records group by 1") == [
        ("blocked_url", 3)
    ]
