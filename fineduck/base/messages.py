"""Progress and notes, on stderr."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

PLAIN_PROGRESS_SECONDS = 30

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_collectors: list[list[str]] = []


def shown(text: object) -> str:
    """Spell out the characters that a terminal would obey, as in `\\x1b`."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], str(text))


def note(message: str) -> None:
    message = shown(message)
    if _collectors:
        _collectors[-1].append(message)
    else:
        print(message, file=sys.stderr, flush=True)


@contextmanager
def collected() -> Iterator[list[str]]:
    """Gather the notes, without progress, for a process whose stderr no one reads."""
    _collectors.append([])
    try:
        yield _collectors[-1]
    finally:
        _collectors.pop()


def some(names: Iterable[str], most: int = 6) -> str:
    """List the first few names and count the rest."""
    listed = list(names)
    rest = f" and {len(listed) - most} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + rest


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def progress(description: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yield a function to call with the amount done. A log gets a line now and then, not a bar."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(description, total=total)
            yield lambda done: bar.update(task, completed=done)
        return

    last = time.monotonic()

    def report(done: float) -> None:
        nonlocal last
        if time.monotonic() - last > PLAIN_PROGRESS_SECONDS and not _collectors:
            last = time.monotonic()
            note(f"{description}: {done / total:.0%}")

    yield report
