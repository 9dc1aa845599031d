import json
import tarfile

from fineduck import Corpus
from fineduck.store.queries import query
from fineduck.workflows.pipeline import Pipeline
from tests.extract.support import exported
from tests.stored.make import FOLDER, table_rows

_SCORES = {"language_score", "top_langs"}


def unpacked(number, folder):
    with tarfile.open(FOLDER / f"format-{number}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    expected = json.loads((folder / "expected.json").read_text())
    return Corpus(folder / "workspace", workers=1), expected


def changed(corpus, expected, tables):
    with Pipeline(corpus.folder).reading() as workspace, query.connect(workspace) as connection:
        return [
            table
            for table in tables
            if table_rows(connection, table, expected[table]["columns"]) != expected[table]["rows"]
        ]


def without_scores(expected):
    """Format 1's language scores are py3langid's, and a build replaces them."""
    found = {}
    for table, stored in expected.items():
        places = [at for at, name in enumerate(stored["columns"]) if name not in _SCORES]
        found[table] = {
            "columns": [stored["columns"][at] for at in places],
            "rows": [[row[at] for at in places] for row in stored["rows"]],
        }
    return found


def _exported(corpus, left_out):
    return {
        folder: [{name: row[name] for name in row.keys() - left_out} for row in rows]
        for folder, rows in exported(corpus.folder / "corpus").items()
    }


def assert_builds_the_same(corpus, expected, had_py3langid=False):
    tables, left_out = ["documents", "verdicts", "thresholds", "edu_scores"], set()
    if had_py3langid:
        expected, left_out = without_scores(expected), _SCORES
    before = _exported(corpus, left_out)
    (corpus.folder / "tables/built.json").unlink()
    (corpus.folder / "corpus/data").rename(corpus.folder.with_name("data"))
    corpus.run()
    assert changed(corpus, expected, tables) == []
    assert _exported(corpus, left_out) == before
