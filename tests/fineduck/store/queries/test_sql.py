import csv
import io
import json
import re
import shutil
import subprocess
import sys
from contextlib import suppress

import duckdb
import pytest

from docs.generate import PUBLIC
from fineduck import Corpus
from fineduck.store import tables
from fineduck.store.workspace import Workspace
from tests.asking import snapshot
from tests.manual import blocks, sections
from tests.support import cli, error_of, rows

DOCUMENTED = blocks(sections("querying", "SQL"), "sql")


def sql(corpus, query, *options):
    return cli("sql", "-w", corpus.folder, *options, "--", query)


def as_json(corpus, query):
    result = sql(corpus, query, "--format", "json")
    assert (result.exit_code, result.stderr) == (0, "")
    return json.loads(result.stdout)


def test_the_docs_hold_ten_queries():
    assert len(DOCUMENTED) == 10


@pytest.mark.parametrize("query", DOCUMENTED, ids=range(len(DOCUMENTED)))
def test_each_documented_query_finds_rows(built, query):
    assert as_json(built, query)


def test_without_a_query_it_lists_tables_columns_and_functions(built):
    listing = cli("sql", "-w", built.folder).stdout
    assert set(PUBLIC) <= set(re.findall(r"^(\w+): ", listing, re.MULTILINE))
    assert "minhash_cluster_size" in listing
    assert "words(text, language)" in listing


@pytest.mark.parametrize(
    "query",
    [
        "show tables",
        "describe",
        "select table_name from information_schema.columns",
        "select 'funnel' from query_table('fun' || 'nel')",
        "select 'funnel' from main.\"FUNNEL\"",
    ],
)
def test_a_table_is_found_however_a_query_comes_by_its_name(built, query):
    assert "funnel" in {
        value for row in rows(built, query) for value in row if isinstance(value, str)
    }


def test_functions_give_what_ingest_stored(built):
    (row,) = as_json(
        built,
        """select count(*) as documents, count(*) filter (
            where len(words(text, language)) = words
            and metrics(text, language).mean_word_length = mean_word_length
            and identify_language(text).language = language
            and minhash_bands(text, language) = bands
        ) as agreeing
        from documents join workspace.signals using (doc_key, language)
        where language in ('fra_Latn', 'rus_Cyrl')""",
    )
    assert row["agreeing"] == row["documents"] > 20


def test_functions_take_a_language_by_name_and_pass_nulls(built):
    query = "select words('Oui, merci.', 'French') a, words(null, 'fr') b, finish('me@corp.fr') c"
    (row,) = as_json(built, query)
    assert row == {"a": ["Oui", ",", "merci", "."], "b": None, "c": "email@example.com"}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("from verdict", "Did you mean 'verdicts'?"),
        ("select filter_reson from verdicts", 'Did you mean: "filter_reason"'),
        ("select v.kep from verdicts v", "v has no column kep. Did you mean 'kept'?"),
        ("select wordz('a', 'en')", 'Did you mean "words"?'),
        ("select words('a', 'Frensh')", "Error: unknown language 'Frensh'. Did you mean 'French'?"),
        ("from statements", "there is no table statements."),
        ("from measured_anchors", "fineduck dbt run --select measured_anchors"),
        ("selec 1", "syntax error"),
        ("select error('late') from range(3)", "late"),
        ("", "give one query"),
    ],
)
def test_a_mistake_gets_one_helpful_line(built, query, expected):
    result = sql(built, query)
    assert expected in error_of(result)
    assert result.stdout == ""


@pytest.mark.parametrize(
    "query",
    [
        "copy verdicts to '{}'",
        "select 1; copy verdicts to '{}'",
        "explain analyze copy verdicts to '{}'",
        "explain (analyze) copy verdicts to '{}'",
        "with saved as (copy verdicts to '{}') select 1",
        "with é as materialized /* ( */ (COPY verdicts to '{}') select 1",
        "copy (pivot verdicts on kept) to '{}'",
        "attach '{}'",
        "export database '{}'",
        "drop view verdicts",
    ],
)
def test_a_statement_that_writes_is_refused(built, tmp_path, query):
    target = tmp_path / "written.csv"
    assert "give one query that reads" in error_of(sql(built, query.format(target)))
    assert not target.exists()


@pytest.mark.parametrize(
    "query",
    [
        "pivot verdicts on kept using count(*) group by language;",
        "describe verdicts",
        "summarize funnel",
        "explain (format json) from funnel",
        "select count(copy), 'x as (copy ' from (select 1 as copy) -- as (copy ",
    ],
)
def test_every_way_of_reading_is_accepted(built, query):
    assert as_json(built, query)


def test_a_query_leaves_the_workspace_untouched(built_copy):
    before = snapshot(built_copy.folder)
    assert as_json(built_copy, "from verdicts join documents using (doc_key) order by text")
    assert snapshot(built_copy.folder) == before


