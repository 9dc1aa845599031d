"""The hosts and paths in a blocklist: a plain list, a hosts file or a spreadsheet's export."""

from contextlib import suppress
from itertools import product
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote

import polars as pl
from w3lib.encoding import html_to_unicode

from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, note

_HOST = r"(?:[\w-]+\.)+(?:\p{L}[\w-]*\w)|(?:\d{1,3}\.){3}\d{1,3}"
_ENTRY = (
    rf"^(?:[a-z]+://)?(?:\|\||\*?\.)?(?:www\.)?(?P<host>{_HOST})\.?(?::\d+)?\^?"
    r"(?P<path>[/?][^#]*)?(?:#.*)?$"
)
_COMMENT = r"(?:^|\s)[#!].*"
_HOSTS_FILE_ADDRESS = r"^\s*(?:0\.0\.0\.0|127\.0\.0\.1|::1?)\s"


def read_entries(file: Path) -> pl.DataFrame:
    """Return `host` and `path`, which is null where the whole domain is listed."""
    text = normalize("NFC", html_to_unicode(None, file.read_bytes())[1])
    line = pl.col("line").str.replace(_COMMENT, "").str.replace(_HOSTS_FILE_ADDRESS, "")
    lines = (
        pl.DataFrame({"line": text.splitlines()}, {"line": pl.String})
        .with_row_index("number", 1)
        .with_columns(line)
        .filter(pl.col("line").str.contains(r"\w"))
    )
    # A comma or semicolon may end a URL or be part of it, so such a line is read both ways.
    doubtful = lines.filter(pl.col("line").str.contains(r"/\S*[,;]"))
    entries = pl.concat([_addresses(lines, r'[^\s",;]+'), _addresses(doubtful, r'[^\s"]+')])

    unread = lines.join(entries, on="number", how="anti").sort("number")
    if len(unread):
        first = f"line {unread['number'][0]}: {unread['line'][0]!r:.60}"
        if entries.is_empty():
            raise FineduckError(
                f"the blocklist {file} holds no domain or URL ({first}). Put one on each line."
            )
        note(
            f"Warning: ignoring {counted(len(unread), 'line')} of {file} with no domain or URL, "
            f"first {first}."
        )
    path = pl.col("path").str.replace(r"^\?", "/?").str.strip_chars_end("/*").replace("", None)
    return _in_both_spellings(entries.select("host", path))


def _addresses(lines: pl.DataFrame, cell_pattern: str) -> pl.DataFrame:
    """Return each line's first run of addresses; one in a remark after them is not listed."""
    cell = pl.col("line").str.to_lowercase().str.extract_all(cell_pattern)
    address = pl.col("line").str.strip_chars("'<>").str.extract_groups(_ENTRY).struct.unnest()
    cells = lines.with_columns(cell).explode("line").select("number", address)
    is_address = pl.col("host").is_not_null()
    runs = cells.with_columns(run=(~is_address).cum_sum()).filter(is_address)
    return runs.filter(pl.col("run") == pl.col("run").min().over("number")).drop("run")


def _in_both_spellings(entries: pl.DataFrame) -> pl.DataFrame:
    """Archives spell international hosts in ASCII, and data sets often do not."""
    international = entries.filter(
        pl.col("host").str.contains(r"xn--|[^\x00-\x7f]") | pl.col("path").str.contains("%")
    )
    spellings = [each for row in international.iter_rows() for each in _spellings(*row)]
    return pl.concat([entries, pl.DataFrame(spellings, entries.schema, orient="row")])


def _spellings(host: str, path: str | None) -> list[tuple[str, str | None]]:
    hosts = {host}
    with suppress(UnicodeError):
        hosts |= {host.encode("idna").decode(), host.encode("idna").decode("idna")}
    paths = {path, path and unquote(path).lower()}
    return list(product(hosts, paths))
