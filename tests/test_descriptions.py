"""What the lineage site says of the project is whole and true."""

import re

import sqlglot
import yaml
from sqlglot.optimizer.scope import traverse_scope

from fineduck import project
from fineduck.report.data import QUERIES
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
    models, seeds = project.described("models"), project.described("seeds")
    assert set(models) == set(project.model_files())
    assert set(seeds) == {path.stem for path in ROOT.glob("seeds/*.csv")}
    sources = [table for source in listed("sources") for table in source["tables"]]
    undescribed = [
        (table["name"], part["name"])
        for table in [*models.values(), *seeds.values(), *sources]
        for part in [table, *table["columns"]]
        if not part.get("description", "").strip()
    ]
    assert undescribed == []


def test_exposures_name_the_tables_that_their_queries_read():
    parents = {
        exposure["name"]: {
            ".".join(re.findall(r"'(\w+)'", each)) for each in exposure["depends_on"]
        }
        for exposure in listed("exposures")
    }
    temporary = {path.stem for path in QUERIES.glob("shared/*.sql")}
    assert tables_read(QUERIES.glob("*/*.sql")) - temporary == parents["report"]
    assert (
        {"verdicts"} < tables_read([ROOT / "fineduck" / "export" / "rows.sql"]) <= parents["export"]
    )
