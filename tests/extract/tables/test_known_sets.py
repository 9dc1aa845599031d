"""Rows in the shapes of the well-known sets need no option."""

import json
from datetime import datetime

import pytest

from fineduck.extract import InputError
from tests.extract.support import records
from tests.support import write_jsonl

TEXT, URL, DATE = "Un texte.", "https://example.org/a", "2023-01-26T21:25:04Z"
SEGMENT = "crawl-data/CC-MAIN-2023-06/segments/1.88/wet/CC-MAIN-20230126-00000.warc.wet.gz"
ABOUT = {"url": URL, "date_download": DATE, "language": "fr", "source_domain": "example.org"}
HEADERS = {"warc-target-uri": URL, "warc-date": DATE, "warc-record-id": "a1"}
# Each with its id and dump.
SETS = {
    "RedPajama V2": (
        {**ABOUT, "title": "Un", "raw_content": TEXT, "cc_segment": SEGMENT},
        (None, "CC-MAIN-2023-06"),
    ),
    "RedPajama V2 from datasets": (
        {"raw_content": TEXT, "doc_id": "a1", "meta": json.dumps(ABOUT), "quality_signals": "{}"},
        ("a1", None),
    ),
    "RedPajama V1": (
        {"text": TEXT, "meta": {"url": URL, "timestamp": DATE, "language": "fr"}},
        (None, None),
    ),
    "OSCAR": (
        {"content": TEXT, "warc_headers": HEADERS, "metadata": {"identification": {"label": "fr"}}},
        ("a1", None),
    ),
    "HPLT 2": (
        {
            "text": TEXT,
            "u": URL,
            "ts": DATE,
            "lang": ["fr", "oc"],
            "id": "a1",
            "collection": "cc22",
        },
        ("a1", "cc22"),
    ),
    "datatrove": (
        {
            "text": TEXT,
            "id": "a1",
            "metadata": {"url": URL, "date": DATE, "language": "fr", "dump": "d"},
        },
        ("a1", "d"),
    ),
}


@pytest.mark.parametrize("name", SETS)
def test_a_known_set_gives_its_fields(tmp_path, name):
    row, rest = SETS[name]
    (found,) = records(write_jsonl(tmp_path / "fr_head.json", [row]))
    assert (found.payload.decode(), found.url, found.language) == (TEXT, URL, "fr")
    assert (found.date, (found.id, found.dump)) == (datetime(2023, 1, 26, 21, 25, 4), rest)


def test_any_other_content_is_not_taken_for_the_text(tmp_path):
    with pytest.raises(InputError, match="no column 'text'"):
        records(write_jsonl(tmp_path / "chat.jsonl", [{"role": "user", "content": TEXT}] * 2))
