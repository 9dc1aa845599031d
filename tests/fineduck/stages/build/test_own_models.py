"""The user's own models. tests/acceptance/ has the cases that start dbt many times."""

import json
import re
import shutil

import duckdb
import pytest

from fineduck import Corpus, FineduckError
from fineduck.config import checks
from fineduck.config.conditions import normalized
from fineduck.stages.build import own_project, own_run
from fineduck.store.workspace import Workspace
from tests.extract.support import saved
from tests.fineduck.stages.build.support import MODELS, RULE
from tests.support import cli, error_of, rows

pytestmark = pytest.mark.xdist_group("dbt")


@pytest.fixture(scope="module")
def own(built, once):
    def fill(folder):
        shutil.copytree(built.folder, folder)
        for name, text in MODELS.items():
            saved(folder / "models" / name, text)
        Corpus(folder, workers=1).build(["fr"])

    return Corpus(once("own_models", fill))


@pytest.fixture
def own_copy(own, tmp_path):
    return Corpus(shutil.copytree(own.folder, tmp_path / "workspace"), workers=1)


def test_a_model_is_built_per_language_if_it_has_one_and_else_over_all(own):
    texts = rows(own, "select doc_key, text from documents where language = 'fra_Latn'")
    assert dict(rows(own, "select doc_key, numbers from page_numbers")) == {
        key: len(re.findall("[0-9]+", text)) for key, text in texts
    }
    found = rows(own, "select pages, large from hosts where host = 'journal.example'")
    assert found == [(40, 40 * 9007199254740993)]
    assert rows(own, "from hosts where host = 'logs.example'") == []


@pytest.mark.warehouse
def test_a_view_stores_nothing_and_other_clients_read_it(own_copy):
    own = own_copy
    assert own.build(["fr"]) == []
    assert [path.name for path in own.folder.glob("tables/kept_pages/*.parquet")] == [
        "_schema.parquet"
    ]
    with duckdb.connect(own.folder / "warehouse.duckdb", read_only=True) as client:
        assert client.execute("select count(*) from kept_pages").fetchall() == [(4,)]


@pytest.mark.parametrize(
    ("sql", "parent", "is_view"),
    [
        ("select 'a' as language", "model.fineduck.signals", True),
        ("select 1 as total", "model.fineduck.signals", False),
        ("select 'a' as language", "seed.fineduck.rules", False),
    ],
)
def test_a_view_that_would_not_give_the_same_rows_everywhere_is_stored(
    tmp_path, sql, parent, is_view
):
    saved(tmp_path / "models/mine.sql", sql)
    given = {"name": "mine", "sql": sql, "parents": [parent], "materialized": "view"}
    given = json.dumps(given | {"description": "", "columns": {}})
    assert own_run.described(duckdb.connect(), Workspace(tmp_path), given).is_view == is_view


def test_sql_lists_them_and_lineage_traces_them(own):
    assert "hosts: Pages per site.\n    host, pages, large\n" in cli("sql", "-w", own.folder).stdout
    assert [column.name for column in own.lineage("kept_pages.numbers")] == [
        "kept_pages.numbers",
        "page_numbers.numbers",
        "documents.text",
        "workspace.documents.text",
    ]


def test_a_model_feeds_a_rule_as_what_if_predicts(own_copy):
    many = set(rows(own_copy, "select doc_key from page_numbers where numbers > 5"))
    condition = RULE.split('"')[1]
    prediction = own_copy.what_if(
        remove_where={"many_numbers": condition}, languages=["fr"], save=True
    )
    own_copy.build(["fr"])
    assert (
        set(rows(own_copy, "select doc_key from verdicts where 'many_numbers' in failed_rules"))
        == many
        != set()
    )
    assert rows(own_copy, "select count(*) from kept_pages") == [
        (prediction.languages[0].documents_after,)
    ]
    assert "page_numbers.numbers" in {
        column.name for column in own_copy.lineage("verdicts.filter_reason", with_conditions=True)
    }
    assert own_copy.build(["fr"]) == []


