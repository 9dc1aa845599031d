"""The script that a text is written in, read from Unicode."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from fontTools import unicodedata

from udfs.characters import code_points

NO_SCRIPT = "Zyyy"
SAMPLE_CHARACTERS = 2000
# One of these characters says about as much as three letters, and the pages mix in much Latin.
_DENSE = {"Hani", "Hira", "Kana", "Hang", "Ethi"}

_names = [NO_SCRIPT]
_numbers = np.full(0x110000, -1, np.int16)


def scripts_of(texts: pa.Array) -> list[str]:
    """Return the ISO 15924 code of most of each text's opening; kana among Han makes `Jpan`."""
    points = code_points(pc.utf8_slice_codeunits(texts, 0, SAMPLE_CHARACTERS))
    for point in np.unique(points.values[_numbers[points.values] < 0]).tolist():
        name = unicodedata.script(chr(point))
        name = NO_SCRIPT if name in {"Zinh", "Zzzz"} else name
        if name not in _names:
            _names.append(name)
        _numbers[point] = _names.index(name)

    numbers = _numbers[points.values]
    scripts = []
    for start, end in zip(points.offsets[:-1], points.offsets[1:], strict=True):
        counts = np.bincount(numbers[start:end]).tolist()
        scripts.append(_dominant({_names[i]: n for i, n in enumerate(counts) if i and n}))
    return scripts


def _dominant(counts: dict[str, int]) -> str:
    weights = {name: count * (3 if name in _DENSE else 1) for name, count in counts.items()}
    kana = weights.pop("Hira", 0) + weights.pop("Kana", 0)
    if kana > 0.1 * weights.get("Hani", 0):
        weights["Jpan"] = kana + weights.pop("Hani", 0)
    return max(sorted(weights), key=weights.__getitem__, default=NO_SCRIPT)
