import inspect
import re
import shlex
import subprocess
import sys

import polars as pl
import pytest

from fineduck import Corpus, FineduckError
from fineduck.store.workspace import Workspace
from tests.manual import blocks, sections
from tests.support import ROOT, articles, cli, write_jsonl

API_PAGE = (ROOT / "docs/python.md").read_text("utf-8")
OWN_RULES = sections("recipes", "Your own rules")
QUESTIONS = sections("querying", "explain", "what-if", "compare", "lineage") + OWN_RULES


def test_the_documented_program_runs(tmp_path, monkeypatch, capsys):
    records = [{"id": str(at), "text": text} for at, text in enumerate(articles("fra_Latn"))]
    write_jsonl(tmp_path / "crawl.jsonl", records)
    monkeypatch.chdir(tmp_path)
    exec(blocks(API_PAGE, "python")[0], {})
    assert capsys.readouterr().out == "4 kept\nkept with weight 1\n4 would be lost\n"
    assert "gopher_short_doc = 30" in (tmp_path / "workspace/fineduck.toml").read_text()
    assert (tmp_path / "workspace/report.html").exists()
    assert len(pl.read_parquet(tmp_path / "workspace/corpus/data/fra_Latn/train")) == 4

    exec(blocks(API_PAGE, "python")[1], {"Corpus": Corpus})
    assert capsys.readouterr().out.startswith("Kept, in the train split, with weight 1.")
    assert len(pl.read_parquet(tmp_path / "notebook/corpus/data/fra_Latn/train")) == 2


def test_paths_come_in_any_collection_and_none_takes_any_setting_out(tmp_path):
    paths = [
        write_jsonl(tmp_path / f"{at}.jsonl", [{"body": text, "text": f"Non {at}."}])
        for at, text in enumerate(articles("hin_Deva"))
    ]
    (tmp_path / "list.txt").write_text("a.example\n")
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(
        paths[:2], settings={"columns": {"text": "body"}, "blocklist": (tmp_path / "list.txt",)}
    )
    assert Workspace(corpus.folder).settings.blocklist == [str(tmp_path / "list.txt")]
    corpus.ingest(tmp_path.glob("2.jsonl"), settings={"columns": None})
    corpus.ingest([[paths[3]]], settings={"columns": {"text": None}, "export": None})
    texts = corpus.arrow("select text from documents order by source")["text"].to_pylist()
    assert texts == [*articles("hin_Deva")[:2], "Non 2.", "Non 3."]
    corpus.ingest(paths[3], settings=None)
    assert corpus.forget(paths[:2]) == 2


@pytest.mark.parametrize(
    ("inputs", "settings", "message"),
    [
        ([5], {}, "5 is no name or path"),
        ([], {"columns": "text"}, "columns"),
        ([], {"lid": {"a": 1}}, "lid"),
        ([], {"blocklist": [None]}, "cannot hold None"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(tmp_path, inputs, settings, message):
    with pytest.raises(FineduckError, match=message):
        Corpus(tmp_path).ingest(inputs, settings=settings)


def test_every_method_is_documented_with_its_parameters():
    for name, method in inspect.getmembers(Corpus, inspect.isfunction):
        if not name.startswith("_"):
            (written,) = re.findall(rf"^\| `{name}\((.*?)\)`", API_PAGE, re.MULTILINE)
            assert re.findall(r"\w+", written) == list(inspect.signature(method).parameters)[1:]


@pytest.mark.parametrize("line", re.findall(r"^fineduck (.*)", QUESTIONS, re.MULTILINE))
def test_each_documented_question_gets_an_answer(built, line):
    result = cli(*shlex.split(line), "-w", built.folder)
    assert result.exit_code == 0
    assert len(result.stdout.splitlines()) > 3
    assert "the same documents" not in result.stdout


def test_the_documented_rules_are_valid(tmp_path):
    (tmp_path / "fineduck.toml").write_text(blocks(OWN_RULES, "toml")[0])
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


def test_the_users_own_extract_and_udfs_modules_shadow_nothing(tmp_path):
    for name in ("extract", "udfs"):
        (tmp_path / f"{name}.py").write_text("MINE = True\n")
    write_jsonl(tmp_path / "a.jsonl", [{"text": text} for text in articles("fra_Latn")])
    program = (
        "import extract; from fineduck import Corpus; import udfs; "
        "corpus = Corpus(workers=1); corpus.ingest('a.jsonl'); "
        "print(extract.MINE, udfs.MINE, len(corpus.arrow('from workspace.signals')))"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert printed.split() == ["True", "True", "4"]
