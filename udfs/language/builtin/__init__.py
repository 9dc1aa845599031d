"""The built-in language identifier.

A text is cut into words and character n-grams (`features`). An index finds a few candidate
languages (`search`). The text is compared with each candidate's counts of those features
(`profiles`, `fit`), and the candidates with each other (`duels`). A small neural network (`judge`)
turns these numbers (`evidence`) into probabilities.

This module reads only the files that describe the model, so importing it does not load Numba.
"""

import csv
import json
from functools import cache
from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights")
NAMES, LANGUAGES = "names.json", "languages.csv"
# Raise this when a change to the code changes a score under the same weights.
_CODE_VERSION = 1


@cache
def version() -> str:
    return f"{_CODE_VERSION}.{json.loads((WEIGHTS / NAMES).read_text())['checksum']}"


@cache
def languages() -> dict[str, dict[str, str]]:
    """Each label's training text, test results and likely confusions."""
    with (WEIGHTS / LANGUAGES).open(encoding="utf-8", newline="") as file:
        return {row["language"]: row for row in csv.DictReader(file)}
