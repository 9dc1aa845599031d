"""The model's table of characters, which ignores letter case and how accents are encoded.

The table is stored with the model, so that no result depends on Python's version of Unicode.
"""

from typing import NamedTuple

import numpy as np

CHARACTERS = 0x20000
# A character's role is one of these, or a higher number that stands for a further script.
# A SHARED letter is used by several scripts, and belongs to the one around it.
BREAK, IGNORED, ACCENT, APOSTROPHE, SHARED, LATIN, HAN = range(7)
FIRST_SCRIPT = LATIN


class Alphabet(NamedTuple):
    """For each code point its role and up to two letter codes (ß has two); for each role its weight.

    An accent's code is added to that of the letter before it.
    """

    roles: np.ndarray
    letters: np.ndarray
    weights: np.ndarray


def written_as(script: str) -> str:
    """Japanese counts as Han, so the model tells it from Chinese as it tells any two languages."""
    return "Hani" if script in {"Jpan", "Hira", "Kana"} else script
