"""What may be published of a path: nothing that reveals the machine that it was on."""

import re
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc

from fineduck.base import storage
from fineduck.extract import listing
from fineduck.extract.io import files

_PUBLIC = re.compile(r"(?i)(?:https?|ftp|s3a?|gc?s|hf|az|abfss?|adl|oss|r2)://(?!.*::\w*:?/)")
# A path that starts at a root, a home, a drive, a network share or `..`. Python and Arrow both read this.
LOCAL = (
    r"(?i)^<?(?:(?:file|local):[/\\]|[/\\]|[a-z]:[/\\]|(?:~[\w.-]*|\.\.|\$\{?\w+\}?|%\w+%)[/\\])"
)
_UPWARDS = re.compile(r"(?:^|/)\.\.(?:/|$)")


def name_of(path: str) -> str:
    return re.split(r"[/\\]", files.printable(path).rstrip("/\\"))[-1]


def is_public(location: str) -> bool:
    return bool(_PUBLIC.match(location))


def published(location: str) -> str:
    """Remove a URL's password and query. Of a path that leaves its folder, keep only the name."""
    if is_public(location):
        return files.printable(location)
    is_private = re.match(LOCAL, location) or _UPWARDS.search(location)
    return name_of(location) if is_private or "\\" in location or "://" in location else location


@lru_cache(4096)
def file_path(path: str, source: str) -> str:
    """Return a document's file, from the input `source` down. A folder's own name is left out."""
    if is_public(path):
        return published(path)
    if path == source:
        return name_of(path)
    if not path.startswith(above := source.rstrip("/") + "/"):
        return published(path)
    below = published(path.removeprefix(above))
    is_container = listing.suffix_of(source) in listing.CONTAINERS
    return f"{name_of(source)}/{below}" if is_container else below


def label(value: str) -> str:
    """If an id or URL is a local path, replace its folder by a digest, so that different ones stay different."""
    # `//host/page` is an address that leaves out its scheme.
    if not re.match(LOCAL, value) or re.match(r"//[\w-]+\.[\w.-]+/", value):
        return value
    return f"{storage.fingerprint(value)}/{name_of(value.strip('<>'))}"


def labels(values: pa.Array) -> pa.Array:
    if not pc.match_substring_regex(values, LOCAL).true_count:
        return values
    return pa.array([value and label(value) for value in values.to_pylist()], values.type)


def without_local(rows: pa.RecordBatch) -> pa.RecordBatch:
    """Return the rows with `file_path` and `dump` as they are published, and without their `source`."""
    pairs = zip(rows["file_path"].to_pylist(), rows["source"].to_pylist(), strict=True)
    shown = pa.array(
        [path and file_path(path, source or "") for path, source in pairs], pa.string()
    )
    for name, column in {"file_path": shown, "dump": labels(rows["dump"])}.items():
        rows = rows.set_column(rows.schema.names.index(name), name, column)
    return rows.drop_columns(["source"])
