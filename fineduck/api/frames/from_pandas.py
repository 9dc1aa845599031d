"""A pandas frame as an Arrow table, whatever its index and its columns of objects hold."""

import json
from contextlib import suppress
from datetime import datetime
from numbers import Real
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fineduck.base.messages import note

# Arrow joins the types within each of these without loss.
_FAMILIES: tuple[tuple[type, ...], ...] = (
    (bool, np.bool_),
    (Real,),
    (str, bytes),
    (datetime,),
    (list, tuple, set, np.ndarray),
    (dict,),
)


def table_of(frame: Any) -> pa.Table:
    """An index with a name is a column, as after `set_index("id")`."""
    levels = [
        (name, frame.index.get_level_values(at).to_series())
        for at, name in enumerate(frame.index.names)
        if name is not None and name not in frame.columns
    ]
    columns = [(_name(name), column) for name, column in (*levels, *frame.items())]
    return pa.table([_array(*each) for each in columns], names=[name for name, _ in columns])


def _name(name: object) -> str:
    return ".".join(filter(None, map(str, name))) if isinstance(name, tuple) else str(name)


def _family(kind: type) -> object:
    return next((each for each in _FAMILIES if issubclass(kind, each)), kind)


def _array(name: str, column: Any) -> pa.Array:
    if column.dtype == "category" and column.cat.categories.inferred_type in {"interval", "period"}:
        # Such as `pd.cut` gives, and Arrow cannot take.
        column = column.cat.rename_categories(str)
    kinds = set(map(type, column.dropna())) if column.dtype == object else set()
    # Arrow would read a number among dates as a date, and a string among lists as its letters.
    if len({_family(kind) for kind in kinds}) <= 1:
        with suppress(pa.ArrowException, ValueError, TypeError, OverflowError):
            array = pa.array(column, from_pandas=True)
            # Parquet lacks some of Arrow's types, such as that of an empty dict.
            pq.write_table(pa.table({name: array[:0]}), pa.MockOutputStream())
            return array
    if kinds != {str}:
        note(f"Warning: the values of the column '{name}' fit no one type, and are read as text.")
    values = zip(column, column.isna(), strict=True)
    return pa.array(
        [None if missing else _text(each) for each, missing in values], pa.large_string()
    )


def _text(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, dict | list):
        with suppress(TypeError, ValueError):
            value = json.dumps(value, ensure_ascii=False, default=str)
    return str(value).encode(errors="replace").decode()