def test_values_survive_json(built):
    query = """select 1 as a, 2 as a, sum(4611686018427387904) over () * 4 as big, 1.5 as fraction,
        'nan'::double as nan, date '2024-05-01' as day, 'infinity'::date as never, [{'k': 'ไทย'}] as nested"""
    assert as_json(built, query) == [
        {
            "a": 1,
            "a_1": 2,
            "big": 2**64,
            "fraction": 1.5,
            "nan": None,
            "day": "2024-05-01",
            "never": "infinity",
            "nested": [{"k": "ไทย"}],
        }
    ]
    assert as_json(built, "select 1 where false") == []


def test_web_text_stays_text_in_a_spreadsheet_and_on_a_terminal(built):
    query = (
        "select '=1+1' as formula, -2 as number, 'a,\"b\"' || chr(10) || chr(27) || '[2J' as text"
    )
    table = list(csv.reader(io.StringIO(sql(built, query, "--format", "csv").stdout)))
    assert table == [["formula", "number", "text"], ["'=1+1", "-2", 'a,"b"\n\x1b[2J']]
    assert sql(built, query).stdout.splitlines()[2:] == ['=1+1         -2  a,"b"⏎\\x1b[2J']


def test_a_table_never_rounds_a_whole_part(built):
    assert sql(built, "select 1234567.8::double a, 1 / 3 b").stdout.split()[-2:] == [
        "1234568",
        "0.333333",
    ]


@pytest.mark.parametrize("output_format", ["table", "json"])
def test_rows_stream_and_a_closed_pipe_ends_the_query_quietly(built, output_format):
    endless = "select range from range(1000000000000000)"
    command = [sys.executable, "-m", "fineduck", "sql", "-w", built.folder, endless]
    with subprocess.Popen(
        [*command, "--format", output_format], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        try:
            lines = [process.stdout.readline() for _ in range(5000)]
            process.stdout.close()
            assert process.wait(60) == 0
        finally:
            process.kill()
        assert process.stderr.read() == b""
    assert b"499" in lines[-1]


@pytest.mark.warehouse
def test_queries_answer_all_through_a_build(built_copy):
    kept = "select count(*) from verdicts join documents using (doc_key) where kept"
    before = rows(built_copy, kept)
    built_copy.build()  # Points the copy's warehouse at its own files.
    with (built_copy.folder / "fineduck.toml").open("a") as file:
        file.write("\n[thresholds]\ngopher_short_doc = 100000\n")
    command = [sys.executable, "-m", "fineduck", "build", "-w", built_copy.folder, "--workers", "1"]
    counts, while_locked = [], 0
    with (
        duckdb.connect(built_copy.folder / "warehouse.duckdb", read_only=True) as client,
        subprocess.Popen(command, stdout=subprocess.DEVNULL) as build,
    ):
        while build.poll() is None:
            while_locked += Workspace(built_copy.folder).scratch.exists()
            counts += rows(built_copy, kept)
            with suppress(subprocess.TimeoutExpired):
                build.wait(0.5)
        assert client.execute(kept).fetchall() == [(0,)]
    assert build.returncode == 0
    assert while_locked > 0
    assert counts[:1] == before != [(0,)]
    assert counts == sorted(counts, reverse=True)
    assert rows(built_copy, kept) == [(0,)]


@pytest.mark.parametrize("table", ["int_early_clusters", "funnel"])
def test_a_file_that_a_build_takes_away_after_it_was_listed_does_no_harm(
    built_copy, monkeypatch, table
):
    doomed, partitions = (
        built_copy.folder / "tables" / table / "fra_Latn.parquet",
        tables.partitions,
    )

    def list_then_remove(folder, languages=None):
        files = partitions(folder, languages)
        if doomed in files:
            doomed.unlink()
        return files

    monkeypatch.setattr(tables, "partitions", list_then_remove)
    languages = {label for (label,) in rows(built_copy, f"select language from {table}")}
    assert "rus_Cyrl" in languages
    assert "fra_Latn" not in languages


@pytest.mark.warehouse
def test_a_moved_workspace_answers_at_once_and_in_a_plain_client_after_a_build(built_copy):
    counts = "select " + ", ".join(f"(select count(*) from {name})" for name in PUBLIC)
    expected = rows(built_copy, counts)
    moved = Corpus(shutil.move(built_copy.folder, built_copy.folder.with_name("it's [moved] *")))
    assert rows(moved, counts) == expected

    assert moved.build() == []
    client = (
        "import duckdb, sys; database = duckdb.connect(sys.argv[1], read_only=True)\n"
        "for (name,) in database.sql('show tables').fetchall(): database.sql(f'from {name}').fetchall()\n"
        "print(database.sql(sys.argv[2]).fetchall())"
    )
    command = [sys.executable, "-I", "-c", client, moved.folder / "warehouse.duckdb", counts]
    assert subprocess.check_output(command, text=True, cwd="/").strip() == str(expected)


def test_before_a_build_documents_are_there_and_verdicts_say_what_to_run(built_copy):
    shutil.rmtree(built_copy.folder / "tables")
    assert as_json(built_copy, "from documents limit 1")
    assert "Run `fineduck build`" in error_of(sql(built_copy, "from verdicts"))


def test_a_folder_that_is_no_workspace_is_named_and_not_made(tmp_path):
    assert "is no workspace" in error_of(cli("sql", "-w", tmp_path / "typo", "select 1"))
    assert not (tmp_path / "typo").exists()
