"""Files saved as people save them give the clean file's result, or a message that names the cause."""

import csv
import io
import json
from datetime import datetime

import pytest

from fineduck import FineduckError
from fineduck.extract import InputError
from fineduck.sources.blocklist.list_file import read_entries
from fineduck.store.workspace import Workspace
from tests.extract.support import FRENCH, records, results, saved
from tests.support import page

HEADER = ["id", "url", "date", "text"]
ROWS = [
    ["007", "https://example.org/a", "2024-02-01", 'Café, "crème"; thé.\nEt voilà.'],
    ["b", "https://example.org/b", "2024-05-18", "Plain."],
]


def table(header=HEADER, rows=ROWS, **dialect):
    csv.writer(text := io.StringIO(), lineterminator="\n", **dialect).writerows([header, *rows])
    return text.getvalue()


def jsonl(header=HEADER):
    objects = (dict(zip(header, row, strict=True)) for row in ROWS)
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in objects)


def documents(path):
    pairs = zip(records(path), results(path), strict=True)
    return [[record.id, record.url, record.date, text] for record, text in pairs]


def settings(path):
    found = Workspace(path.parent).settings
    return found.thresholds, found.of("fra_Latn").stopwords


def seed(path):
    return [row["word"] for row in Workspace(path.parent.parent).seeds.rows("banned_words")]


DOCUMENTS = [[id, url, datetime.fromisoformat(date), text] for id, url, date, text in ROWS]
# Each file's clean text, its reader, and the right result.
SAMPLES = {
    "a.jsonl": (jsonl(), documents, DOCUMENTS),
    "a.csv": (table(), documents, DOCUMENTS),
    "a.tsv": (table(delimiter="\t"), documents, DOCUMENTS),
    "a.html": (page(FRENCH[0]).replace("</p>", "</p>\n"), results, [FRENCH[0]]),
    "list.txt": (
        "a.org\nb.org/été\n",
        lambda path: set(read_entries(path).drop("line").rows()),
        {("a.org", None), ("b.org", "/été")},
    ),
    "fineduck.toml": (
        '[thresholds]\ndup_line_frac = 0.25\n[languages.fra_Latn]\nstopwords = ["à", "le"]\n',
        settings,
        ({"dup_line_frac": 0.25}, ["à", "le"]),
    ),
    "seeds/banned_words.csv": ("word\nthé\nspam\n", seed, ["thé", "spam"]),
}
SAVED_AS = {
    "clean": str,
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "blank lines": lambda text: f"\n \n{text}\n\n",
    "no last newline": str.rstrip,
}


@pytest.mark.parametrize("way", SAVED_AS)
@pytest.mark.parametrize("name", SAMPLES)
def test_ways_of_saving_give_the_clean_result(tmp_path, name, way):
    text, read, expected = SAMPLES[name]
    assert read(saved(tmp_path / name, SAVED_AS[way](text))) == expected


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
@pytest.mark.parametrize("name", SAMPLES)
def test_another_encoding_is_read_or_named(tmp_path, name, encoding):
    text, read, expected = SAMPLES[name]
    try:
        found = read(saved(tmp_path / name, text.encode(encoding)))
    except (InputError, FineduckError) as error:
        assert "UTF-8" in str(error)
    else:
        assert found in (expected, [[None, None, None, "<invalid_utf8>"], DOCUMENTS[1]])


def dated(first, second):
    return table().replace("2024-02-01", first).replace("2024-05-18", second)


TABLES = {
    "semicolons.csv": table(delimiter=";"),
    "separator line.csv": "sep=;\n" + table(delimiter=";"),
    "all quoted.csv": table(quoting=csv.QUOTE_ALL),
    "letter case.csv": table(["ID", " Url", "DATE ", "Text"]),
    "letter case.jsonl": jsonl(["ID", "Url", "DATE", "Text"]),
    "title.csv": "Pages, May 2024\n\n" + table() + ",,,\n",
    "trailing separator.csv": table([*HEADER, ""], [[*row, ""] for row in ROWS]),
    "joined.csv": table(rows=ROWS[:1]) + table(rows=ROWS[1:]),
    "month names.csv": dated("1 Feb 2024", '"May 18, 2024"'),
    "serial dates.csv": dated("45323", "45430"),
}


@pytest.mark.parametrize("name", TABLES)
def test_spreadsheet_habits_give_the_clean_result(tmp_path, name):
    assert documents(saved(tmp_path / name, TABLES[name])) == DOCUMENTS


def test_dates_that_could_be_either_way_round_need_the_order(tmp_path):
    path = saved(tmp_path / "a.csv", dated("01/02/2024", "18/05/2024"))
    with pytest.raises(InputError, match=r"line 2: the date 01/02/2024 .* --date-order"):
        records(path)
    assert [record.date for record in records(path, date_order="dmy")] == [
        row[2] for row in DOCUMENTS
    ]
