"""The user's own models under dbt's commands, and as languages come and go."""

import pytest

from fineduck import FineduckError
from tests.extract.support import saved
from tests.fineduck.stages.build.support import EXAMPLE, MODELS
from tests.support import articles, bare_dbt, cli, cli_process, rows, write_jsonl

pytestmark = pytest.mark.xdist_group("dbt")

FAILING = "select distinct language from verdicts where 'mine' in failed_rules order by all"


def add(corpus, **models):
    for name, text in models.items():
        saved(corpus.folder / "models" / f"{name}.sql", text)


def test_dbt_runs_one_for_one_language_and_the_site_shows_it(built_copy, tmp_path):
    add(built_copy, page_numbers=EXAMPLE, hosts=MODELS["sites/Hosts.SQL"])
    variables = "{language: fra_Latn, least: 40}"
    result = cli_process(
        "dbt", "-w", built_copy.folder, "run", "-s", "page_numbers", "hosts", "--vars", variables
    )
    assert result.returncode == 0, result.stdout
    assert rows(built_copy, "select distinct language from page_numbers") == [("fra_Latn",)]
    assert rows(built_copy, "select host, pages from hosts") == [("journal.example", 40)]
    assert built_copy.what_if({"list_ratio": 0.1}).thresholds

    cli("docs", "-w", built_copy.folder, "--output", tmp_path / "docs.html")
    page = (tmp_path / "docs.html").read_text("utf-8")
    assert '"model.fineduck.page_numbers"' in page and '"numbers":{"name":"numbers"' in page


def test_a_rule_sees_only_its_languages_rows_of_a_model(built_copy, tmp_path):
    add(built_copy, failures="select 'fra_Latn' as language, 'journal.example' as host")
    built_copy.build(settings={"remove_where": {"mine": "host in (select host from failures)"}})
    assert rows(built_copy, FAILING) == [("fra_Latn",)]
    add(built_copy, failures="select 'fra_Latn' as language, 'shop.example' as host")
    assert cli_process("dbt", "-w", built_copy.folder, "run", "-s", "failures").returncode == 0
    assert "missing or older" in cli("sql", "-w", built_copy.folder, "select 1").stderr
    assert "Run `fineduck dbt`" in bare_dbt(built_copy, tmp_path, "run", succeeds=False)


def test_a_model_over_all_languages_carries_a_change_in_one_to_the_others(built_copy, tmp_path):
    add(
        built_copy,
        pages="{{ config(materialized='ephemeral') }} select host, doc_key from {{ ref('signals') }}",
        sizes="select host, count(*) as size from {{ ref('pages') }} group by host",
        large="select host from {{ ref('sizes') }} where size > 40",
    )
    built_copy.build(
        ["fr"], settings={"remove_where": {"mine": "host in (select host from large)"}}
    )
    assert rows(built_copy, FAILING) == []
    record = {"text": articles("swh_Latn")[0], "url": "https://journal.example/one-more"}
    built_copy.ingest(write_jsonl(tmp_path / "more.jsonl", [record]))
    built_copy.build(["sw"])
    assert len(rows(built_copy, FAILING)) == 10
    assert built_copy.build() == []

    add(built_copy, sizes="select host, 1 as size from {{ ref('pages') }}")
    built_copy.build()
    assert rows(built_copy, FAILING) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "\n-- verdict\nselect *\nfrom {{ ref('verdict') }}",
            "line 4: it reads a table named 'verdict'",
        ),
        ("select 1,\n{{ fractoin(1, 2) }}", "line 2: 'fractoin' is undefined"),
        ("select\n{{ var('least') }}", "line 2: Required var 'least'"),
        (
            "select {{ url_host('url') }} as host,\n  wrds\nfrom {{ ref('signals') }}",
            "line 2: Binder Error",
        ),
        (
            "select host from {{ ref('domains') }}",
            "cannot read domains, which comes after the rules",
        ),
        ("select host\nfrom {{ ref('broken') }}", "line 2: it reads 'broken', which leads back"),
        ("{{ config(alias='other') }} select '' as host", "takes no alias"),
        ("select host as domain from {{ ref('signals') }}", "has no column host"),
    ],
)
def test_a_broken_model_that_feeds_a_rule_leaves_the_tables_as_they_were(
    built_copy, text, expected
):
    before = rows(built_copy, "from verdicts order by doc_key")
    add(built_copy, broken=text)
    with pytest.raises(FineduckError, match=f"broken.*{expected}"):
        built_copy.build(settings={"remove_where": {"mine": "host in (select host from broken)"}})
    assert rows(built_copy, "from verdicts order by doc_key") == before


def test_a_failing_data_test_of_the_users_is_named(built_copy):
    add(built_copy, page_numbers=EXAMPLE)
    tested = "models: [{name: page_numbers, columns: [{name: numbers, data_tests: [unique]}]}]"
    saved(built_copy.folder / "models/checks.yml", tested)
    add(built_copy, sound="select 1 as one")
    with pytest.raises(FineduckError, match=r"checks\.yml, line 1: the test unique_page_numbers"):
        built_copy.build()
    assert rows(built_copy, "from sound") == [(1,)]
    with pytest.raises(FineduckError, match="not built yet"):
        rows(built_copy, "from page_numbers")
