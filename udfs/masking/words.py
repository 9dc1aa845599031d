"""Patterns made of lists of words. In a word, * stands for any ending and _ for a space."""

import re
from itertools import groupby

# The lower-case letters of the scripts that put spaces between words and attach no prefixes.
LETTER = "[a-zà-ɏά-ֆḁ-ỹ]"


def either(words: str, anywhere: str = "") -> str:
    """Match one of the `words` as a whole word, or one of `anywhere` even inside a word."""
    whole = f"(?<!{LETTER}){choice(words)}(?!{LETTER})"
    return f"(?:{whole}|{choice(anywhere)})" if anywhere else whole


def choice(words: str) -> str:
    """Match the longest of the words. They are grouped by first letter, which makes matching faster."""
    ordered = sorted(set(words.split()), key=lambda word: (word[0], -len(word), word))
    branches = (
        f"{re.escape(initial)}(?:{'|'.join(re.escape(word[1:]) for word in own)})"
        for initial, own in groupby(ordered, lambda word: word[0])
    )
    return "(?:{})".format("|".join(branches).replace("_", " ").replace(r"\*", r"\w*"))
