"""The one error that users see."""

import difflib
import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from fineduck.base.messages import shown
from fineduck.extract import InputError
from fineduck.udfs import ModelError

REPAIR = "Run `fineduck check --repair`."


class FineduckError(Exception):
    """Something the user can mend; the message names the cause and the remedy."""

    def __str__(self) -> str:
        return shown(super().__str__())


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """Return a sentence that names the likeliest intended choice, or else the choices."""
    names = {name.lower(): name for name in known}
    if close := difflib.get_close_matches(wrong.lower(), names, n=1):
        return f"Did you mean '{names[close[0]]}'?"
    listed = sorted(names.values())
    return f"Choose from {', '.join(listed[:12])}{', ...' if len(listed) > 12 else '.'}"


def is_full_disk(error: object) -> bool:
    """DuckDB and dbt pass on the system's words, but not its number."""
    return any(
        os.strerror(code) in str(error) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    )


@contextmanager
def user_errors() -> Iterator[None]:
    """Give the faults of inputs, models and disks one type."""
    try:
        yield
    except (InputError, ModelError) as error:
        raise FineduckError(str(error)) from error
    except BrokenPipeError:
        raise
    except Exception as error:
        if is_full_disk(error):
            raise FineduckError(
                "the disk is full. Free some space and run the same command again; "
                "finished work is kept."
            ) from error
        if isinstance(error, OSError):
            raise FineduckError(f"{error}. Mend that and run the same command again.") from error
        if type(error).__name__ == "OutOfMemoryException":
            raise FineduckError("DuckDB ran out of memory. Raise --memory-limit.") from error
        raise
