"""Content-Signal and Content-Usage, in robots.txt and as headers."""

import time

import pytest

from fineduck.udfs.robots import TRAINING_LABELS, RobotsTxt
from tests.extract.support import saved
from tests.fineduck.stages.rights.support import article, built, causes, text_of
from tests.support import rows, warc_record

# Whether each refuses training.
STATEMENTS = {
    "search=yes, ai-train=no": True,
    "search=yes,ai-input=yes,AI-Train = No": True,
    "search=yes; ai-train=no": True,
    "train-ai=n;since=2025": True,
    'train-ai="n"': True,
    "bots=n, search=y": True,
    "all=y, train-ai=n": True,
    "train-ai=y, train-genai=n": True,
    "train-ai=y, train-ai=n": True,
    "train-ai=n, train-ai=y": False,
    "all=n, train-ai=y": False,
    "ai-train=yes, search=no, ai-input=no": False,
    "search=n, ai-use=n": False,
    "train-ai;allow=n": False,
    "x-train-ai=n, train-ai-x=n": False,
    "ai-train=none": False,
    "noai": False,
    **{f"{label}=n": True for label in TRAINING_LABELS},
}


def closed(text, *paths, crawlers=("*", "GPTBot")):
    rules = RobotsTxt(text, crawlers)
    return [path for path in paths or ["/a"] if rules.objection(f"https://a.org{path}")]


@pytest.mark.parametrize("field", ["Content-Signal:", " content-USAGE\t: "])
def test_a_line_is_read_by_its_narrowest_label(field):
    found = {each: bool(closed(f"User-agent: *\n{field}{each} # ai=n")) for each in STATEMENTS}
    assert found == STATEMENTS


@pytest.mark.parametrize("field", ["Content-Signal", "Content-Usage"])
def test_the_longest_path_that_speaks_of_training_decides(field):
    lines = [
        "train-ai=n",
        "/open/ train-ai=y",
        "/open/*.pdf$\ttrain-ai=n",
        "/found/ search=y",
        "/tie/ train-ai=y",
        "/tie/ train-ai=n",
        "/é/ train-ai=y",
    ]
    paths = ["/", "/open/a", "/open/a.pdf", "/found/a", "/tie/a", "/%C3%A9/a"]
    for order in (1, -1):
        text = "User-agent: *\n" + "".join(f"{field}: {line}\n" for line in lines[::order])
        assert closed(text, *paths) == ["/", "/open/a.pdf", "/found/a", "/tie/a"]
    assert closed(f"User-agent: *\n{field}: /paid/ ai-train=no", "/a", "/paid/a") == ["/paid/a"]


@pytest.mark.parametrize(
    ("text", "is_closed"),
    [
        ("User-agent: GPTBot\nContent-Usage: train-ai=n\nUser-agent: *\nAllow: /", True),
        ("User-agent: Otherbot\nContent-Usage: train-ai=n\nUser-agent: *\nAllow: /", False),
        ("User-agent: *\nContent-Signal: search=yes\nUser-agent: Otherbot\nDisallow: /", False),
        ("User-agent: *\nContent-Signal: ai-train=yes\nDisallow: /", True),
        ("User-agent: *\nContent-Signal: ai-train=no\nContent-Usage: /a train-ai=y", True),
        ("\ufeffContent-Signal: ai-train=no\nUser-agent: Otherbot\nAllow: /", True),
        ("# Content-Signal: ai-train=no\nUser-agent: *\nAllow: /", False),
    ],
)
def test_a_line_belongs_to_its_group(text, is_closed):
    assert bool(closed(text)) is is_closed


def test_a_crawler_with_a_group_of_its_own_follows_that():
    text = "User-agent: *\nContent-Usage: train-ai=n\nUser-agent: OurBot\nContent-Usage: train-ai=y"
    assert closed(text, crawlers=["GPTBot"]) and not closed(text, crawlers=["OurBot"])


def test_long_lines_take_linear_time():
    start = time.process_time()
    for filler in ("a-", " ", "a =", "/"):
        assert closed(f"User-agent: *\nContent-Usage: x{filler * 150_000}, train-ai=n")
    assert time.process_time() - start < 2


def test_headers_are_read_as_lines_are_and_explain_quotes_them(tmp_path):
    cases = {
        f"https://{field}.example/{number}": (field, statement)
        for field in ("content-signal", "content-usage")
        for number, statement in enumerate(STATEMENTS)
    }
    # The pages are the same but for their headers.
    members = [article("a", headers={f.title(): s}, url=url) for url, (f, s) in cases.items()]
    members += [
        article("both", headers={"X-Robots-Tag": "noai", "Content-Usage": "train-ai=y"}),
        article("file", headers={"Content-Signal": "ai-train=yes"}),
        warc_record("https://file.example/robots.txt", "Content-Signal: ai-train=no"),
    ]
    corpus = built(tmp_path, saved(tmp_path / "a.warc.gz", b"".join(members)))
    assert causes(corpus) == {
        "https://both.example/a": 'its X-Robots-Tag header says "noai"',
        "https://file.example/a": "https://file.example/robots.txt of 2024-05-01 says "
        '"Content-Signal: ai-train=no"',
        **{
            url: f'its header says "{field}: {statement.lower()}"'
            for url, (field, statement) in cases.items()
            if STATEMENTS[statement]
        },
    }
    assert "search=yes, ai-train=no" in str(corpus.explain("https://content-signal.example/0"))
    assert rows(corpus, "select distinct signal from opt_outs order by 1") == [
        ("content_signal",),
        ("noai",),
        ("robots_txt",),
    ]
    assert text_of("a") in corpus.polars("from documents")["text"]
