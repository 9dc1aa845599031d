"""Reading a file without a workspace, and the inputs that several files here share."""

import pyarrow.parquet as pq

from fineduck.extract.records import ReadOptions
from fineduck.extract.sources import find_sources
from fineduck.stages.ingest.extract_batch import Plan, extract_batch
from tests.support import articles, page, rows, warc_record

FRENCH = articles("fra_Latn")
SWAHILI = articles("swh_Latn")


def records(*paths, **options):
    sources = find_sources(map(str, paths), lambda message: None)
    reading = ReadOptions(**options)
    return [record for source in sources for record in source.records(reading, lambda share: None)]


def results(*paths, **options):
    """Return each record's text, or its reason in angle brackets."""
    outcomes = extract_batch(Plan("trafilatura"), records(*paths, **options))
    return [f"<{reason}>" if reason else text for text, reason, *_ in outcomes]


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def members(texts, host="example.org", gzip=True):
    return [
        warc_record(f"https://{host}/{number}", page(text), gzip=gzip)
        for number, text in enumerate(texts)
    ]


def stored(corpus, column="text"):
    return sorted(value for (value,) in rows(corpus, f"select {column} from workspace.documents"))


def exported(folder):
    """Return the rows of every Parquet file of an export, by the file's path within it."""
    files = sorted(folder.glob("data/*/*/*.parquet"))
    return {str(path.relative_to(folder)): pq.read_table(path).to_pylist() for path in files}
