"""Keeps the memory of a process close to what it is using."""

import os

from fineduck.udfs.runtime.hiding import hidden


def economise() -> None:
    """For a process of our own, before it uses Arrow, whose allocator holds on to what is freed."""
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Arrow imports pandas to see whether its first list is a Series, and tries again when it must.
    with hidden("pandas"):
        import pyarrow

        pyarrow.array([])


def give_back() -> None:
    """Return freed memory to the system, where the workers may need it."""
    import pyarrow as pa

    pa.default_memory_pool().release_unused()
    pa.system_memory_pool().release_unused()
