"""Recognizes digits that are formatted as something other than a phone number. Input is ASCII."""

import re
from itertools import pairwise

from stdnum import ean, isbn

THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([ .])[0-9]{3}(?:\1[0-9]{3})*")

_AMOUNTS = re.compile(r"[1-9]\d{0,2}(?: \d{3})* ?- ?[1-9]\d{0,2}(?: \d{3})* \d00")
_PAIR = re.compile(r"\(?([1-9][0-9.]*)(?: ?[-/] ?| )([1-9][0-9.]*)")
_POSTCODES = re.compile(r"(\d{5,6}|\d\d-\d{3}|\d{3} \d\d|\d{5}-\d{3}|\d{3}-\d{4}) ?[-/] ?(.+)")
_DAY, _MONTH, _YEAR = r"(?:[0-2]\d|3[01])", r"(?:0\d|1[0-2])", r"(?:19|20)\d\d"
_TIME = r"(?:[01]\d|2[0-4])[0-5]\d"
_STAMP = re.compile(
    rf"{_YEAR}{_MONTH}{_DAY}(?:[ .-]?{_TIME}(?:[0-5]\d)?|\d\d|[.-]\d{{1,3}})?|{_YEAR}\.{_MONTH}\.\d+"
    rf"|{_DAY}{_MONTH}{_YEAR}|{_DAY}(?:[ .-]{_DAY})?[ .-]{_YEAR}(?:[ -]{_YEAR})?"
    r"|(?:[01]\d|2[0-4])[0-5][05] ?- ?(?:[01]\d|2[0-4])[0-5][05]"
)
# A year before a volume and a page, a year after a file's number, and two years.
_CITED = re.compile(
    rf"^{_YEAR} (?:\d+\D|\d{{5}}$)|\d[/-]\d+/{_YEAR}$|\b{_YEAR}\D+(?:\d\d\D+)?{_YEAR}\b"
)
_DECIMALS = re.compile(r"(?<![\d.])\d{1,3}\.\d+[ /-]+\d{1,3}\.\d+(?![\d.])")
# The highest number in lotteries that draw five balls.
MOST_BALLS = 70


def is_figures(written: str, parts: list[str]) -> bool:
    """An amount, a constant, a range, a list that counts up, or a time stamp."""
    if is_round(written) or " 000 000" in written or _AMOUNTS.fullmatch(written):
        return True
    if _STAMP.fullmatch(written) or ("." in written and THOUSANDS.fullmatch(written)):
        return True
    if (
        _CITED.search(written)
        or _DECIMALS.search(written)
        or sum(len(part) == 1 for part in parts) > 3
    ):
        return True
    if pair := _PAIR.fullmatch(written):
        low, high = (int(each.replace(".", "")) for each in pair.groups())
        are_close = 1000 <= low <= 9999 and abs(high - low) <= (150 if low < 2600 else 10)
        return are_close or "." in written or (low < high and low % 10 == high % 10 == 0)
    steps = {int(second) - int(first) for first, second in pairwise(parts)}
    return len(parts) > 3 and all(0 <= step <= 10 for step in steps)


def is_round(written: str) -> bool:
    return written.endswith("000") and bool(THOUSANDS.fullmatch(written.lstrip("+ ")))


def is_constant(digits: str) -> bool:
    """Whether it is near a power of two or a round number, repeats a digit, counts up, or is pi or e."""
    if digits[0] == "0":
        return digits in "01234567890"
    value = int(digits)
    is_power = any((value + step).bit_count() == 1 for step in (-1, 0, 1, 2))
    return (
        is_power
        or (len(digits) < 15 and len(set(digits[:7])) == 1)
        or (value + 9) % 10**6 < 19
        or digits in "1234567890 3141592653589 2718281828459"
    )


def is_postcode_range(written: str) -> bool:
    """Two codes of one form, the lower first. After an area code, no number starts with 0."""
    found = _POSTCODES.fullmatch(written)
    if not found or re.sub(r"\d", "0", found[1]) != re.sub(r"\d", "0", found[2]):
        return False
    low, high = found.groups()
    is_local_pair = len(low) == 8 and low[:3] == high[:3] and low[0] != "0"
    return (
        low < high
        and (low[0] != "0" or high[0] == "0" or high.endswith("999"))
        and not is_local_pair
    )


def is_balls(parts: list[str]) -> bool:
    return len(parts) > 3 and all(len(part) < 3 for part in parts)


def is_draw(parts: list[str]) -> bool:
    """Five or six balls that count up, which bonus balls may follow, or six out of 49."""
    balls = list(map(int, parts[:6]))
    if len(parts) in (6, 7) and len(set(balls)) == 6 and max(balls) <= 49:
        return True
    return (_counts_up(balls[:5]) and max(balls[:5]) <= MOST_BALLS) or (
        len(balls) == 6 and _counts_up(balls)
    )


def _counts_up(balls: list[int]) -> bool:
    return all(0 < low < high for low, high in pairwise(balls))


def is_isbn(parts: list[str]) -> bool:
    digits = "".join(parts)
    is_long = len(digits) == 13 and digits.startswith("97")
    return (is_long or (len(digits) in (9, 10) and len(parts[-1]) == 1)) and bool(
        isbn.is_valid(digits)
    )


def is_barcode(digits: str) -> bool:
    return len(digits) in (12, 13, 14) and bool(ean.is_valid(digits))
