import inspect
import re
import shlex
import subprocess
import sys

import polars as pl
import pytest

from fineduck import Corpus, FineduckError
from fineduck.workspace.folder import Workspace
from tests.support import ROOT, articles, cli, write_jsonl

API_PAGE, ASKING_PAGE = ((ROOT / f"docs/{name}.md").read_text() for name in ("python", "asking"))


def blocks(page, kind):
    return re.findall(rf"```{kind}\n(.*?)```", page, re.DOTALL)


def test_the_documented_program_runs(tmp_path):
    records = [{"id": str(at), "text": text} for at, text in enumerate(articles("fra_Latn"))]
    write_jsonl(tmp_path / "crawl.jsonl", records)
    (tmp_path / "program.py").write_text(blocks(API_PAGE, "python")[0])
    printed = subprocess.check_output([sys.executable, "program.py"], cwd=tmp_path, text=True)
    assert printed == "4 kept\nkept with weight 1\n4 would be lost\n"
    assert "gopher_short_doc = 30" in (tmp_path / "workspace/fineduck.toml").read_text()
    assert (tmp_path / "workspace/report.html").exists()
    assert len(pl.read_parquet(tmp_path / "workspace/corpus/data/fra_Latn/train")) == 4


def test_every_method_is_documented_with_its_parameters():
    for name, method in inspect.getmembers(Corpus, inspect.isfunction):
        if not name.startswith("_"):
            (written,) = re.findall(rf"^\| `{name}\((.*?)\)`", API_PAGE, re.MULTILINE)
            assert re.findall(r"\w+", written) == list(inspect.signature(method).parameters)[1:]


@pytest.mark.parametrize("line", re.findall(r"^fineduck (.*)", ASKING_PAGE, re.MULTILINE))
def test_each_documented_question_gets_an_answer(built, line):
    result = cli(*shlex.split(line), "-w", built.folder)
    assert result.exit_code == 0
    assert len(result.stdout.splitlines()) > 3
    assert "the same documents" not in result.stdout


def test_the_documented_rules_are_valid(tmp_path):
    (tmp_path / "fineduck.toml").write_text(blocks(ASKING_PAGE, "toml")[0])
    assert list(Workspace(tmp_path).settings.remove_where) == ["tag_pages", "short_lines"]


def test_a_parameter_stays_a_value(built):
    frame = built.polars("select ? as text, doc_key, date from signals limit 1", ["'; --"])
    assert frame["text"].to_list() == ["'; --"]
    assert frame.dtypes == [pl.String, pl.String, pl.Datetime("us")]


def test_batches_stream_and_a_late_failure_is_one_error(built):
    query = "select if(range < 3000000, range, error('too far')) from range(1000000000000)"
    batches = built.batches(query)
    assert next(batches)[0][0].as_py() == 0
    with pytest.raises(FineduckError, match="too far"):
        list(batches)


@pytest.mark.parametrize(
    "call",
    [
        lambda corpus: corpus.arrow("select 1"),
        lambda corpus: corpus.explain("a"),
        lambda corpus: corpus.what_if({"empty": 2}, save=True),
        lambda corpus: corpus.compare("kept"),
        lambda corpus: corpus.build(),
    ],
)
def test_a_missing_workspace_is_an_error_and_is_not_made(tmp_path, call):
    with pytest.raises(FineduckError, match="is no workspace"):
        call(Corpus(tmp_path / "typo"))
    assert not (tmp_path / "typo").exists()


def test_help_loads_no_heavy_library():
    program = "import sys, fineduck.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    heavy = {"dbt", "duckdb", "jinja2", "numpy", "polars", "pyarrow", "pydantic", "sqlglot"}
    assert "fineduck.cli.ask" in loaded
    assert not heavy & set(loaded)
