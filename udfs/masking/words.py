"""Patterns made of lists of words, in which * lets a word go on and _ is a space."""

import re
from collections.abc import Callable
from functools import cache
from itertools import groupby

# The lower-case letters of the scripts that part words by spaces and join no prefix to them.
LETTER = "[a-zà-ɏά-ֆḁ-ỹ]"


def lazy(pattern: str) -> Callable[[], re.Pattern[str]]:
    """Compiling a long pattern takes longer than finishing a few texts, which seldom need it."""
    return cache(lambda: re.compile(pattern))


def either(words: str, anywhere: str = "") -> str:
    """Match one of the `words` as a whole word, or one of `anywhere` even inside a word."""
    whole = f"(?<!{LETTER}){choice(words)}(?!{LETTER})"
    return f"(?:{whole}|{choice(anywhere)})" if anywhere else whole


def choice(words: str) -> str:
    """The longest word comes first. One look at an initial spares trying each word that has it."""
    ordered = sorted(set(words.split()), key=lambda word: (word[0], -len(word), word))
    branches = (
        f"{re.escape(initial)}(?:{'|'.join(re.escape(word[1:]) for word in own)})"
        for initial, own in groupby(ordered, lambda word: word[0])
    )
    return "(?:{})".format("|".join(branches).replace("_", " ").replace(r"\*", r"\w*"))
