"""Finishes a batch of exported rows."""

import pyarrow as pa
import pyarrow.compute as pc

from udfs import arrays

_GIVEN = ("text", "url", "label", "is_masked_widely")


def finished(rows: pa.RecordBatch) -> pa.RecordBatch:
    from udfs.finishing import finish_documents

    columns = dict(zip(rows.schema.names, rows.columns, strict=True))
    text, urls, masked = finish_documents(*(rows[name] for name in _GIVEN)).flatten()
    if pc.not_equal(urls, rows["url"]).true_count:
        # An id may be the URL, or be made of it.
        values = zip(*(each.to_pylist() for each in (rows["id"], rows["url"], urls)), strict=True)
        ids = [name.replace(old, new) if name and old else name for name, old, new in values]
        columns["id"] = arrays.of_texts(ids).cast(rows["id"].type)
    del columns["label"], columns["is_masked_widely"]
    return pa.record_batch(columns | {"text": text, "url": urls, "masked": masked})
