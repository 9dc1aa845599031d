"""Reads a blocklist's entries from a plain list, a hosts file, a spreadsheet's export, or banned words."""

import re
from collections import Counter
from itertools import product
from pathlib import Path
from urllib.parse import unquote

import polars as pl

from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, note
from fineduck.sources.blocklist.list_folder import Selection
from fineduck.sources.blocklist.list_text import read_text
from fineduck.store.outputs.finishing import host_spellings

_HOST = r"(?:[\w-]+\.)+(?:\p{L}[\w-]*\w)|(?:\d{1,3}\.){3}\d{1,3}"
_ENTRY = (
    rf"^(?:[a-z]+://(?:[^/?#]*@)?)?(?:\|\||\*?\.)?(?:www\.)?(?P<host>{_HOST})\.?(?::\d+)?\^?"
    # The route of a one-page app names a page, and any other fragment a place in it.
    r"(?P<path>(?:[/?][^#]*)?#[!/]+[^!/].*|[/?][^#]*)?(?:#.*)?$"
)
# An address, and the words after it up to the cell's end or the next address.
_SPACED = re.compile(r"""(\.[^\s/",;]+/[^\s"]*[^\s",;])((?: +(?!\S*://|www\.)[^\s",;]+)+)""")
_ENDS_AS_PATH = re.compile(r"(?i)(?:/\S*|\.(?:s?html?|php|aspx?|pdf|txt|epub|docx?)(?:[?#]\S*)?)$")
_OTHER_ADDRESS = re.compile(r"(?i) (?!\S*\.(?:s?html?|php|aspx?)\b)(?:[\w-]+\.)+[a-z]{2,}/")
# Unmatched lines are reported only up to this length. A longer list is a public one, and mostly unmatched.
MOST_NAMED_LINES = 1000
_COMMENT = r"(?:^|\s)[#!].*"
_HOSTS_FILE_ADDRESS = r"^\s*(?:0\.0\.0\.0|127\.0\.0\.1|::1?)\s"
_NOUNS = {"word": "banned word", "subword": "banned subword", "soft": "softly banned word"}


def read_all(selection: Selection, columns: list[str]) -> pl.DataFrame:
    """Return the entries of all lists, and tell the user what each holds."""
    frames = [pl.DataFrame(schema=dict.fromkeys(columns, pl.String))]
    sizes: dict[str, Counter[str]] = {}
    for each in selection.lists:
        entries, size = read_entries(*each.parts), sizes.setdefault(each.name, Counter())
        if "word" in entries.columns:
            size.update({_NOUNS[kind]: len(entries) for kind in entries["word_kind"][:1]})
        else:
            size.update(domain=entries["path"].null_count(), URL=entries["path"].count())
            entries = _in_both_spellings(entries)
        frames.append(entries.with_columns(list=pl.lit(each.name)))
    for name, size in sizes.items():
        held = " and ".join(counted(number, noun) for noun, number in size.items() if number)
        note(f"Blocklist {name}: {held}." if held else f"Warning: the blocklist {name} is empty.")
    if selection.left_out:
        note(
            f"Blocklist categories left out: {', '.join(sorted(selection.left_out))}. "
            "Choose with --blocklist-category."
        )
    for warning in selection.warnings:
        note(f"Warning: {warning}")
    return pl.concat(frames, how="diagonal")


def read_entries(*parts: Path) -> pl.DataFrame:
    """Return `host`, `path`, which is null for a whole domain, and `line`; or else `word` and `word_kind`."""
    file = parts[0] if len(parts) == 1 else f"{parts[0]} with its other parts"
    line = pl.col("line").str.replace(_COMMENT, "").str.replace(_HOSTS_FILE_ADDRESS, "")
    lines = (
        pl.DataFrame({"line": read_text(parts).splitlines()}, {"line": pl.String})
        .with_row_index("number", 1)
        .with_columns(line)
        .filter(pl.col("line").str.contains(r"\w"))
    )
    readings = _spaces_read(lines)
    # A comma or semicolon may end a URL or be part of it, so such a line is read both ways.
    doubtful = readings.filter(pl.col("line").str.contains(r"/\S*[,;]"))
    entries = pl.concat([_addresses(readings, r'[^\s",;]+'), _addresses(doubtful, r'[^\s"]+')])

    unread = lines.join(entries, on="number", how="anti").sort("number")
    if (kind := _word_kind(parts[0].name)) and 2 * len(unread) > len(lines):
        if len(unread) < len(lines):
            raise FineduckError(
                f"the blocklist {file} holds words, and addresses too "
                f"({_first(lines.join(entries, on='number', how='semi'))}). Give each kind its own file."
            )
        return _words(parts[0], lines).with_columns(word_kind=pl.lit(kind))
    if len(unread):
        if entries.is_empty():
            raise FineduckError(
                f"the blocklist {file} holds no domain or URL ({_first(unread)}). Put one on each "
                "line. If these are words to ban, end the file's name in words.txt."
            )
        note(
            f"Warning: ignoring {counted(len(unread), 'line')} of {file} with no domain or URL, "
            f"first {_first(unread)}."
        )
    path = pl.col("path").str.replace(r"^([?#])", "/$1").str.strip_chars_end("/*").replace("", None)
    named = lines if len(lines) <= MOST_NAMED_LINES else lines.clear()
    entries = entries.join(named, on="number", how="left")
    return entries.select("host", path, pl.col("line").str.strip_chars()).unique()