def test_a_broken_model_gives_its_line_and_leaves_our_tables_good(own_copy):
    path = saved(own_copy.folder / "models/page_numbers.sql", "\n\nselect 1\n{{ ref('documents')")
    with pytest.raises(FineduckError, match=f"{path}, line 4: Jinja"):
        own_copy.build(["fr"], settings={"thresholds": {"gopher_short_doc": 5000}})
    assert rows(own_copy, "select documents from languages where name = 'French'") == [(0,)]
    assert rows(own_copy, "select count(*) from page_numbers") == [(11,)]
    assert "Run `fineduck build`" in cli("sql", "-w", own_copy.folder, "select 1").stderr
    assert (
        own_copy.what_if({"gopher_short_doc": 50}, languages=["fr"]).languages[0].documents_after
        == 4
    )

    shutil.rmtree(own_copy.folder / "models")
    own_copy.build(["fr"])
    assert "there is no table hosts" in error_of(cli("sql", "-w", own_copy.folder, "from hosts"))


@pytest.mark.parametrize(
    ("written", "compiled", "expected"),
    [
        (
            "\n\nselect\n  wrds\nfrom {{ ref('t') }}",
            "select\n  wrds\nfrom t",
            "line 4: Binder Error",
        ),
        (
            "{{ columns() }}\nfrom {{ ref('t') }}\nwhere nope",
            "select\na,\na\nfrom t\nwhere nope",
            "line 3: Binder",
        ),
        (
            "{#\nwhy\n#}\nselect a\nfrom {{ ref('t') }} were a",
            "\nselect a\nfrom t were a",
            "line 5: Parser",
        ),
        ("select a\nfrom t\nwhere (a", None, "line 3: Parser"),
        ("select a,\n  ('x' || a)::int\nfrom t", None, "line 2: Conversion"),
        ("-- of u\nselect a\nfrom u", None, r"line 3: write \{\{ ref\('u'\) \}\}"),
        ("select a,\n 'fr' as language from t", None, "line 2: .* holds fr, which is no label"),
        (
            "select a\nfrom t\nwhere\n",
            None,
            'line 3: Parser Error: syntax error at or near "where"',
        ),
        ("select null as Language", None, "line 1: .* holds null"),
    ],
)
def test_a_fault_in_the_sql_is_traced_to_the_line_as_written(tmp_path, written, compiled, expected):
    saved(tmp_path / "models/mine.sql", written)
    given = {"name": "mine", "sql": compiled or written, "parents": ["model.fineduck.t"]}
    given |= {"materialized": "per_language", "description": "", "columns": {}}
    connection, workspace = duckdb.connect(), Workspace(tmp_path)
    connection.execute("create table t as select 1 as a; create table u as from t")
    with pytest.raises(FineduckError, match=f"mine.sql, {expected}"):
        model = own_run.described(connection, workspace, json.dumps(given))
        own_run.write(connection, workspace, model, ["fra_Latn"], tmp_path / "rows")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"verdicts.sql": "select 1"}, "takes the name of one of fineduck"),
        ({"a/mine.sql": "select 1", "Mine.sql": "select 1"}, "takes the name of"),
        ({"my model.sql": "select 1"}, "is no name for a model"),
        ({"mine.sql": "select 'é'".encode("latin-1")}, "is not UTF-8"),
        ({"notes.yml": "models:\n  - name: a: b"}, "notes.yml, line 2: YAML"),
        ({"mine.sql": "\n"}, "line 1: it is empty"),
    ],
)
def test_an_unusable_file_is_named_before_dbt_starts(tmp_path, files, expected):
    for name, content in files.items():
        saved(tmp_path / "models" / name, content)
    with pytest.raises(FineduckError, match=expected):
        own_project.parsed(Workspace(tmp_path))


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("host in (select host from spam)", "spam has no column host. Choose from domain"),
        ("host in (select domain from verdicts)", "models/ has no verdicts.sql. Choose from spam"),
        ("host in (select domain from spam, 'a.csv')", "no query, file or aggregate"),
        ("host in (select domain from spam where random() < 1)", "differ between runs"),
        ("(select count(*) from spam where domain = signals.host) + 1", "not true or false"),
    ],
)
def test_a_condition_that_would_misread_a_model_is_refused(condition, expected):
    with pytest.raises(FineduckError, match=expected):
        normalized(condition, checks.rule_columns(), "rule", {"spam": {"domain": "varchar"}})
