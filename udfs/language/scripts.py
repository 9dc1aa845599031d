"""The script that a text is written in, read from Unicode."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from fontTools import unicodedata

from fineduck.udfs.runtime.kernels import kernel
from fineduck.udfs.runtime.points import decoded

NO_SCRIPT = "Zyyy"
SAMPLE_CHARACTERS = 2000
# One of these characters says about as much as three letters, and their pages have much Latin.
_DENSE = {"Hani", "Hira", "Kana", "Hang", "Ethi"}

# `_numbers` gives each code point's script as an index into `_names`, or 0 until it has occurred.
_names = ["", NO_SCRIPT, "Hani", "Hira", "Kana", "Jpan"]
_NONE, _HAN, _HIRAGANA, _KATAKANA, _JAPANESE = range(1, 6)
_numbers = np.zeros(0x110000, np.uint32)


def scripts_of(texts: pa.Array) -> list[str]:
    """Return the ISO 15924 code of the main script at each text's start; kana among Han makes `Jpan`."""
    points = decoded(pc.utf8_slice_codeunits(texts, 0, SAMPLE_CHARACTERS))
    for point in points.missing_from(_numbers):
        name = unicodedata.script(chr(point))
        name = NO_SCRIPT if name in {"Zinh", "Zzzz"} else name
        if name not in _names:
            _names.append(name)
        _numbers[point] = _names.index(name)

    names = np.array(_names)
    weights = np.zeros((len(texts), len(names)), np.int64)
    _tally(points.values, points.offsets, _numbers, weights)
    weights *= np.array([3 if name in _DENSE else 1 for name in names])
    kana = weights[:, _HIRAGANA] + weights[:, _KATAKANA]
    is_japanese = kana > 0.1 * weights[:, _HAN]
    weights[:, _JAPANESE] = is_japanese * (kana + weights[:, _HAN])
    weights[is_japanese, _HAN] = 0
    weights[:, [_NONE, _HIRAGANA, _KATAKANA]] = 0
    # A tie goes to the first in the alphabet.
    order = names.argsort()
    best = names[order[weights[:, order].argmax(axis=1)]]
    return list(np.where(weights.any(axis=1), best, NO_SCRIPT).tolist())


@kernel
def _tally(
    values: np.ndarray, offsets: np.ndarray, numbers: np.ndarray, counts: np.ndarray
) -> None:
    for text in range(len(counts)):
        for at in range(offsets[text], offsets[text + 1]):
            counts[text, numbers[values[at]]] += 1
