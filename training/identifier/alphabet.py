"""Builds the table of characters that the model stores, from this Python's Unicode data."""

import unicodedata

import numpy as np
import regex
from fontTools.unicodedata import script

from fineduck.udfs.language.builtin.alphabet import (
    ACCENT,
    APOSTROPHE,
    CHARACTERS,
    FIRST_SCRIPT,
    IGNORED,
    SHARED,
    Alphabet,
    written_as,
)

_APOSTROPHES = "'’‘ʻʼ`´ꞌꞋʹ"
# Joiners and optional vowel points, which the same word has on one page and lacks on the next.
_IGNORED = regex.compile(
    r"(?!\u200b)[\p{Cf}\p{VS}\u0640\u064b-\u0652\u0591-\u05c7&&\P{P}]", regex.V1
)
# Letters that writers swap freely. A capital I may be either of Turkish's.
_SAME = str.maketrans("ıİșțȘȚ", "iişţşţ")
_SAME_ACCENT = str.maketrans("\u0326", "\u0327")
# What a letter counts towards a text's script. Latin beside another is mostly names and menus.
_WEIGHTS = {"Latn": 1.0, "Hani": 4.0, "Hang": 4.0, "Ethi": 3.0}


def build() -> tuple[Alphabet, list[str]]:
    """Return the alphabet, and the script that each role stands for."""
    scripts = ["Zyyy"] * FIRST_SCRIPT + ["Latn", "Hani"]
    roles, letters = np.zeros(CHARACTERS, np.uint8), np.zeros((CHARACTERS, 2), np.uint32)
    for point in range(CHARACTERS):
        character = chr(point)
        if character in _APOSTROPHES:
            roles[point], letters[point, 0] = APOSTROPHE, ord("'")
        elif _IGNORED.match(character):
            roles[point] = IGNORED
        elif _is_accent(character):
            roles[point], letters[point, 0] = ACCENT, _accent(character)
        elif unicodedata.category(character)[0] in "LM" and (spelling := _spelling(character)):
            name = written_as(script(spelling[0]))
            if name not in scripts and name != "Zinh":
                scripts.append(name)
            roles[point] = SHARED if name in {"Zyyy", "Zinh"} else scripts.index(name)
            codes = _codes(spelling)[:2]
            letters[point, : len(codes)] = codes
    weights = np.array([_WEIGHTS.get(name, 1.5) for name in scripts])
    return Alphabet(roles, letters, weights), scripts


def _is_accent(character: str) -> bool:
    # Lower classes are the vowels and viramas of Indic scripts, which spell the word.
    return unicodedata.combining(character) >= 200 or unicodedata.combining(character) in {7, 8}


def _accent(character: str) -> int:
    return ord(character.translate(_SAME_ACCENT)) * 0x9E3779B1 % 2**26


def _spelling(character: str) -> str:
    if "가" <= character <= "힣":
        return character
    folded = unicodedata.normalize("NFKC", character).translate(_SAME).upper().casefold()
    spelling = unicodedata.normalize("NFD", folded).strip()
    # Greek capitals go without their accent.
    return spelling.replace("\u0301", "") if "Ͱ" <= spelling[0] <= "Ͽ" else spelling


def _codes(spelling: str) -> list[int]:
    codes: list[int] = []
    for character in spelling:
        if codes and _is_accent(character):
            codes[-1] += _accent(character)
        else:
            codes.append(ord(character))
    return codes
