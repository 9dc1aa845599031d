"""The rules that keep the folders of the source and of the tests easy to find one's way in."""

import ast
from collections import Counter

from tests.support import ROOT

MOST_MODULES = 20
SOURCE = ["fineduck", "extract", "udfs", "training"]
# These test the whole product, or the dbt project, and so mirror no folder of Python.
UNMIRRORED = {"acceptance", "extras", "promises", "stored", "dbt", "models"}


def modules(*folders):
    """Links are not followed, so `extract` and `udfs` are not found again under `fineduck`."""
    found = (path for folder in folders for path in (ROOT / folder).rglob("*.py"))
    return [path.relative_to(ROOT) for path in found if path.name != "__init__.py"]


def imported_names(path):
    for node in ast.walk(ast.parse((ROOT / path).read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (getattr(node, "module", None) or "").split(".")
            yield from (part for alias in node.names for part in alias.name.split("."))


def test_nothing_imports_a_test_file():
    test_files = {path.stem for path in modules("tests") if path.stem.startswith("test_")}
    importers = [
        path for path in modules("tests", *SOURCE) if test_files.intersection(imported_names(path))
    ]
    assert importers == []


def test_no_folder_has_too_many_modules():
    queries = (
        path for top in (*SOURCE, "models", "macros") for path in (ROOT / top).rglob("*.sql")
    )
    counts = Counter(path.parent for path in (*modules("tests", *SOURCE), *queries))
    assert {folder: count for folder, count in counts.items() if count > MOST_MODULES} == {}


def test_each_folder_of_tests_mirrors_one_of_the_source():
    folders = {path.parent.relative_to("tests") for path in modules("tests")}
    mirrors = [folder for folder in folders if UNMIRRORED.isdisjoint(folder.parts[:1])]
    assert [folder for folder in mirrors if not (ROOT / folder).is_dir()] == []
