"""Dates as data sets and spreadsheets spell them, read as UTC."""

import re
from datetime import UTC, date, datetime, timedelta

from dateutil import parser

from fineduck.extract.records import DateOrder

_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_YEAR_LAST = re.compile(r"(?<![\d:])(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(?:\d{4}|\d{2})(?!\d)")


class AmbiguousDateError(Exception):
    """Day and month could be either way round."""


def read_date(value: object, order: DateOrder | None) -> datetime | None:
    """Raise ValueError for what is no date."""
    if isinstance(value, datetime):
        return value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value
    if isinstance(value, date):
        return datetime(value.year, value.month, value.day)
    text = "" if value is None else str(value).strip()
    if text.lower() in {"", "nan", "nat", "null", "none", "n/a"}:
        return None
    try:
        return read_date(_parse(text, order), order)
    except OverflowError as error:
        raise ValueError(text) from error


def _parse(text: str, order: DateOrder | None) -> datetime:
    if re.fullmatch(r"\d+(\.\d+)?", text):
        return _from_number(text)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        pass
    numeric = _YEAR_LAST.search(text)
    if numeric and not order:
        first, second = int(numeric[1]), int(numeric[3])
        if first != second and max(first, second) <= 12:
            raise AmbiguousDateError(text)
    day_first = bool(numeric) and order != "mdy"
    # Parsed with two default years, a text without a year gives two results, and is rejected.
    one, other = (
        parser.parse(text, default=datetime(year, 1, 1), dayfirst=day_first, tzinfos=_zone)
        for year in (2000, 2004)
    )
    if one != other:
        raise ValueError(text)
    return one


def _zone(name: str | None, offset: int | None) -> int | None:
    """Reject an unknown abbreviation: IST names several zones, and dateutil takes the machine's."""
    if name and offset is None:
        raise ValueError(name)
    return offset


def _from_number(text: str) -> datetime:
    """Tell a compact date, a spreadsheet's day number and Unix time by their number of digits."""
    digits = len(text.partition(".")[0])
    if digits in {4, 8, 14} or (digits == 12 and text.startswith(("19", "20"))):
        return datetime.strptime(text, "%Y%m%d%H%M%S"[: digits - 2])
    if digits == 5:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text) * 86400))
    if digits in {9, 10, 12, 13}:
        return datetime.fromtimestamp(float(text) / (1 if digits <= 10 else 1000), UTC)
    raise ValueError(text)
