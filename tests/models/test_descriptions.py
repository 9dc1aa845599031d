"""What the lineage site says of the project is whole and true."""

import re
from dataclasses import replace

import sqlglot
import yaml
from sqlglot.optimizer.scope import traverse_scope

from fineduck.dbt import project
from fineduck.stages.report.data import SQL
from tests.support import ROOT


def listed(kind):
    files = sorted(ROOT.glob("models/**/*.yml"))
    return [
        entry for path in files for entry in yaml.safe_load(path.read_text("utf-8")).get(kind, [])
    ]


def tables_read(paths):
    trees = [sqlglot.parse_one(path.read_text("utf-8"), "duckdb") for path in paths]
    return {
        ".".join(filter(None, [table.db, table.name]))
        for tree in trees
        for scope in traverse_scope(tree)
        for table in scope.sources.values()
        if isinstance(table, sqlglot.exp.Table) and table.name
    }


def test_every_model_seed_source_and_column_is_described():
    assert set(project.models()) == {path.stem for path in ROOT.glob("models/**/*.sql")}
    assert set(project.nodes("seed")) == {path.stem for path in ROOT.glob("seeds/*.csv")}
    undescribed = [
        (table.name, name)
        for kind in ("model", "seed", "source")
        for table in project.nodes(kind).values()
        for name, _, description in [("", "", table.description), *table.columns]
        if not (description.strip() and table.columns)
    ]
    assert undescribed == []


def test_every_folder_of_models_has_contracts():
    configs = yaml.safe_load((ROOT / "dbt_project.yml").read_text())["models"]["fineduck"]
    for folder in ROOT.glob("models/*/"):
        assert configs[folder.name]["+contract"] == {"enforced": True}


def test_the_renderer_knows_what_dbt_gives_a_model():
    code = "select {{ var('most', 3) }}, '{{ var('language', none) }}' from {{ ref('verdicts') }}"
    model = replace(
        project.models()["funnel"], code=f'{{{{ config(materialized = "view") }}}}{code}'
    )
    assert project.render(model, lambda _: []) == "select 3, 'None' from verdicts"


def test_exposures_name_the_tables_that_their_queries_read():
    parents = {
        exposure["name"]: {
            ".".join(re.findall(r"'(\w+)'", each)) for each in exposure["depends_on"]
        }
        for exposure in listed("exposures")
    }
    temporary = {path.stem for path in SQL.folder.glob("shared/*.sql")} | {"conditions"}
    assert tables_read(SQL.folder.glob("*/*.sql")) - temporary == parents["report"]
    made_by_them = {"kept_columns", "partitions", "chosen", "folders", "texts", "wanted"}
    made_by_them |= {"held_out", "outside_texts", "own_characters"}
    for name, stage in {"export": "export", "mix": "mix", "ablation_samples": "ablate"}.items():
        folders = (ROOT / "fineduck/stages" / stage, ROOT / "fineduck/store/outputs")
        read = tables_read(path for folder in folders for path in folder.glob("sql/*.sql"))
        assert {"documents"} < read - made_by_them - {"reference_documents"} <= parents[name]
