"""What readers yield: one record per page, row or file, whether or not it holds a document."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from fineduck.extract.tables.column_types import Types

# `http` is a response with its headers, `text` is UTF-8, and `file` is text in any encoding.
Kind = Literal["http", "html", "text", "file", "pdf", "epub"]
DateOrder = Literal["dmy", "mdy"]
Quotes = Literal["csv", "none", "backslash", "postgres"]


@dataclass(slots=True)
class Record:
    position: int
    payload: bytes = b""
    kind: Kind = "text"
    content_type: str | None = None
    id: str | None = None
    url: str | None = None
    date: datetime | None = None
    dump: str | None = None
    language: str | None = None
    file_path: str | None = None
    skip_reason: str | None = None
    unread_date: str | None = None  # a date that could not be parsed, as it was written
    truncated: bool = False
    licence: str | None = None
    robots: str | None = None
    # If this is a crawler's copy of a page, such as its text or a screenshot: the page's address.
    made_from: str | None = None
    # If this is a page: the crawler's copy of its text.
    copy: "Record | None" = None
    # A row's other columns as JSON, and their types in all the rows of its table so far.
    others: str | None = None
    other_types: Types | None = None


@dataclass(frozen=True)
class ReadOptions:
    """`columns` maps our field names to a table's own; those in `required` must be there."""

    columns: dict[str, str] = field(default_factory=dict)
    required: frozenset[str] = frozenset()
    date_order: DateOrder | None = None
    encoding: str | None = None
    split_text: str | None = None
    quotes: Quotes | None = None
    note: Callable[[str], None] = lambda message: None
