"""Wall time, CPU time and peak memory of a command with all its processes, stage by stage."""

import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

SAMPLE_SECONDS = 0.25


@dataclass
class Cost:
    wall: float = 0
    cpu: float = 0
    memory: int = 0

    def cells(self) -> list[str]:
        return [f"{self.wall:.1f}", f"{self.cpu:.1f}", f"{self.memory / 1e6:,.0f}"]


@dataclass
class Run:
    stages: dict[str, Cost] = field(default_factory=dict)

    @property
    def total(self) -> Cost:
        costs = self.stages.values()
        return Cost(
            sum(each.wall for each in costs),
            sum(each.cpu for each in costs),
            max(each.memory for each in costs),
        )


def median(runs: Iterable[Run]) -> Run:
    ordered = sorted(runs, key=lambda run: run.total.wall)
    return ordered[len(ordered) // 2]


def spread(ratios: Sequence[float]) -> str:
    """Return the median, and the range if there are several."""
    extent = f" ({min(ratios):.1f} to {max(ratios):.1f})" * (len(ratios) > 1)
    return f"{statistics.median(ratios):.1f}×{extent}"


def _memory(process: psutil.Process) -> int:
    """A page that processes share is split among them, where the system can tell."""
    with suppress(psutil.Error):
        used = process.memory_full_info()
        return int(getattr(used, "pss", used.rss))
    return 0


def _clocks() -> tuple[float, float]:
    """CPU time is the whole machine's, so no child escapes it: run nothing else meanwhile."""
    times = psutil.cpu_times()
    return time.perf_counter(), times.user + times.system


def timed(command: Sequence[object], stage_at: Mapping[str, str] | None = None) -> Run:
    """`stage_at` maps the first word of a line on stderr to the stage that the line opens."""
    run = Run({"start": Cost()})
    current, since = run.stages["start"], _clocks()
    process = psutil.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )

    def watch_memory() -> None:
        while process.returncode is None:
            with suppress(psutil.Error):
                used = sum(map(_memory, [process, *process.children(recursive=True)]))
                current.memory = max(current.memory, used)
            time.sleep(SAMPLE_SECONDS)

    def close_stage() -> None:
        nonlocal since
        now = _clocks()
        current.wall, current.cpu, since = (
            current.wall + now[0] - since[0],
            current.cpu + now[1] - since[1],
            now,
        )

    threading.Thread(target=watch_memory, daemon=True).start()
    log = []
    for line in process.stderr:
        log.append(line)
        if stage := (stage_at or {}).get(line.partition(" ")[0].strip()):
            close_stage()
            current = run.stages.setdefault(stage, Cost())
    if process.wait():
        sys.exit(f"{command} failed:\n{''.join(log[-20:])}")
    close_stage()
    return run


def fineduck(*arguments: object) -> Run:
    stages = {
        "Reading": "extract",
        "Language": "identify and measure",
        "Repairing": "repair",
        "Building": "build",
        "Exporting": "export and report",
    }
    return timed([sys.executable, "-m", "fineduck", *arguments], stages)


def print_disk(workspace: Path, count: int, unit: str, *folders: str) -> None:
    for name in folders:
        size = sum(path.stat().st_size for path in (workspace / name).rglob("*.parquet"))
        print(f"{name}/ holds {size / count:,.0f} bytes a {unit}.")


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [header, ["---"] * len(header), *rows]
    print(
        f"\n### {title}\n",
        *(f"| {' | '.join(map(str, line))} |" for line in lines),
        sep="\n",
        flush=True,
    )