def _spaces_read(lines: pl.DataFrame) -> pl.DataFrame:
    """Read the words after a URL as part of it. Unless they end like a path, also read them as a remark."""
    spaced = lines.filter(pl.col("line").str.contains(r"\.[^\s/]+/\S* +\S"))
    readings = []
    for number, line in spaced.iter_rows():
        found = _SPACED.search(line)
        if found and not _OTHER_ADDRESS.search(found[2]):
            readings.append((number, line.replace(found[0], found[0].replace(" ", "%20"), 1)))
            if _ENDS_AS_PATH.search(found[2]):
                continue
        readings.append((number, line))
    others = lines.join(spaced, on="number", how="anti", maintain_order="left")
    return pl.concat([others, pl.DataFrame(readings, lines.schema, orient="row")])


def _first(lines: pl.DataFrame) -> str:
    number, line = lines.sort("number").row(0)
    return f"line {number}: {line!r:.60}"


def _word_kind(name: str) -> str | None:
    """Return how a file's words match a URL, which its name says, as in datatrove."""
    name = name.lower()
    if not re.search(r"word(?:s|s?[ _-]?list)(?![a-z])", name):
        return None
    if re.search(r"sub[ _-]?word", name):
        return "subword"
    return "soft" if re.search(r"(?<![a-z])soft", name) else "word"


def _words(file: Path, lines: pl.DataFrame) -> pl.DataFrame:
    """Only letters and digits count, so `two words` stands for `twowords`."""
    line = pl.col("line").str.strip_chars(" \t,;\"'")
    # A table's row, a pattern or a mistyped address would ban an unintended word once its punctuation is gone.
    doubtful = lines.filter(line.str.contains(r"[^\w\s'’&-]|\t"))
    if len(doubtful):
        raise FineduckError(
            f"the blocklist {file} has more than a word on {_first(doubtful)}. "
            "Put one word on each line, without patterns."
        )
    word = pl.col("line").str.to_lowercase().str.replace_all(r"[^\pL\pM\pN]", "")
    is_header = (pl.col("number") == 1) & word.is_in(["word", "words"])
    return lines.filter(~is_header, word != "").select(word=word).unique()


def _addresses(lines: pl.DataFrame, cell_pattern: str) -> pl.DataFrame:
    """Return each line's first run of addresses. A later one is part of a remark, and is not blocked."""
    cell = pl.col("line").str.to_lowercase().str.extract_all(cell_pattern)
    address = pl.col("line").str.strip_chars("'<>").str.extract_groups(_ENTRY).struct.unnest()
    cells = lines.with_row_index("reading").with_columns(cell).explode("line")
    cells = cells.select("reading", "number", address)
    is_address = pl.col("host").is_not_null()
    runs = cells.with_columns(run=(~is_address).cum_sum()).filter(is_address)
    return runs.filter(pl.col("run") == pl.col("run").min().over("reading")).drop("run", "reading")


def _in_both_spellings(entries: pl.DataFrame) -> pl.DataFrame:
    """Add each international host in Punycode and in Unicode, and each escaped path unescaped."""
    international = entries.filter(
        pl.col("host").str.contains(r"xn--|[^\x00-\x7f]") | pl.col("path").str.contains("%")
    )
    spellings = [each for row in international.iter_rows() for each in _spellings(*row)]
    return pl.concat([entries, pl.DataFrame(spellings, entries.schema, orient="row")])


def _spellings(host: str, path: str | None, line: str | None) -> list[tuple[str | None, ...]]:
    return list(product(host_spellings(host), {path, path and unquote(path).lower()}, [line]))
