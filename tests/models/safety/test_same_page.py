"""Which copies of a page are the page itself, under another address."""

import random
import re
from itertools import product

import duckdb
import pyarrow as pa
import pytest

from fineduck.dbt import project


def pairs_in(connection):
    connection.execute("create view pages as from signals where is_marked")
    query = project.macro("same_page_copies_of", "pages", "signals")
    return set(connection.execute(query).fetchall())


def drawn(key, chance):
    steps = chance.sample(["habari", "soko", "chapisha", "2024", "juma"], chance.randrange(4))
    query = chance.choice(["", "", "?p=7", "?lang=sw", "?lang=sw&p=7"])
    family, changed = chance.randrange(2), chance.choice([0, 0.5, 0.8])
    return {
        "doc_key": key,
        "language": chance.choice(["swh_Latn", "swh_Latn", "fra_Latn"]),
        "url": "/".join([f"https://{chance.choice('aab')}.example", *steps]) + query,
        "text_hash": 1000 + (key if changed else 500 + family),
        "bands": [
            2000 + 14 * key + at if chance.random() < changed else 14 * family + at
            for at in range(14)
        ],
        "is_marked": chance.random() < 0.15,
    }


def is_same_page(one, other):
    (site, *steps), (other_site, *other_steps) = (
        re.split("[/?&]", each["url"])[2:] for each in (one, other)
    )
    is_short_link = any(
        "example?" in link["url"] and "?" not in page["url"]
        for link, page in ((one, other), (other, one))
    )
    return (
        (site, one["language"]) == (other_site, other["language"])
        and len({*one["bands"]} & {*other["bands"]}) >= 4
        and (is_short_link or {*steps} <= {*other_steps} or {*steps} >= {*other_steps})
    )


@pytest.mark.parametrize("seed", range(3))
def test_it_finds_what_comparing_every_two_finds(seed):
    chance = random.Random(seed)
    documents = [drawn(key, chance) for key in range(300)]
    pages = [each for each in documents if each["is_marked"]]
    taken = {(each["language"], each["url"]) for each in pages}
    others = [each for each in documents if (each["language"], each["url"]) not in taken]
    expected = {
        (page["doc_key"], other["doc_key"])
        for page, other in product(pages, others)
        if is_same_page(page, other)
    }
    connection = duckdb.connect()
    connection.register("signals", pa.Table.from_pylist(documents))
    assert len(expected) > 100
    assert pairs_in(connection) == expected


def test_the_pages_of_one_template_are_not_each_paired_with_every_other():
    """Their 100 million pairs would not fit in this memory."""
    connection = duckdb.connect(
        config={"memory_limit": "500MB", "temp_directory": "", "threads": 1}
    )
    connection.execute(
        "create table signals as select n as doc_key, 'swh_Latn' as language, n % 2 = 0 as is_marked, "
        "concat('https://a.example/', ['', 'chapisha/'][1 + n % 2], 'habari/', n // 2) as url, "
        "n + 14 as text_hash, range(14) as bands from range(20_000) as numbers(n)"
    )
    assert pairs_in(connection) == {(key, key + 1) for key in range(0, 20_000, 2)}
