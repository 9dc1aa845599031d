"""How many real pages are opted out or licensed: `pytest -s --full-size` prints the counts."""

import re
import time
from collections import Counter

import pyarrow.parquet as pq
from resiliparse.parse.html import HTMLTree

from benchmarks import data
from fineduck.config.seeds import packaged
from fineduck.extract import main_text
from fineduck.extract.archives.responses import Response
from fineduck.extract.html import extractors
from fineduck.extract.html.extractors import Facts
from fineduck.extract.records import ReadOptions
from fineduck.extract.rights import marks
from fineduck.extract.sources import DataFile


def archived(paths):
    for path in paths:
        for record in DataFile(str(path)).records(ReadOptions(), lambda _: None):
            yield record.url, main_text.content_of(record)


def saved(paths):
    for path in paths:
        for row in pq.read_table(path, columns=["id", "url", "html"]).to_pylist():
            yield row["url"] or row["id"], Response(row["html"], "text/html")


def facts_of(content, html, encoded):
    facts = marks.of_headers(Facts(), content.headers)
    return [facts, *marks.of_page(facts, html, encoded)][-1]


def metas_by_another_parser(html):
    metas = HTMLTree.parse(html).document.query_selector_all("meta[name][content]")
    return [(meta["name"].lower().strip(), meta["content"].lower()) for meta in metas]


def test_opt_outs_agree_with_a_whole_parse_and_licences_are_found(shared, full_size):
    sets = sorted(shared.glob("pages/*.parquet" if full_size else "pages/fundus.parquet"))
    archives = data.archives()[: None if full_size else 1]
    is_open = "|".join(re.escape(row["licence"]) for row in packaged("open_licences"))
    counts, names, places = Counter(), Counter(), Counter()
    for url, content in (*archived(archives), *saved(sets)):
        html, encoded = main_text.decoded(content)
        facts, metas = facts_of(content, html, encoded), metas_by_another_parser(html)
        robots = [" ".join(value.split()) for name, value in metas if name == "robots"]
        assert (facts.page_robots or "").startswith(", ".join(filter(None, robots))), url
        is_noai = bool(re.search(r"\bnoai\b", f"{facts.page_robots} {facts.header_robots}"))
        is_reserved = "1" in (facts.page_tdm_reservation, facts.header_tdm_reservation)
        assert is_noai == any(re.search(r"\bnoai\b", value) for _, value in metas), url
        assert is_reserved == (("tdm-reservation", "1") in metas), url
        name = facts.licence_name
        counts.update(
            pages=1,
            noai=is_noai,
            tdm=is_reserved,
            opted_out=is_noai or is_reserved,
            licensed=bool(name),
            open=bool(re.match(rf"(?:{is_open})(?:$|-\d)", name or "")),
        )
        if name:
            names[re.sub(r"-\d.*", "", name)] += 1
            places[facts.licence_place] += 1
    print(f"\n{dict(counts)}\n{names.most_common()}\n{places.most_common()}")
    assert counts["opted_out"] and counts["open"] and counts["licensed"] < counts["pages"] / 10


def test_the_marks_cost_a_fraction_of_the_quickest_extraction(shared, full_size):
    builtin, seconds = extractors.load("builtin"), Counter()
    marks.prepare()
    pages = list(archived(data.archives()[: None if full_size else 1]))
    for _, content in pages:
        html, encoded = main_text.decoded(content)
        start = time.process_time()
        builtin(html)
        middle = time.process_time()
        facts_of(content, html, encoded)
        seconds.update(builtin=middle - start, marks=time.process_time() - middle)
    print(
        "\nms a page:", {name: round(1000 * each / len(pages), 2) for name, each in seconds.items()}
    )
    assert seconds["marks"] < seconds["builtin"] / 2
