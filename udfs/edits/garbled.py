"""Cuts the garbled parts that encoding repair cannot restore from a text.

The whole sentence is cut, since one that lacks a word, such as "don't", may say the opposite.
"""

from itertools import pairwise

import regex

from fineduck.udfs.edits.mojibake import NONSENSE

MOST_CUT = 0.2
# Where cutting whole sentences would lose too much of a text, up to this many words are cut alone.
MOST_WORDS = 2

_NONSENSE = regex.compile(f"[{NONSENSE}]{{5,}}")
# A lost bullet or emoji, or the last character of a text that was cut off inside it.
_NO_WORD = regex.compile(
    r"(?m)^[^\S\n]*+\ufffd++[^\S\n]++|(?<=[\p{STerm}…])[^\S\n]*+\ufffd++(?!\S)"
    r"|(?<=[\u0370-\ufffc])\ufffd\Z"
)
# Thai and Lao end a sentence with a space, and Chinese and Japanese put none after one.
_SENTENCE_END = regex.compile(
    r"""(?:[\p{STerm}།][\p{Pe}\p{Pf}\p{Pi}"']*+|[\p{Thai}\p{Lao}])\s++|[。！？][。！？\p{Pe}\p{Pf}]*+\s*+"""
)
# In an unspaced script this is a clause.
_WORD = regex.compile(r"((?:[^\s\p{P}\u200b]|['’-])++)([^\S\n]*+)")


def without_garbled(text: str) -> str | None:
    """Return the text without its garbled sentences, or None if too much of it is garbled."""
    least = (1 - MOST_CUT) * len(text)
    if len(_NONSENSE.sub("", text)) < least:
        return None
    text = _NO_WORD.sub("", text)
    if not _is_garbled(text):
        return text or None
    if len(rest := _without_sentences(text)) >= least:
        return rest
    if sum(_is_garbled(word[1]) for word in _WORD.finditer(text)) > MOST_WORDS:
        return None
    rest = _WORD.sub(lambda word: "" if _is_garbled(word[1]) else word[0], text).rstrip()
    return rest if len(rest) >= least else None


def _is_garbled(text: str) -> bool:
    # A drawn-out "trèèèèès" or a row of dots has few different characters.
    return "\ufffd" in text or any(len(set(run)) > 3 for run in _NONSENSE.findall(text))


def _without_sentences(text: str) -> str:
    lines: list[str] = []
    was_cut = False
    for line in text.split("\n"):
        if _is_garbled(line):
            ends = [0, *(end.end() for end in _SENTENCE_END.finditer(line)), len(line)]
            sentences = (line[start:end] for start, end in pairwise(ends))
            line = "".join(each for each in sentences if not _is_garbled(each)).rstrip()
            if not line:
                was_cut = True
                continue
        # When a whole paragraph is cut, so is the empty line after it.
        if line or not was_cut or (lines and lines[-1]):
            lines.append(line)
        was_cut = False
    return "\n".join(lines).rstrip()
