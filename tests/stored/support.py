import json
import tarfile

from fineduck import Corpus
from fineduck.store.queries import query
from fineduck.workflows.pipeline import Pipeline
from tests.extract.support import exported
from tests.stored.make import FOLDER, table_rows
from tests.support import rows

# A build replaces these with those of today's identifier.
_SCORES = {"language_score", "top_langs"}
# An eased rule may leave a removed document to the next rule.
_REASONS = {"filter_reason", "failed_rules"}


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


def without(expected, columns):
    found = {}
    for table, stored in expected.items():
        places = [at for at, name in enumerate(stored["columns"]) if name not in columns]
        found[table] = {
            "columns": [stored["columns"][at] for at in places],
            "rows": [[row[at] for at in places] for row in stored["rows"]],
        }
    return found


def as_rebuilt(expected):
    return without(expected, _SCORES | _REASONS)


def _exported(corpus, left_out):
    return {
        folder: [{name: row[name] for name in row.keys() - left_out} for row in own]
        for folder, own in exported(corpus.folder / "corpus").items()
    }


def assert_builds_the_same(corpus, expected):
    before = _exported(corpus, _SCORES | _REASONS)
    (corpus.folder / "tables/built.json").unlink()
    (corpus.folder / "corpus/data").rename(corpus.folder.with_name("data"))
    corpus.run()
    eased = rows(corpus, "select language, rule from thresholds where method = 'eased'")
    expected = as_rebuilt(expected)
    assert changed(corpus, expected, ["documents", "verdicts", "edu_scores"]) == []
    with Pipeline(corpus.folder).reading() as workspace, query.connect(workspace) as connection:
        built = table_rows(connection, "thresholds", expected["thresholds"]["columns"])
    known = {row[1] for row in expected["thresholds"]["rows"]}
    now, then = (
        [row for row in each if tuple(row[:2]) not in eased and row[1] in known]
        for each in (built, expected["thresholds"]["rows"])
    )
    assert now == then
    assert _exported(corpus, _SCORES | _REASONS) == before
