"""Finds the few texts of an Arrow array that need Python, and puts their changed forms back."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def rows_where(texts: pa.Array, pattern: str, among: pa.Array | None = None) -> list[int]:
    """Return the indices of the texts that match. `among` is a mask of the texts to consider."""
    matches = pc.match_substring_regex(texts, pattern)
    return list(
        pc.indices_nonzero(matches if among is None else pc.and_(matches, among)).to_pylist()
    )


def put(texts: pa.Array, changed: dict[int, str]) -> pa.Array:
    """Return the texts with those at the given indices replaced."""
    if not changed:
        return texts
    rows = sorted(changed)
    is_changed = np.zeros(len(texts), bool)
    is_changed[rows] = True
    values = pa.array([changed[row] for row in rows], texts.type)
    return pc.replace_with_mask(texts, is_changed, values)
