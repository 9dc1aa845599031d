"""Groups small inputs, to be stored in one pack. The grouping changes no row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fineduck.base.messages import note
from fineduck.extract.io import files
from fineduck.extract.records import Record
from fineduck.extract.sources import OnProgress
from fineduck.stages.ingest.inputs import is_local_file, records_of
from fineduck.store.shards.catalog import Entry

SMALL_BYTES = 1 << 20
# A few files gain little by sharing, and each can then be dropped without touching the others.
FEWEST_PACKED = 8
# When one input of a pack changes, all of it is measured again.
PACK_BYTES = 8 << 20
PACK_INPUTS = 5000


class Seen(NamedTuple):
    """All records of an input that ended within the peek, and its reader's warnings."""

    records: list[Record]
    notes: list[str]


@dataclass(frozen=True)
class Group:
    """One input, or small ones that will share a pack."""

    entries: list[Entry]
    is_packed: bool = False
    seen: dict[str, Seen] = field(default_factory=dict)

    def records(self, entry: Entry, on_progress: OnProgress) -> Iterator[Record]:
        if not (seen := self.seen.get(entry.key)):
            return records_of(entry, on_progress, warn=note)
        for message in seen.notes:
            note(message)
        return iter(seen.records)


def of(entries: Sequence[Entry], seen: Mapping[str, Seen] = {}) -> list[Group]:
    """The entries are of one corpus. `seen` has the records of some, by their keys."""
    sizes = {
        each.location: files.describe(each.location)[0] for each in entries if is_local_file(each)
    }
    small = {name: size for name, size in sizes.items() if size is not None and size <= SMALL_BYTES}
    if len(small) < FEWEST_PACKED:
        small = {}
    groups: list[Group] = []
    pack, room = Group([]), 0
    for entry in entries:
        if (size := small.get(entry.location)) is None:
            groups.append(group := Group([]))
        else:
            if room <= 0 or len(pack.entries) >= PACK_INPUTS:
                pack, room = Group([], is_packed=True), PACK_BYTES
                groups.append(pack)
            group, room = pack, room - size
        group.entries.append(entry)
        if entry.key in seen:
            group.seen[entry.key] = seen[entry.key]
    return groups
