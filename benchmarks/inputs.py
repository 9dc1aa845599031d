"""What many inputs cost: as small files in one command, and as crawls that are added one by one."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

import polars as pl

from benchmarks import data, timing
from benchmarks.timing import print_table

WRITERS: dict[str, Callable[[pl.DataFrame, Path], None]] = {
    "jsonl": pl.DataFrame.write_ndjson,
    "parquet": pl.DataFrame.write_parquet,
    "csv": pl.DataFrame.write_csv,
}


def documents(count: int) -> pl.DataFrame:
    found = data.web_documents(data.FIFTEEN).select("id", "text", "url").head(count)
    if len(found) < count:
        raise SystemExit(f"The data has only {len(found):,} documents, and {count:,} are needed.")
    return found


def write_files(rows: pl.DataFrame, folder: Path, suffix: str, rows_each: int) -> list[Path]:
    folder.mkdir(parents=True)
    parts = list(rows.iter_slices(rows_each))
    paths = [folder / f"{number:05}.{suffix}" for number in range(len(parts))]
    for part, path in zip(parts, paths, strict=True):
        WRITERS[suffix](part, path)
    return paths


def small_files(
    scratch: Path,
    files: int = 3000,
    rows_each: int = 2,
    suffixes: Sequence[str] = tuple(WRITERS),
    runs: int = 3,
) -> None:
    """A whole run on a folder of small files, beside one on a single file of the same rows."""
    rows, table, workspace = documents(files * rows_each), [], scratch / "small-files"
    for suffix in suffixes:
        one, many = scratch / f"one-{suffix}", scratch / f"many-{suffix}"
        write_files(rows, one, suffix, len(rows))
        write_files(rows, many, suffix, rows_each)
        found: dict[Path, list[timing.Run]] = {one: [], many: []}
        for folder in [one, many] * runs:
            found[folder].append(timing.fineduck("run", folder, "-w", workspace))
            shutil.rmtree(workspace)
        whole, parted = (timing.median(each).total for each in found.values())
        table.append((suffix, *whole.cells(), *parted.cells(), f"{parted.wall / whole.wall:.2f}"))
    costs = ["wall, s", "CPU, s", "peak MB"]
    header = [f"{side}: {cost}" for side in ("one file", f"{files:,} files") for cost in costs]
    print_table(f"{len(rows):,} documents", ["format", *header, "times as long"], table)


def added_crawls(scratch: Path, crawls: int = 50, documents_each: int = 300) -> None:
    """Each crawl's ingest into one workspace. Building its languages again is left out."""
    rows = documents(crawls * documents_each)
    paths = write_files(rows, scratch / "crawls", "parquet", documents_each)
    costs = [
        timing.fineduck("ingest", path, "--dump", path.stem, "-w", scratch / "added").total
        for path in paths
    ]
    step = max(1, crawls // 5)
    table = [
        (
            f"{start + 1} to {start + len(some)}",
            f"{median(each.wall for each in some):.2f}",
            f"{median(each.cpu for each in some):.2f}",
        )
        for start in range(0, crawls, step)
        if (some := costs[start : start + step])
    ]
    header = ["crawls", "median wall, s", "median CPU, s"]
    print_table(f"Adding crawls of {documents_each:,} documents", header, table)
