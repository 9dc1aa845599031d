"""`--ray`: the local run's functions as Ray tasks over a shared workspace."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from fineduck.base.errors import FineduckError
from fineduck.store.executor import Executor
from fineduck.store.workspace import Workspace


@contextmanager
def executor_at(address: str, workspace: Workspace) -> Iterator[Executor]:
    """The caller holds the workspace's lock."""
    if not find_spec("ray"):
        raise FineduckError("--ray needs Ray. In fineduck's folder, run pip install '.[ray]'.")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if address.lower() == "local":
        # Whoever reaches Ray's ports can run code through them. This keeps them on loopback.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    from fineduck.cluster.connection import connected
    from fineduck.cluster.executor import RayExecutor
    from fineduck.cluster.tasks import Cluster

    with connected(address, workspace.workers):
        yield RayExecutor(Cluster(workspace))
