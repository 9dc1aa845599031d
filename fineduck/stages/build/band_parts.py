"""Band joins in parts, for more signatures than one machine should join.

Some jobs scatter the buckets by band and hash range, and others run the model's own SQL on one
part each. Equal hashes of a band land in one part, so the parts' edges together are the model's.
"""

import math
import shutil
import uuid
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from fineduck.dbt import project
from fineduck.store import database
from fineduck.store.executor import Jobs
from fineduck.store.queries import warehouse
from fineduck.store.shards.catalog import Shard
from fineduck.store.shards.listing import Shards

SPLIT_FROM_DOCUMENTS = 20_000_000
PART_ROWS = 50_000_000
# Each scattering job scans the language's narrow table once, so their number is bounded.
MOST_SCATTER_JOBS = 64
PARTS_PER_SCATTER_JOB = 4


def count(shards: Shards, languages: Collection[str]) -> int:
    """Return how many parts these languages' band joins have."""
    documents = sum(shards.sizes(languages).values())
    rows = documents * shards.workspace.settings.dedup.banding().bands
    automatic = math.ceil(rows / PART_ROWS) if documents >= SPLIT_FROM_DOCUMENTS else 1
    return shards.workspace.dedup_parts or automatic


@dataclass(frozen=True)
class Split:
    """`staged` has the folders of the tables that this build has made so far."""

    model: str
    languages: list[str]
    staged: Mapping[str, Path]
    parts: int
    folder: Path

    @property
    def buckets(self) -> str:
        (name,) = project.models()[self.model].parents
        return name

    def edges(self, shards: Shards, jobs: Jobs) -> str:
        """Run the parts, and return a query for the model's rows."""
        self.folder.mkdir()
        most = min(MOST_SCATTER_JOBS, math.ceil(self.parts / PARTS_PER_SCATTER_JOB))
        groups = shards.partitions(self.languages, most)
        scattered = jobs.map(partial(scatter, self), shards, [("core", each) for each in groups])
        parts: dict[str, list[Path]] = {}
        for path in (path for folder in scattered for path in folder.glob("*/*.parquet")):
            parts.setdefault(path.parent.name, []).append(path)
        files = jobs.map(partial(link, self), shards, [("core", each) for each in parts.values()])
        for folder in scattered:
            shutil.rmtree(folder)
        found = database.files_query(files, project.models()[self.model].types)
        return f"select distinct * from ({found})"


def scatter(split: Split, shards: Shards, group: list[Shard]) -> Path:
    """Write these shards' buckets to a folder per part."""
    folder = split.folder / uuid.uuid4().hex
    part = project.macro("band_part", shards.workspace.settings.dedup.banding().bands, split.parts)
    with database.connect(shards.workspace) as connection:
        connection.execute("set preserve_insertion_order = false")
        connection.execute(f"set partitioned_write_max_open_files = {min(split.parts, 500)}")
        shards.only(group).attach(connection, split.languages)
        views = warehouse.table_views(shards.workspace, split.languages, split.staged)
        database.create_views(connection, views)
        connection.execute(
            f"copy (select *, {part} as part from {split.buckets}) to {database.literal(folder)} "
            "(format parquet, partition_by (part))"
        )
    return folder


def link(split: Split, shards: Shards, buckets: list[Path]) -> Path:
    """Write one part's edges."""
    path = split.folder / f"{uuid.uuid4().hex}.parquet"
    with database.connect(shards.workspace) as connection:
        connection.execute("set preserve_insertion_order = false")
        connection.execute(f"create view {split.buckets} as {database.files_query(buckets, {})}")
        query = database.rendered(connection, project.models()[split.model])
        connection.execute(f"copy ({query}) to {database.literal(path)}")
    return path
