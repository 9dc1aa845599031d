"""Keeps the memory of a process close to what it is using."""

import os


def economise() -> None:
    """Have Arrow use the system's allocator, since its own holds on to freed memory.

    Call this before Arrow is used, and only in a process that fineduck started.
    """
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")


def give_back() -> None:
    """Return freed memory to the system, where the workers may need it."""
    # Imported here, so that `economise` can run before Arrow picks its allocator.
    import pyarrow as pa

    pa.default_memory_pool().release_unused()
    pa.system_memory_pool().release_unused()
