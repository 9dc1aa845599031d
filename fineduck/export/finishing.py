"""Finishes the exported rows on every core."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from fineduck.base.workers import Workers
from udfs import arrays

_GIVEN = ("text", "url", "label", "is_masked_widely")


def finished(rows: pa.RecordBatch) -> pa.RecordBatch:
    return _with(rows, _documents(rows))


def in_processes(batches: Iterable[pa.RecordBatch], count: int) -> Iterator[pa.RecordBatch]:
    """For the wider masking, which is mostly Python and so gains little from threads."""
    with Workers(count) as workers:
        jobs = ((rows, rows.select(_GIVEN)) for rows in batches if len(rows))
        for rows, results in workers.map(_documents, _documents, jobs):
            yield _with(rows, pa.concat_arrays(results))


def _documents(rows: pa.RecordBatch) -> pa.Array:
    from udfs.finishing import finish_documents

    return finish_documents(*(rows[name] for name in _GIVEN))


def _with(rows: pa.RecordBatch, documents: pa.Array) -> pa.RecordBatch:
    columns = dict(zip(rows.schema.names, rows.columns, strict=True))
    text, urls, masked = documents.flatten()
    if pc.not_equal(urls, rows["url"]).true_count:
        # An id may be the URL, or be made of it.
        values = zip(*(each.to_pylist() for each in (rows["id"], rows["url"], urls)), strict=True)
        ids = [name.replace(old, new) if name and old else name for name, old, new in values]
        columns["id"] = arrays.of_texts(ids).cast(rows["id"].type)
    del columns["label"], columns["is_masked_widely"]
    return pa.record_batch(columns | {"text": text, "url": urls, "masked": masked})
