"""Burmese in the Zawgyi encoding, which gives Unicode's Myanmar characters other meanings."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

MYANMAR = "\u1000-\u109f"
_HAS_MYANMAR = re.compile(f"[{MYANMAR}]")
# Shan and its old fonts use these characters, and Zawgyi does not.
_EXTENDED = re.compile("[\ua9e0-\uaa7f]")
_SENTENCE_END = re.compile("(?<=[\n\u104b])")
# What is normal in Zawgyi and an error in Unicode: a sign that comes before its consonant, and a
# virama with no consonant to stack.
_MISPLACED = re.compile(
    f"(?<![{MYANMAR}\ua9e0-\ua9ff\uaa60-\uaa7f\u200b-\u200d\ufe00])[\u1031\u103b]"
    "|[\u102b-\u1039][\u1031\u103b]|\u1039(?![\u1000-\u1021\u105a-\u105d])"
)
# At this probability and length, a sentence is Zawgyi whatever its neighbours are.
SURE, FEWEST_LETTERS = 0.99, 10


def converted(text: str) -> str | None:
    """Convert the sentences that are Zawgyi, or return None where there are some and ICU is missing.

    A page may mix the encodings. A sentence that could be in either is read as the one before it.
    """
    if not _MISPLACED.search(text):
        return text
    pieces = _SENTENCE_END.split(text)
    verdicts = {at: _is_zawgyi(each) for at, each in enumerate(pieces) if _HAS_MYANMAR.search(each)}
    if not any(verdicts.values()):
        return text
    if not (convert := _converter()):
        return None
    is_zawgyi = next(each for each in verdicts.values() if each is not None)
    for at, verdict in verdicts.items():
        if is_zawgyi := is_zawgyi if verdict is None else verdict:
            pieces[at] = unicodedata.normalize("NFC", convert(pieces[at]))
    return "".join(pieces)


def _is_zawgyi(sentence: str) -> bool | None:
    """The detector alone takes some short sentences of Burmese or Mon in Unicode for Zawgyi."""
    probability = _detector()(sentence)
    if probability < 1 - SURE or _EXTENDED.search(sentence):
        return False
    is_long = len(_HAS_MYANMAR.findall(sentence)) >= FEWEST_LETTERS
    return True if probability > SURE and is_long and _MISPLACED.search(sentence) else None


@cache
def _detector() -> Callable[[str], float]:
    from myanmartools import ZawgyiDetector

    detect: Callable[[str], float] = ZawgyiDetector().get_zawgyi_probability
    return detect


@cache
def _converter() -> Callable[[str], str] | None:
    try:
        from icu import Transliterator
    except ImportError:
        return None
    convert: Callable[[str], str] = Transliterator.createInstance("Zawgyi-my").transliterate
    return convert
