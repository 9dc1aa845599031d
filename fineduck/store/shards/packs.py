"""Packs: shards that many small inputs share.

Each input has the shard name and the document keys that it would have alone, and its catalog entry
says which rows of the pack are its own. To drop an input, a new pack is written from the others' rows.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fineduck.store.shards import catalog, shard_files
from fineduck.store.shards.catalog import Entry, Shard
from fineduck.store.workspace import Workspace

# The dbt source that each of a shard's two files belongs to.
PARTS = {"skipped": "skipped_records", "documents": "documents"}
Tables = Mapping[str, pa.Table]


def write(workspace: Workspace, shard: Shard, tables: Tables) -> None:
    """Sound files stay, since another input with the same content may have written them."""
    paths = {part: shard.file(workspace, part) for part in PARTS}
    if not all(catalog.is_sound(workspace, path) for path in paths.values()):
        shard_files.write(workspace, tables["skipped"], paths["skipped"])
        shard_files.write(workspace, tables["documents"], paths["documents"], 1024)


def store(workspace: Workspace, members: Sequence[Entry], tables: Tables) -> list[Entry]:
    """Write a pack of the members' `rows` of these tables, and return them with their new places."""
    if not members:
        return []
    first = {each.shards[0]: each for each in members[::-1]}
    ordered = [first[name] for name in sorted(first)]
    name = catalog.pack_name(ordered)
    write(workspace, Shard(members[0].corpus, name), _rows_of(ordered, tables))
    places, ends = {}, dict.fromkeys(PARTS, 0)
    for each in ordered:
        places[each.shards[0]] = {part: [ends[part], each.rows[part][1]] for part in PARTS}
        ends = {part: ends[part] + each.rows[part][1] for part in PARTS}
    return [replace(each, pack=name, rows=places[each.shards[0]]) for each in members]


def _rows_of(members: Sequence[Entry], tables: Tables) -> Tables:
    def numbers(part: str) -> pa.Array:
        spans = (each.rows[part] for each in members)
        return pa.array([start + at for start, count in spans for at in range(count)], pa.int64())

    return {part: table.take(numbers(part)) for part, table in tables.items()}


def members_of_rows(workspace: Workspace, shard: Shard, count: int) -> np.ndarray | None:
    """Return, for each document of a pack, the number of its input; None if the shard is no pack."""
    if not shard.name.endswith(catalog.PACK):
        return None
    inputs = catalog.entries(workspace).values()
    starts = {each.rows["documents"][0] for each in inputs if each.pack == shard.name}
    return np.searchsorted(sorted(starts), np.arange(count), side="right")


def _packs(workspace: Workspace) -> set[Shard]:
    named = {(each.corpus, each.pack) for each in catalog.entries(workspace).values() if each.pack}
    return {Shard(*each) for each in named}


def are_measured(workspace: Workspace) -> bool:
    return all(pack.measurement(workspace) for pack in _packs(workspace))


def settle(workspace: Workspace) -> None:
    """Rewrite each pack that holds an input which was forgotten, replaced or stored elsewhere.

    It needs no input, and may be killed at any moment. The caller holds the lock.
    """
    catalog.drop_superseded(workspace)
    packs = _packs(workspace)
    if not packs or (not workspace.lost and packs.issubset(catalog.live_shards(workspace))):
        return
    inputs = catalog.entries(workspace)
    stored = {shard for entry in inputs.values() for shard in entry.stored}
    lost = {shard for shard in stored if lost_files(workspace, shard)}
    held = catalog.holders(inputs.values(), lambda entry: not lost.isdisjoint(entry.stored))
    counted, members = catalog.counted(inputs.values()), defaultdict(list)
    for entry in (each for each in held.values() if each.pack):
        members[entry.stored[0]].append(entry)
    for pack in sorted(members.keys() - lost):
        used = [each for each in members[pack] if _own(each) in counted]
        if catalog.pack_name(used) == pack.name or not (tables := _read(workspace, pack)):
            continue
        # An unused copy moves to a shard of its own, which is used if the other is forgotten.
        for each in (each for each in members[pack] if _own(each) not in counted):
            write(workspace, _own(each), _rows_of([each], tables))
            held[_own(each)] = replace(each, pack=None, rows={})
        held |= {_own(each): each for each in store(workspace, used, tables)}
    changes = {
        key: replace(entry, pack=holder.pack, rows=holder.rows)
        for key, entry in inputs.items()
        if len(entry.shards) == 1 and (holder := held[_own(entry)]).pack != entry.pack
    }
    catalog.change(workspace, changes)


def _own(entry: Entry) -> Shard:
    return Shard(entry.corpus, entry.shards[0])


def lost_files(workspace: Workspace, shard: Shard) -> list[Path]:
    """Return those of its documents and skipped records that are damaged and not yet restored."""
    paths = (shard.file(workspace, part) for part in sorted(PARTS))
    return [
        each for each in paths if each in workspace.lost and not catalog.is_sound(workspace, each)
    ]


def _read(workspace: Workspace, pack: Shard) -> Tables | None:
    """Damage must not be copied into a file with a good checksum, so a damaged pack is lost."""
    ledger, paths = workspace.ledger, {part: pack.file(workspace, part) for part in PARTS}
    for path in paths.values():
        name = ledger.name_of(path)
        if problem := ledger.problems(name, is_doubted=lambda _: True, settle=True).get(name):
            workspace.lost[path] = problem
            return None
    return {
        part: shard_files.conformed([pq.ParquetFile(path).read()], PARTS[part])
        for part, path in paths.items()
    }
