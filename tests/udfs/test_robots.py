"""What one robots.txt or tdmrep.json says of a page."""

import json
import time

import pytest

from fineduck.extract.rights import site_files
from fineduck.extract.rights.site_files import SiteFile
from fineduck.udfs.robots import RobotsTxt, TdmRep, site_of

CRAWLERS = ["*", "GPTBot", "Applebot-Extended"]


def objection(text, path="/a"):
    return RobotsTxt(text.replace("|", "\n"), CRAWLERS).objection(f"https://example.org{path}")


@pytest.mark.parametrize(
    ("text", "path", "is_closed"),
    [
        ("", "/a", False),
        ("Disallow: /", "/a", False),
        ("User-agent: *|Disallow:", "/a", False),
        ("user-AGENT : gptbot # no|DISALLOW: / # thanks", "", True),
        ("\ufeffUser-agent: *\rDisallow: /", "?q", True),
        ("User-agent: GPTBot/1.2|Disallow: /", "/a", True),
        ("User-agent: CCBot, GPTBot|Disallow: /", "/a", True),
        ("User-agent: GPT|User-agent: bot|User-agent: Applebot|Disallow: /", "/a", False),
        ("User-agent: GPTBot-Image|Disallow: /", "/a", False),
        ("User-agent: GPTBot||Sitemap: /s|Crawl-delay: 1|User-agent: X|Disallow: /", "/a", True),
        ("User-agent: GPTBot|Disallow:|User-agent: X|Disallow: /", "/a", False),
        ("User-agent: GPTBot|Disallow: /b|User-agent: gptbot|Disallow: /a", "/a", True),
        ("User-agent: GPTBot|Allow: /|User-agent: *|Disallow: /", "/a", True),
        ("User-agent: *|Disallow: /a|Allow: /a", "/a", False),
        ("User-agent: *|Allow: /a|Disallow: /a/b", "/a/b", True),
        ("User-agent: *|Disallow: /A", "/a", False),
        ("User-agent: *|Disallow: /*.pdf$", "/a.pdf#page=2", True),
        ("User-agent: *|Disallow: /*.pdf$", "/a.pdf?x", False),
        ("User-agent: *|Disallow: /ツ", "/%E3%83%84", True),
        ("User-agent: *|Disallow: /%62az", "/baz", True),
        ("User-agent: *|Disallow: /a%2Fb", "/a/b", False),
        ("User-agent: *|Disallow: /a-%2A.html", "/a-*.html", True),
        ("User-agent: *|Disallow: /\u2028private", "/a", False),
        ("User-agent: *|Disallow: /", "/robots.txt", False),
    ],
)
def test_a_page_is_judged_as_the_rfc_says(text, path, is_closed):
    assert bool(objection(text, path)) == is_closed


def test_the_longest_rule_is_quoted_with_its_own_agent_line():
    text = "User-agent: X|user-agent: gptbot|Disallow: /|Disallow: /c|"
    text += "User-Agent: GPTBot # again|Disallow:/a/*/c|Disallow: /a|Allow: /a/b"
    assert objection(text, "/a/b/c") == '"User-Agent: GPTBot" and "Disallow:/a/*/c"'
    assert objection(text, "/z") == '"user-agent: gptbot" and "Disallow: /"'


def test_hostile_rules_take_little_time():
    many = "".join(f"Disallow: /{number}/|" for number in range(5000))
    agents = "".join(f"User-agent: bot{number}|" for number in range(5000))
    start = time.process_time()
    assert objection(f"{agents}User-agent: *|{many}", "/4321/a").endswith('/4321/"')
    assert not objection(
        f"User-agent: *|Disallow: /{'*a' * 5000}b|{' ' * 100_000}", "/" + "a" * 9999
    )
    assert site_files.saved_as("ü" * 250 + "!.txt") is None
    assert time.process_time() - start < 2


def test_the_first_location_that_matches_decides_a_reservation():
    places = [("/open/*", 0), ("/*.pdf$", "1"), ("/files/", 0), ("/", 1), ("/late", 0)]
    text = json.dumps([7, {}, *({"location": at, "tdm-reservation": to} for at, to in places)])
    found = {
        path: TdmRep(text).objection(f"https://example.org{path}")
        for path in ("/open/a.pdf", "/files/a.pdf", "/files/a", "/late")
    }
    assert found == {
        "/open/a.pdf": None,
        "/files/a.pdf": '"location": "/*.pdf$" and "tdm-reservation": 1',
        "/files/a": None,
        "/late": '"location": "/" and "tdm-reservation": 1',
    }
    assert not any(TdmRep(text).objection("a.org/") for text in ("", "[" * 9999, "null", "[]"))


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("HTTP://me:pw@Example.ORG.:80/a@b", "example.org"),
        ("example.org:8080/a", "example.org:8080"),
        ("https://xn--strae-oqa.de", "straße.de"),
        ("https://M%C3%9CLLER.de?a", "müller.de"),
        ("https://xn--.xn--9!.de", ".xn--9!.de"),
        ("http://[::1]:443/", "[::1]"),
        ("file:///a", None),
    ],
)
def test_a_site_has_one_spelling(url, site):
    assert site_of(url) == site


@pytest.mark.parametrize(
    "name",
    [
        "Example.org/ROBOTS.TXT",
        "example.org/robots (1).txt",
        "example.org/robots.txt.1",
        "example.org/robots.txt.txt",
        "example.org.txt.gz",
        "example.org",
        "example.org.robots.txt",
        "example.org-robots.txt",
        "robots_example.org.txt",
        "https___example.org_robots.txt",
        "https%3A%2F%2Fexample.org%2Frobots.txt",
    ],
)
def test_a_saved_file_tells_its_host(name):
    assert site_files.saved_as(f"/data/a.bc/{name}") == ("robots_txt", "example.org")


def test_a_cut_file_loses_its_last_line_and_an_error_page_is_no_file():
    rule = b"\nDisallow: /"
    body = b"#" * (site_files.LONGEST - len(rule)) + rule + b"private"
    assert site_files.text_of(body).endswith("#\n")
    assert site_files.text_of("User-agent: *".encode("utf-16")) == "User-agent: *"
    texts = ["", "# none\n", "<br>Warning\nUser-agent: *", "<html>Sorry</html>", "Not found"]
    genuine = [site_files.is_genuine(SiteFile("robots_txt", text)) for text in texts]
    assert genuine == [True, True, True, False, False]
