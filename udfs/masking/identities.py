"""Personal identity numbers, known by a word that names them and by their checksum."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from fineduck.udfs.masking.digits import plain
from fineduck.udfs.masking.identity_schemes import SCHEMES, Scheme
from fineduck.udfs.masking.spans import Span
from fineduck.udfs.masking.words import LETTER, choice

IDENTITY = "XXX-XXX-XXX"
REACH = 56

# The numbers of Italy, Mexico, Finland and Corsica have too few digits in a row to be a run.
CODES = (
    r"[0-9]{2} ?[A-Za-z] ?[0-9][0-9L-V] ?[A-Za-z] ?[0-9L-V]{3} ?[A-Za-z]"
    r"|[0-9]{6}(?:[HMXhmx][A-Za-z]{5}|[A-Y+][0-9]{3}|[ -]?[A-Z][A-Z0-9]{2}|[0-9][A-Z][0-9A])"
    r"|[12] ?[0-9]{2} ?[0-9]{2} ?2[AB]"
)

_PIECE = re.compile("[A-Za-z0-9]+")
_SEPARATED = re.compile(r"[A-Za-z0-9]+(?:(?: ?[./+-] ?| )[A-Za-z0-9]+)*")
_LETTERS = re.compile(r"(?<![A-Za-z0-9])(?:[A-Za-z]{3} ?[A-Za-z]{3}|[A-Za-z]{1,4})[ -]?")
_LONGEST = 28
# Words may stand between a scheme's name and its number, but no other number or end of a sentence.
_LAST_WORDS = re.compile(r"(?:[^0-9。!?]|[0-9]{1,2}(?![0-9]))*+")
_FIRST_WORDS = re.compile(r"[^0-9\n.,;。，:：]{0,24}+(?![0-9:：])")


def _names(schemes: list[Scheme]) -> tuple[str, str, str]:
    """Return the case-insensitive words, the case-sensitive ones, and those that match anywhere."""
    words = [word for scheme in schemes for word in scheme.words.split()]
    fixed = [word for word in words if word != word.lower()]
    free = [word for word in words if word not in fixed]
    return " ".join(free), " ".join(fixed), " ".join(scheme.anywhere for scheme in schemes)


def _pattern(schemes: list[Scheme], before: str, after: str) -> str:
    free, fixed, anywhere = _names(schemes)
    whole = [f"(?i:{choice(free)})"] if free else []
    whole += [choice(fixed)] if fixed else []
    return f"{before}(?:{'|'.join(whole)}){after}" + (
        f"|{choice(anywhere)}" if anywhere.strip() else ""
    )


# Any text that names a scheme matches this pattern, which is in Arrow's syntax.
MAY_NAME = _pattern(SCHEMES, "(?:^|[^A-Za-zа-я])", "(?:$|[^A-Za-zа-я])")
_NAMES = _pattern(SCHEMES, f"(?<!(?i:{LETTER}))", "")
_ENDS_IN_NAME = re.compile(rf"(?:{_NAMES})(?i:\W{{0,2}}(?:n[or°º]|num\w*|号码?))?\W{{0,4}}\Z")
_SHAPES = [(re.compile(scheme.shape), scheme) for scheme in SCHEMES]


@cache
def _naming(scheme: Scheme) -> re.Pattern[str]:
    return re.compile(_pattern([scheme], f"(?<!(?i:{LETTER}))", f"(?!(?i:{LETTER}))"))


def follows_name(text: str, start: int) -> bool:
    """Whether a number is called an identity number, which makes it no phone number."""
    return bool(_ENDS_IN_NAME.search(text, max(0, start - 32), start))


def around(text: str, start: int, end: int) -> str:
    """Return the text in which a name for this run's number could be."""
    return text[max(0, start - REACH) : end + 28]


def named(text: str, start: int, listed: list[Scheme]) -> tuple[Span | None, list[Scheme]]:
    """Return the identity number whose digits start here, and the schemes that it is named as.

    A number of a named scheme's shape and with a bad checksum has schemes, but no span.
    `listed` are the schemes of the number before it in a list.
    """
    start += text.startswith(("(", "（"), start)
    before = text[max(0, start - REACH) : start]
    words = _LAST_WORDS.match(plain(before)[::-1])
    before = before[len(before) - words.end() :] if words else ""
    schemes = []
    for first, last, written in _spellings(text, start):
        code = "".join(_PIECE.findall(written)).upper()
        after = found[0] if (found := _FIRST_WORDS.match(text, last)) else ""
        for scheme in (scheme for shape, scheme in _SHAPES if shape.fullmatch(code)):
            if scheme in listed or _naming(scheme).search(f"{before}\n{after}"):
                schemes.append(scheme)
                if _is_valid(scheme, code) or _is_valid(scheme, written.replace(" ", "")):
                    return Span(first, last, "identity_numbers", IDENTITY), [scheme]
    return None, schemes


def _spellings(text: str, start: int) -> Iterator[tuple[int, int, str]]:
    """A number may start with letters, as X-1234567-L does, and end at any of its separators."""
    offset = max(0, start - 9)
    window, place = plain(text[offset : start + _LONGEST + 2]), start - offset
    firsts = [first for first in range(place) if _LETTERS.fullmatch(window, first, place)]
    for first in [*firsts, place]:
        whole = _SEPARATED.match(window, first)
        pieces = list(_PIECE.finditer(window, first, whole.end())) if whole else []
        for piece in reversed(pieces):
            if piece.end() - first <= _LONGEST and not re.match(
                r"[.-][0-9]", window[piece.end() :]
            ):
                yield offset + first, offset + piece.end(), window[first : piece.end()]


def _is_valid(scheme: Scheme, number: str) -> bool:
    # Only this module of python-stdnum skips the check digit by default.
    options = {"validate_check_digits": True} if scheme.module == "mx.rfc" else {}
    return bool(import_module(f"stdnum.{scheme.module}").is_valid(number, **options))
