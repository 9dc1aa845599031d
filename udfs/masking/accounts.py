"""IBANs and payment cards, known by their checksums."""

import re
from functools import cache

from stdnum import iban, luhn, numdb
from stdnum.iso7064 import mod_97_10

from fineduck.udfs.masking.digits import plain

# ISO 3166 gives XX to no country, and card processors publish this number for tests.
IBAN = "XX00-0000-0000-0000-0000"
CARD = "4111-1111-1111-1111"

_IBAN_START = re.compile(r"(?:(?<![A-Za-z\d])|(?<=IBAN))[A-Za-z]{2}[ -]?\d\d")
_IBAN_PART = re.compile(r"[ .-]{0,2}([A-Za-z0-9])")
# The lengths of IBANs in countries that SWIFT's registry, and so python-stdnum, does not list.
_UNLISTED = {"AO": 25, "CI": 28, "CM": 27, "DZ": 26, "IR": 26, "MA": 28, "MZ": 25, "SN": 28}
_ISSUED = re.compile(
    r"(?:[3-6]\d{3}|220[0-4]|22[2-9]\d|2[3-6]\d\d|27[0-2]\d|8[126]\d\d|9704|9792|9860)\d{12}"
    r"|3[47]\d{13}|3[068]\d{12}|(?:62|4\d|5[06-8]|67)\d{17}"
)
_LAYOUTS = {(4, 4, 4, 4), (4, 6, 5), (4, 6, 4), (4, 4, 4, 3), (4, 4, 4, 4, 3), (6, 13)}


def iban_around(text: str, place: int) -> tuple[int, int] | None:
    """Return the span of an IBAN that starts at most 20 characters before a run of digits."""
    for start in _IBAN_START.finditer(text, max(0, place - 20), place + 3):
        window, code, end = plain(text[start.start() : start.start() + 70]), "", 0
        length = _length(window[:2].upper())
        while len(code) < length and (part := _IBAN_PART.match(window, end)):
            code, end = code + part[1].upper(), part.end()
        if len(code) == length > 0 and not window[end : end + 1].isdigit() and is_iban(code):
            return start.start(), start.start() + end
    return None


def is_iban(code: str) -> bool:
    if _UNLISTED.get(code[:2]) == len(code) and code[6:].isdigit():
        return bool(mod_97_10.is_valid(code[4:] + code[:4]))
    return bool(iban.is_valid(code, check_country=False))


@cache
def _length(country: str) -> int:
    layout = numdb.get("iban").info(country)[0][1].get("bban")
    return 4 + sum(map(int, re.findall("[0-9]+", layout))) if layout else _UNLISTED.get(country, 0)


def is_card(parts: list[str]) -> bool:
    """Whether these groups of digits have a card's layout, issuer prefix and checksum."""
    digits = "".join(parts)
    if len(parts) == 1:
        # Many ids have 14 or 19 digits, and one in ten passes the check.
        if len(digits) not in (15, 16) and not digits.startswith("62"):
            return False
    elif tuple(map(len, parts)) not in _LAYOUTS:
        return False
    else:
        values = list(map(int, parts))
        are_years = 0 < max(values) - min(values) < 100
        if are_years or all(value and value % 10 == 0 for value in values):
            return False
    return bool(_ISSUED.fullmatch(digits) and luhn.is_valid(digits))
