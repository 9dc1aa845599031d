"""robots.txt on the real files: beside Google's parser, and from end to end."""

from importlib.util import find_spec

import pyarrow.parquet as pq
import pytest

from fineduck import Corpus
from tests.extract.support import FRENCH, exported
from tests.support import cli, need, rows, write_jsonl


@pytest.fixture(scope="module")
def table(shared):
    return shared / "rights" / "robots_txt.parquet"


@pytest.fixture(scope="module")
def bodies(table):
    return pq.read_table(table)["body"].to_pylist()


def test_decisions_agree_with_googles_parser(bodies, full_size):
    need(find_spec("jwm"), "Google's parser has no wheel for this machine")
    from benchmarks.robots_agreement import SAME, UNEXPLAINED, compare

    found = compare(bodies if full_size else bodies[::64])
    assert min(found["verdicts"]["open"], found["verdicts"]["closed"]) > 100
    assert not found["paths"][UNEXPLAINED] + found["decisions"][UNEXPLAINED]
    assert found["paths"][SAME] >= 0.99 * found["paths"].total()


def test_real_files_remove_pages_and_cost_a_later_build_nothing(table, tmp_path, monkeypatch):
    urls = [f"https://{host}/news/story" for host in ("agrarheute.com", "de.pg.com", "unknown.org")]
    records = [
        {"text": text, "url": url, "language": "fr"}
        for text, url in zip(FRENCH, urls, strict=False)
    ]
    crawl, corpus = (
        write_jsonl(tmp_path / "crawl.jsonl", records),
        Corpus(tmp_path / "workspace", workers=1),
    )
    place = ("-w", corpus.folder)
    options = ("--lid", "input", "--workers", 1, "--honour-opt-outs", "--robots", table)
    assert "Read 1,290 site files" in cli("ingest", crawl, *options, *place).stderr
    corpus.export()
    published = {row["url"] for part in exported(corpus.folder / "corpus").values() for row in part}
    assert published == set(urls[1:])
    cause = 'https://www.agrarheute.com/robots.txt says "User-agent: AI2Bot" and "Disallow: /"'
    assert cause in " ".join(cli("explain", urls[0], *place).stdout.split())

    with monkeypatch.context() as patch:
        patch.delattr("fineduck.stages.rights.scanning._pair")
        patch.delattr("fineduck.extract.rights.site_sources.Part.read")
        assert corpus.build() == []

    (corpus.folder / "seeds" / "ai_crawlers.csv").write_text("crawler,operator\nOurBot,us\n")
    assert corpus.build() == ["fra_Latn"]
    assert rows(corpus, "from opt_outs") == []
