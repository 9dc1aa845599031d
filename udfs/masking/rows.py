"""Takes the few texts that need Python out of an Arrow array, and puts them back."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fineduck.udfs.runtime import arrays


def rows_where(texts: pa.Array, pattern: str, among: pa.Array | None = None) -> list[int]:
    matches = pc.match_substring_regex(texts, pattern)
    return list(
        pc.indices_nonzero(matches if among is None else pc.and_(matches, among)).to_pylist()
    )


def put(texts: pa.Array, changed: dict[int, str]) -> pa.Array:
    if not changed:
        return texts
    rows = sorted(changed)
    is_changed = np.zeros(len(texts), np.uint8)
    is_changed[rows] = 1
    values = arrays.of_texts([changed[row] for row in rows]).cast(texts.type)
    return pc.replace_with_mask(texts, arrays.of_numbers(is_changed).cast(pa.bool_()), values)
