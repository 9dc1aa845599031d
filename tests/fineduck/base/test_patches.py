"""What we change in another library's private parts still takes hold, and its version is bound."""

import inspect
import re
import tomllib
from importlib.util import find_spec
from pathlib import Path

import jinja2
import pyarrow as pa
import pytest
from packaging.requirements import Requirement

from fineduck.base.workers import Workers
from fineduck.dbt import templates
from fineduck.stages.report import site
from fineduck.udfs.runtime import cache
from tests.support import ROOT, need_extra


@pytest.mark.parametrize("package", ["dbt-core", "ftfy", "ray", "spacy"])
def test_the_minor_version_is_bound(package):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    listed = map(Requirement, [*project["dependencies"], *project["optional-dependencies"]["ray"]])
    (bounds,) = [each.specifier for each in listed if each.name == package]
    (least,) = [each.version.split(".") for each in bounds if each.operator == ">="]
    assert f"{least[0]}.{int(least[1]) + 1}" not in bounds


def test_dbt_gets_its_own_templates_from_the_cache_and_is_left_as_it_was(tmp_path, monkeypatch):
    from dbt_common.clients.jinja import MacroFuzzEnvironment, get_template

    def rendered():
        template = get_template("{% for x in xs %}{{ x | as_text }},{% endfor %}", {})
        return template.render({"xs": [1, "é"]})

    expected = rendered()
    monkeypatch.setattr(cache, "root", lambda: tmp_path)
    with pytest.raises(KeyboardInterrupt), templates.cached_in_dbt():
        assert rendered() == expected
        with monkeypatch.context() as patch:
            patch.delattr(MacroFuzzEnvironment, "_parse")
            patch.setattr(jinja2.Environment, "_parse", None)
            assert rendered() == expected
        raise KeyboardInterrupt
    assert MacroFuzzEnvironment.compile is jinja2.Environment.compile


@pytest.mark.unabridged
def test_a_worker_does_not_take_a_loaded_model_for_a_leak():
    with Workers(1) as workers:
        asked = "__import__('loky').process_executor._MAX_MEMORY_LEAK_SIZE > 1e15"
        assert list(workers.map(eval, eval, [(None, asked)])) == [(None, [True])]


def test_ray_starts_its_api_server_through_the_method_that_we_replace():
    need_extra("ray", "ray")
    from ray._private.node import Node

    starters = [
        name
        for name, code in inspect.getmembers(Node, inspect.isfunction)
        if "services.start_api_server(" in inspect.getsource(code)
    ]
    assert starters == ["start_api_server"]
    assert "self.start_api_server(" in inspect.getsource(Node.start_head_processes)


def test_the_pattern_taken_from_ftfy_finds_what_ftfy_does():
    import ftfy.badness
    import polars as pl

    from fineduck.udfs.edits import mojibake

    sound = ["café", "Привет", "l’été — 3 €", "ภาษาไทย", "à la", "ÅÄÖ"]
    garbled = [
        text.encode().decode(code, "ignore")
        for text in sound
        for code in ("latin-1", "cp1252", "cp1251", "macroman")
    ]
    texts = sound + garbled
    found = pl.Series(pa.array(texts)).str.contains(mojibake.SUSPECT).to_list()
    assert found == list(map(ftfy.badness.is_bad, texts))
    assert sum(found) > 15


def test_each_repair_of_dbts_page_finds_its_place():
    (page,) = [
        path
        for root in find_spec("dbt").submodule_search_locations
        for path in Path(root).glob("task/docs/index.html")
    ]
    text = page.read_text("utf-8")
    assert [pattern for pattern in site._REPAIRS if not re.search(pattern, text)] == []
    assert sorted(site._PLACEHOLDER.findall(text)) == ["CATALOG", "MANIFEST"]
