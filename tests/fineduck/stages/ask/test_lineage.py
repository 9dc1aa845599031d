import json

import pytest

from fineduck import Corpus
from fineduck.dbt import project
from fineduck.stages.ask.column_inputs import Query
from fineduck.stages.ask.lineage import Tracer
from fineduck.store.workspace import Workspace
from tests.support import cli, error_of

SCHEMA = {"main": {"t": dict.fromkeys("abc", "int"), "u": dict.fromkeys("cde", "int")}}


@pytest.fixture
def nowhere(tmp_path):
    return tmp_path / "no-workspace"


@pytest.mark.parametrize(
    ("sql", "inputs", "conditions"),
    [
        ("select a + 1 as x from t where b > 0", "t.a", "t.b"),
        ("select a * 2 as y, y + b as x from t", "t.a t.b", ""),
        ("select d as x from t join u using (c)", "u.d", "t.c u.c"),
        ("select a, b as x from t union all select d, e from u", "t.b u.e", ""),
        ("select a as x, b from t union all by name select d as b, e as x from u", "t.a u.e", ""),
        ("select * from (select a from t union all by name select d as x from u)", "u.d", ""),
        ("select (select max(d) from u where e = a) as x from t", "u.d", "u.e t.a"),
        ("select count(*) as x from t where a > 0 group by b", "t.a t.b", ""),
        ("select b, sum(a) as x from t group by all", "t.a", "t.b"),
        ("select sum(a) over w as x from t window w as (order by b)", "t.a t.b", ""),
        ("with p as (select a, b from t) select p as x from p", "t.a t.b", ""),
        ("with p as (from t) select x from p unpivot (x for name in (a, b))", "t.a t.b", ""),
        ("select list_transform([a], lambda b: b + 1) as x from t", "t.a", ""),
        ("select x from (values (1)) as v (x)", "", ""),
        (
            "with recursive r as (select a as x, b as y from t union all select y, y + d from r, u) select x from r",
            "t.a t.b u.d",
            "",
        ),
    ],
)
def test_inputs_of_a_column(sql, inputs, conditions):
    def found(with_conditions):
        return {
            f"{table}.{name}" for _, table, name in Query(sql, SCHEMA, with_conditions).inputs("x")
        }

    assert found(False) == set(inputs.split())
    assert found(True) == set(f"{inputs} {conditions}".split())


@pytest.mark.parametrize("with_conditions", [False, True])
def test_every_column_of_every_model_traces_to_columns_that_exist(nowhere, with_conditions):
    tracer = Tracer(Workspace(nowhere), with_conditions)
    tables = {name: each.types for name, each in (project.models() | project.nodes("seed")).items()}
    tables |= {f"workspace.{name}": each.types for name, each in project.nodes("source").items()}
    for model in project.models():
        inputs = [
            each.rpartition(".")
            for name in tables[model]
            for each in tracer.column(f"{model}.{name}").inputs
        ]
        assert {table for table, _, _ in inputs} <= set(project.models()[model].parents)
        assert inputs
        assert all(name in tables[table] for table, _, name in inputs)


def test_a_verdict_traces_to_the_metric_of_every_rule(nowhere):
    names = {column.name for column in Corpus(nowhere).lineage("verdicts.filter_reason")}
    assert {
        "workspace.signals.line_punct_ratio",
        "workspace.signals.language_score",
        "workspace.given_thresholds.threshold",
        "rules.english_threshold",
    } <= names
    assert not {"workspace.documents.text", "workspace.signals.bands"} & names
    assert not nowhere.exists()
    failed = Corpus(nowhere).lineage("int_rule_failures.failed_rules")[0]
    assert "workspace.signals.line_punct_ratio" in failed.inputs


def test_conditions_lead_from_a_cluster_to_the_bands(nowhere):
    traced = Corpus(nowhere).lineage("verdicts.duplicate_of", with_conditions=True)
    assert "workspace.signals.bands" in {column.name for column in traced}


def test_text_and_json(nowhere):
    assert cli("lineage", "-w", nowhere, "Documents.Text").stdout == (
        "documents.text\n  <- workspace.documents.text\n\nSources:\n  workspace.documents.text\n"
    )
    assert json.loads(
        cli("lineage", "-w", nowhere, "documents.text", "--format", "json").stdout
    ) == [
        {"name": "documents.text", "kind": "model", "inputs": ["workspace.documents.text"]},
        {"name": "workspace.documents.text", "kind": "source", "inputs": []},
    ]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("verdict.weight", "Did you mean 'verdicts'?"),
        ("verdicts.wieght", "Did you mean 'weight'?"),
        ("kept", "as in verdicts.kept"),
    ],
)
def test_a_wrong_name_gets_the_right_one(nowhere, name, expected):
    assert expected in error_of(cli("lineage", "-w", nowhere, name))
