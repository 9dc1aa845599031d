"""Finds the old shards that Hugging Face's `datasets` leaves when it saves to a folder again."""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress

STATE_BYTES = 1 << 23
_SHARD = re.compile(r"(.*)-\d{5}-of-(\d{5})(?:-[0-9a-f]{16})?\.(arrow|parquet)")

# Returns the start of a named file in the same folder or container.
ReadSmall = Callable[[str], bytes]


def stale(names: Collection[str], read: ReadSmall | None) -> tuple[set[str], list[str]]:
    """Return the shards that `state.json` leaves out; or, without it, two of different saves."""
    saves: defaultdict[tuple[str, str], dict[str, list[str]]] = defaultdict(dict)
    for shard in filter(None, map(_SHARD.fullmatch, names)):
        saves[shard[1], shard[3]].setdefault(shard[2], []).append(shard[0])
    left_out: set[str] = set()
    mixed: list[str] = []
    for (stem, _), by_total in saves.items():
        if len(by_total) == 1:
            continue
        shards = {name for each in by_total.values() for name in each}
        state = posixpath.join(posixpath.dirname(stem), "state.json")
        if read and state in names and (current := _listed(state, read) & shards):
            left_out |= shards - current
        else:
            mixed = [each[0] for each in by_total.values()][:2]
    return left_out, mixed


def _listed(state: str, read: ReadSmall) -> set[str]:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        listed = json.loads(read(state))["_data_files"]
        return {posixpath.join(posixpath.dirname(state), each["filename"]) for each in listed}
    return set()
