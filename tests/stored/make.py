"""Stores a small workspace that uses every kind of file. Run it when a format is released.

python -m tests.stored.make
"""

import json
import shutil
import tarfile
import tempfile
from contextlib import chdir
from pathlib import Path

from fineduck import Corpus
from fineduck.config import settings
from fineduck.stages.edu import labels
from fineduck.store.queries import query
from fineduck.store.workspace import Workspace
from tests import many_features
from tests.support import cli, rows, write_jsonl

FOLDER = Path(__file__).parent


def table_rows(connection, table, columns):
    names = ", ".join(f'"{name}"::varchar as "{name}"' for name in columns)
    return [
        list(row)
        for row in connection.execute(f"select {names} from {table} order by all").fetchall()
    ]


def run(*arguments):
    result = cli(*arguments)
    assert result.exit_code == 0, result.stderr


def fill(corpus):
    folder = corpus.folder
    many_features.write_settings(folder)
    for command in many_features.write_inputs(Path()):
        run(*command)
    run("freeze", "--language", "swh")
    corpus.build(settings={"frozen": "frozen.toml"})

    documents = rows(corpus, "select doc_key::varchar, language, text from documents order by 1")
    with labels.appending(labels.log_file(Workspace(folder), "a-script", "")) as append:
        for key, language, text in documents:
            append(labels.Label(key, language, "a-script", "", min(5, len(text) // 200), "", text))
    run("edu", "train", "--kind", "ngrams")
    run("edu", "score")
    scores = [
        {"model": model, "seed": 0, "step": step, "task": "quiz", "score": 0.25 + gain * step}
        for model, gain in (("dedup", 0.01), ("filters", 0.02))
        for step in range(1, 7)
    ]
    run("ablate", "--language", "swh", "--scores", write_jsonl(Path("scores.jsonl"), scores))
    run("export")
    run("mix", "--tokens", "2k")


def main():
    with tempfile.TemporaryDirectory(prefix="stored-") as name, chdir(name):
        corpus = Corpus("workspace")
        fill(corpus)
        with query.connect(Workspace(corpus.folder)) as connection:
            tables = [t for t in query.table_names(connection) if t[:4] not in {"int_", "stg_"}]
            columns = {table: connection.sql(f"from {table}").columns for table in tables}
            expected = {
                table: {"columns": names, "rows": table_rows(connection, table, names)}
                for table, names in columns.items()
            }
        Path("expected.json").write_text(json.dumps(expected))
        for derived in (".state/logs", ".state/target"):
            shutil.rmtree(corpus.folder / derived, ignore_errors=True)
        for derived in ("report.html", "warehouse.duckdb"):
            (corpus.folder / derived).unlink(missing_ok=True)
        with tarfile.open(FOLDER / f"format-{settings.FORMAT}.tar.xz", "x:xz") as archive:
            archive.add("workspace")
            archive.add("expected.json")


if __name__ == "__main__":
    main()
