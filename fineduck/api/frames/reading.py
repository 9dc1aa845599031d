"""Tells tables from paths, and reads each library's table as Arrow batches."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from fineduck.api.arguments import names_of
from fineduck.api.frames.from_pandas import table_of
from fineduck.base.errors import FineduckError
from fineduck.base.messages import some

BATCH_ROWS = 1024


@dataclass(frozen=True)
class Frame:
    """`title` is what a message calls it. `parts` can be read once."""

    title: str
    parts: Iterable[pa.Table | pa.RecordBatch]


def _is(value: object, library: str, *classes: str) -> bool:
    """The library is not imported here: a caller who has one of its objects has done that."""
    module = sys.modules.get(library)
    return any(isinstance(value, getattr(module, name, ())) for name in classes)


def inputs_in(value: Any) -> Iterator[str | Frame]:
    if _is(value, "polars", "DataFrame", "LazyFrame"):
        yield Frame("the Polars frame", _polars(value))
    elif _is(value, "pandas", "DataFrame"):
        yield Frame("the pandas frame", _pandas(value))
    elif _is(value, "datasets", "Dataset", "IterableDataset"):
        yield Frame("the data set", _dataset(value))
    elif _is(value, "datasets", "DatasetDict", "IterableDatasetDict"):
        raise FineduckError(
            f"the data set has splits ({some(map(str, value))}), and a test split should not be "
            'trained on. Give one, as in data["train"], or all with list(data.values()).'
        )
    elif isinstance(value, pa.Table | pa.RecordBatch):
        yield Frame("the Arrow table", [value])
    elif isinstance(value, pa.RecordBatchReader):
        yield Frame("the Arrow stream", chain([value.schema.empty_table()], value))
    elif isinstance(value, Mapping):
        raise FineduckError(
            f"{value!r:.60} is no name or path, nor a table. Make a table of columns with "
            "pyarrow.table(columns), or of rows with pyarrow.Table.from_pylist(rows)."
        )
    elif isinstance(value, Iterable) and not isinstance(value, str | bytes):
        rest = iter(value)
        first = list(islice(rest, 1))
        if first and isinstance(first[0], pa.RecordBatch):
            yield Frame("the Arrow stream", chain(first, rest))
        else:
            yield from chain.from_iterable(map(inputs_in, chain(first, rest)))
    else:
        yield from names_of(value)


def _polars(frame: Any) -> Iterator[pa.Table]:
    import polars as pl

    schema = frame.collect_schema()
    # Converting those to Arrow would give their memory addresses.
    if objects := [name for name, kind in schema.items() if kind == pl.Object]:
        raise ValueError(f"its column '{objects[0]}' holds Python objects")
    yield pl.DataFrame(schema=schema).to_arrow()
    if isinstance(frame, pl.LazyFrame):
        yield from (part.to_arrow() for part in frame.collect_batches(chunk_size=BATCH_ROWS))
    else:
        yield from (part.to_arrow() for part in frame.iter_slices(BATCH_ROWS))


def _pandas(frame: Any) -> Iterator[pa.Table]:
    """A generator, so that the frame is converted where a failure is explained."""
    yield table_of(frame)


def _dataset(data: Any) -> Iterator[pa.Table]:
    from datasets import ClassLabel, Dataset

    parts = data.with_format("arrow").iter(BATCH_ROWS)
    if isinstance(data, Dataset):
        if data.format["type"] == "custom":
            raise ValueError("it has a transform, which must first be applied with map()")
        parts = chain([data.data.schema.empty_table()], parts)
    labels = {
        name: pa.array(feature.names, pa.string())
        for name, feature in (data.features or {}).items()
        if isinstance(feature, ClassLabel)
    }
    for part in parts:
        for name, names in labels.items():
            # -1 stands for no label.
            numbers = pc.if_else(pc.less(part[name], 0), None, part[name])
            part = part.set_column(part.column_names.index(name), name, names.take(numbers))
        yield part
