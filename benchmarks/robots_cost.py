"""What the robots.txt files of many hosts cost, in CPU time, on a generated corpus.

python -m benchmarks.robots_cost PARQUET FOLDER [DOCUMENTS [HOSTS]]
"""

import os
import shutil
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.generated import generate
from fineduck import Corpus
from fineduck.extract.rights.site_files import ROBOTS_TXT, SiteFile, is_genuine, text_of
from fineduck.sources import stamps
from fineduck.stages.rights import collecting, scanning
from fineduck.store.workspace import Workspace

GROUP_ROWS = 4096


def write_hosts(path: Path, bodies: Sequence[bytes], hosts: int) -> None:
    """Each host gets a real file with a line of its own, so that no two share the work."""
    bodies = [body for body in bodies if is_genuine(SiteFile(ROBOTS_TXT, text_of(body)))]
    schema = pa.schema({"host": pa.string(), "body": pa.binary()})
    with pq.ParquetWriter(path, schema, compression="zstd", use_dictionary=False) as writer:
        for start in range(0, hosts, GROUP_ROWS):
            numbers = range(start, min(start + GROUP_ROWS, hosts))
            names = [f"site{number}.example" for number in numbers]
            own = [b"# %d\n%b" % (number, bodies[number % len(bodies)]) for number in numbers]
            writer.write_table(pa.table([names, own], schema=schema))


def _seconds(step: Callable[[], object]) -> float:
    before = sum(os.times()[:4])
    step()
    return sum(os.times()[:4]) - before


def _built(folder: Path) -> float:
    stamps.forget(Workspace(folder))
    return _seconds(Corpus(folder, workers=1).build)


def measure(scratch: Path, bodies: Sequence[bytes], documents: int, hosts: int) -> dict[str, float]:
    """The workspace `with` is left built, with the site files."""
    plain, ruled, table = scratch / "without", scratch / "with", scratch / "robots.parquet"
    generate(plain, documents)
    Corpus(plain, workers=1).build(settings={"thresholds": {"opted_out": 1}})
    shutil.copytree(plain, ruled)
    write_hosts(table, bodies, hosts)
    workspace = Workspace(ruled, workers=1)
    with workspace.lock():
        workspace.change({"robots": [str(table)]})
        workspace.save_settings()
        scan = partial(scanning.scan, workspace, 1)
        seconds = {
            "reading, once": _seconds(partial(collecting.collect, workspace, 1)),
            "scan, once": _seconds(scan),
            "scan with nothing to do": _seconds(scan),
        }
    without, with_files = zip(*((_built(plain), _built(ruled)) for _ in range(2)), strict=True)
    return seconds | {"build without": min(without), "build with": min(with_files)}


if __name__ == "__main__":
    real = pq.read_table(sys.argv[1])["body"].to_pylist()
    sizes = [*map(int, sys.argv[3:]), *(100_000, 1_000_000)[len(sys.argv) - 3 :]]
    for name, value in measure(Path(sys.argv[2]).absolute(), real, *sizes).items():
        print(f"{name}: {value:.2f} s")
