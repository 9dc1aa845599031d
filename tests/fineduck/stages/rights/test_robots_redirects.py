"""A site's file is found at the end of its redirects."""

import gzip
import json

import pytest

from fineduck import FineduckError
from fineduck.sources import site_rules
from fineduck.store.workspace import Workspace
from tests.extract.support import saved, stored
from tests.fineduck.stages.rights.support import article, built, causes
from tests.support import warc_record

CLOSED, OPEN = "# Ours\nUser-agent: GPTBot\nDisallow: /\n", "User-agent: *\nDisallow: /admin\n"
RESERVED = json.dumps([{"location": "/", "tdm-reservation": 1}])


def redirect(url, target, status="301 Moved"):
    return warc_record(url, "", status, {"location": target})


def file(url, body=CLOSED, content_type="text/plain"):
    return warc_record(url, body, headers={"Content-Type": content_type})


def in_year(year, member):
    return gzip.compress(gzip.decompress(member).replace(b"2024-05-01", b"%d-05-01" % year))


def chain(name, hops):
    steps = [f"https://{name}.example/robots.txt"]
    steps += [f"https://{name}-{hop}.example/go" for hop in range(hops)]
    return [*map(redirect, steps, steps[1:]), file(steps[-1])]


def robots(name):
    return f"https://{name}.example/robots.txt"


# Whether each site's page has opted out, and the site's records.
SITES = {
    "relative": (True, [redirect(robots("relative"), "de/../%c3%a9 r.txt#a", "308 Moved"),
                        file("https://relative.example/%C3%A9%20r.txt")]),
    "host": (True, [redirect(robots("host"), "//CDN.example:443/robots.txt"), file(robots("cdn"))]),
    "script": (True, [redirect(robots("script"), "/index.php?r=1", "302 Found"),
                      file("https://script.example/index.php?r=1", CLOSED, "text/html"),
                      file("https://script.example/index.php?r=2", OPEN, "text/html")]),
    "zipped": (True, [redirect(robots("zipped"), "/rules"),
                      file("https://zipped.example/rules", gzip.compress(CLOSED.encode()))]),
    "secure": (True, [redirect("http://secure.example/robots.txt", robots("secure")),
                      redirect(robots("secure"), "/r"), file("https://secure.example/r")]),
    "tdm": (True, [redirect("https://tdm.example/.well-known/tdmrep.json", "/rights"),
                   file("https://tdm.example/rights", RESERVED, "application/json")]),
    "five": (True, chain("five", 5)),
    "six": (False, chain("six", 6)),
    "loop": (False, [redirect(robots("loop"), "/b"), redirect("https://loop.example/b", robots("loop"))]),
    "home": (False, [redirect(robots("home"), "/a")]),
    "broken": (False, [redirect(robots("broken"), "https://[")]),
    "unlinked": (False, [file("https://unlinked.example/de/robots.txt")]),
    "other-kind": (False, [redirect(robots("other-kind"), "https://tdm.example/rights")]),
    "lost": (True, [in_year(2020, file(robots("lost"))), redirect(robots("lost"), "/nowhere")]),
    "emptied": (False, [in_year(2020, file(robots("emptied"))), redirect(robots("emptied"), "/de/robots.txt"),
                        file("https://emptied.example/de/robots.txt", "")]),
    "returned": (False, [in_year(2020, redirect(robots("returned"), robots("cdn"))),
                         in_year(2022, file(robots("returned"), OPEN))]),
}  # fmt: skip


@pytest.mark.parametrize("layout", ["one archive", "reversed", "inputs", "robots", "both"])
def test_redirects_are_followed_wherever_their_steps_lie(tmp_path, layout):
    members = [member for _, own in SITES.values() for member in own]
    pages = saved(tmp_path / "pages.warc.gz", b"".join(map(article, SITES)))
    halves = [saved(tmp_path / f"{at}.warc.gz", b"".join(members[at::2])) for at in range(2)]
    inputs, given = {
        "one archive": ([saved(tmp_path / "a.warc.gz", b"".join(members))], []),
        "reversed": ([saved(tmp_path / "z.warc.gz", b"".join(members[::-1]))], []),
        "inputs": (halves, []),
        "robots": ([], halves),
        "both": (halves[:1], halves[1:]),
    }[layout]
    corpus = built(tmp_path, pages, *inputs, robots=list(map(str, given)) or None)
    found = causes(corpus)
    assert found.keys() == {f"https://{name}.example/a" for name in SITES if SITES[name][0]}
    assert len(stored(corpus)) == len(SITES)
    assert corpus.explain("https://host.example/a")[0].detail == (
        f"{robots('host')} redirects, and {robots('cdn')} of 2024-05-01 says "
        '"User-agent: GPTBot" and "Disallow: /"'
    )


def test_a_target_that_comes_later_applies_until_it_is_forgotten(tmp_path):
    first = saved(tmp_path / "a.warc.gz", article("a") + redirect(robots("a"), "/r"))
    corpus = built(tmp_path, first)
    assert not causes(corpus) and not site_rules.are_known(Workspace(corpus.folder))
    later = saved(tmp_path / "b.warc.gz", file("https://a.example/r"))
    assert list(causes(built(tmp_path, later))) == ["https://a.example/a"]
    corpus.forget(later)
    corpus.build()
    assert not causes(corpus)


def test_a_page_about_robots_txt_stays_a_page(tmp_path):
    lesson = article("a", text=f"How to write one\n\n{CLOSED}" * 5, url="https://a.example/robots")
    archive = saved(tmp_path / "a.warc.gz", lesson + redirect(robots("a"), "/robots"))
    corpus = built(tmp_path, archive)
    assert stored(corpus, "url") == ["https://a.example/robots"] and not causes(corpus)


def test_redirects_between_pages_make_no_source_of_site_files(tmp_path):
    archive = saved(tmp_path / "a.warc.gz", article("a") + redirect("https://a.example/b", "/a"))
    with pytest.raises(FineduckError, match=r"holds no robots\.txt"):
        built(tmp_path, archive, robots=[str(archive)])
