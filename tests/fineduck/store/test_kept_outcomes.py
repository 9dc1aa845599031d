"""`sql` and a rerun skip their checks only while nothing that those rest on has changed."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from fineduck.cli import answering, options, pipeline
from fineduck.config import seeds, settings
from fineduck.dbt import project
from fineduck.extract.tables.rows import read_rows
from fineduck.stages.ask import kept_views
from fineduck.store import states
from fineduck.store.layout import Layout
from fineduck.store.queries import warehouse
from fineduck.store.workspace import Workspace
from tests.support import articles, cli, error_of

HEAVY = {"pyarrow", "numpy", "pandas", "pydantic", "jinja2", "tenacity", "fsspec", "tomlkit", "dbt"}
QUERIES = [
    "from funnel order by all",
    "select id, url, words, language_score, [words], 1 as id from signals join documents "
    "using (doc_key) order by all",
    "select sum(words), 'nan'::double, -0.0::double, null, '=1', [['a', null]], true from signals",
    "select 'infinity'::date, 0.1::float, 1.50, {'a': 1}, interval 1 day",
    "explain select 1",
    "pivot funnel on language using sum(documents) group by stage order by all",
    "select words('a b', 'fra_Latn')",
    "from funel",
    "select stag from funnel",
    "select error('no') from funnel",
    "copy funnel to 'x.csv'",
]


def alone(*arguments):
    return cli(*arguments, obj=options.OWN_PROCESS)


def printed(result):
    return result.exit_code, result.stdout, result.stderr


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    """A workspace after its first run, and the arguments of that run."""
    top = tmp_path_factory.mktemp("kept")
    (top / "in").mkdir()
    lines = (json.dumps({"text": text}) + "\n" for text in articles("fra_Latn"))
    (top / "in" / "a.jsonl").write_text("".join(lines))
    (top / "in" / "photo.png").touch()
    (top / "words.txt").write_text("chat\n")
    listed = f"cats={top / 'words.txt'}"
    arguments = ["run", top / "in", "--word-list", listed, "-w", top / "workspace"]
    assert alone(*arguments).exit_code == 0
    return Layout(top / "workspace"), arguments


def test_a_rerun_prints_what_a_full_one_does_without_running(done, monkeypatch):
    _, arguments = done
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "_run", None)
        quick = alone(*arguments)
    assert "Passing over" in quick.stderr
    assert printed(quick) == printed(cli(*arguments))
    assert alone(*arguments).exit_code == 0


def test_neither_a_query_nor_a_rerun_loads_a_heavy_library(done):
    layout, arguments = done
    for command in (["sql", "from funnel limit 1", "-w", layout.folder], arguments):
        code = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); "
        code += "from fineduck.cli import main; main()"
        output = subprocess.check_output([sys.executable, "-c", code, *command], text=True)
        assert "fra_Latn" in output
        assert not HEAVY.intersection(output.split())


def test_kept_views_give_the_answers_and_errors_of_the_full_path(done):
    layout, _ = done
    assert answering.answered(layout, kept_views.kept(layout), QUERIES[0], "csv")
    for query, shape in [
        *((each, "table") for each in QUERIES),
        (QUERIES[2], "json"),
        (QUERIES[2], "csv"),
    ]:
        arguments = ["sql", query, "--format", shape, "-w", layout.folder]
        assert printed(alone(*arguments)) == printed(cli(*arguments)), query


def test_a_rerun_waits_for_no_writer_and_reads_every_file(done, monkeypatch):
    layout, arguments = done
    with Workspace(layout.folder).lock():
        assert "another command is writing" in error_of(alone(*arguments))
    # As a failing disk would, this changes a file and none of its times.
    kept = states.kept(layout, "run")
    monkeypatch.setattr(pipeline, "_run", lambda *_: sys.exit(7))
    for path in (next(layout.corpus.rglob("*.parquet")), next(layout.signals.glob("*.parquet"))):
        with monkeypatch.context() as patch:
            real = states.storage.checksum
            patch.setattr(
                states.storage,
                "checksum",
                lambda each, p=path, r=real: r(each)[str(each) == str(p) :],
            )
            assert kept == states.kept(layout, "run") is not None
            assert alone(*arguments).exit_code == 7
    assert alone(*arguments).exit_code == 0
    assert alone(*arguments, "--removed").exit_code == 7
    (layout.corpus / "stray.txt").touch()
    assert alone(*arguments).exit_code == 7
    (layout.corpus / "stray.txt").unlink()
    assert alone(*arguments).exit_code == 0
    (arguments[1] / "b.jsonl").touch()
    assert alone(*arguments).exit_code == 7


@pytest.mark.warehouse
def test_the_warehouse_is_made_again_only_when_it_must_be(done):
    workspace = Workspace(done[0].folder)
    times = []
    for change in (Path.exists, Path.exists, Path.unlink):
        change(workspace.warehouse)
        warehouse.refresh(workspace)
        times.append(workspace.warehouse.stat().st_ctime_ns)
    assert times[0] == times[1] != times[2]


def test_a_changed_word_list_warns_each_query_and_damage_stops_it(done):
    layout, _ = done
    (layout.folder.parent / "words.txt").write_text("chien\n")
    query = ["sql", "from funnel", "-w", layout.folder]
    for _ in range(2):
        assert "older than the inputs and settings" in alone(*query).stderr
    assert kept_views.kept(layout).warning
    os.truncate(layout.tables / "funnel" / "fra_Latn.parquet", 10)
    assert "has 10 bytes" in error_of(alone(*query))


@pytest.mark.parametrize(
    "name",
    [
        *("w/fineduck.toml", "w/seeds/a.csv", "w/models/a/b.sql", "w/labels/a.jsonl"),
        *("w/documents/inputs/a.json", "w/signals/scores/a", "w/tables/a/b", "w/ledger/a.json"),
        *("w/.state/lessons.json", "w/.state/mix/a", "w/ablations/a/scores.parquet"),
        *("w/migration.json", "w/tuned/a.json", "in/deep/a", "link/a", "globbed/b/a.txt"),
    ],
)
def test_a_file_that_comes_changes_or_goes_gives_another_state(tmp_path, name):
    for folder in ("w", "in", "link"):
        (tmp_path / folder).mkdir()
    (tmp_path / "in" / "out").symlink_to(tmp_path / "link")
    (tmp_path / "in" / "up").symlink_to(tmp_path)
    layout, path = Layout(tmp_path / "w"), tmp_path / name
    names = [str(tmp_path / "in"), str(tmp_path / "globbed/**/*.txt"), "tuned/a.json"]

    def state():
        return states.of_stored(layout), states.of_given(layout, names)

    path.parent.mkdir(parents=True, exist_ok=True)
    seen = [state()]
    for text in ("a", "ab"):
        path.write_text(text)
        seen.append(state())
    assert len(set(seen)) == 3
    assert state() == seen[-1]
    path.unlink()
    assert state() == seen[0]


def test_every_setting_that_may_be_a_path_is_watched():
    no_paths = {"recipe", "only_language", "blocklist_categories", "columns", "remove_where"}
    no_paths |= {"keep_columns", "title", "licence", "authors", "contact", "tokenizer", "stopwords"}
    # The export's folder is among a run's products.
    no_paths |= {"output", "thresholds", "languages"}
    shapes = {"learn_language": lambda v: {"a": [v]}, "word_lists": lambda v: {"a": v}}
    expected = set()

    def filled(section, **more):
        for name, field in section.model_fields.items():
            if "str" in str(field.annotation) and name not in no_paths:
                expected.add(value := f"{section.__name__}.{name}")
                is_list = str(field.annotation).startswith("list")
                more[name] = (
                    shapes[name](value) if name in shapes else [value] if is_list else value
                )
        return section(**more)

    every = filled(
        settings.Settings,
        export=filled(settings.Export),
        card=filled(settings.Card),
        languages={"fra_Latn": filled(settings.LanguageSettings)},
    )
    assert set(states.named_for_runs(every)) == expected


def test_packaged_seeds_read_as_a_copy_of_them_would():
    for name in project.nodes("seed"):
        assert seeds.packaged(name) == [row for _, row in read_rows(str(seeds.Seeds().path(name)))]
