"""Joins a Ray cluster, or starts one on this machine."""

import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch
from urllib.parse import urlsplit

import ray
from ray._private.node import Node
from ray.exceptions import AuthenticationError

from fineduck.base.errors import FineduckError

CONNECT_SECONDS = 5
_REMEDY = "Give the head's HOST:PORT as `ray start` printed it, `auto` or `local`."


@contextmanager
def connected(address: str, cores: int | None) -> Iterator[None]:
    """A program that has called `ray.init` itself keeps its connection."""
    if ray.is_initialized():
        yield
        return
    if address.lower() not in {"auto", "local"}:
        _require_listener(address)
    cores = cores if address.lower() == "local" else None
    try:
        # Ray's API server asks the clouds' metadata services where it runs, even with usage
        # reporting off, and no option stops it from starting.
        with patch.object(Node, "start_api_server"):
            ray.init(
                address.lower(),
                num_cpus=cores,
                include_dashboard=False,
                log_to_driver=False,
                logging_level=logging.ERROR,
            )
    except AuthenticationError:
        raise FineduckError(
            f"the Ray cluster at {address} wants its token. Copy ~/.ray/auth_token from its head, "
            "or set RAY_AUTH_TOKEN."
        ) from None
    except (ConnectionError, RuntimeError, ValueError) as error:
        raise FineduckError(f"Ray cannot be joined at {address}: {error} {_REMEDY}") from None
    try:
        yield
    finally:
        ray.shutdown()


def _require_listener(address: str) -> None:
    """Fail at once on a wrong address, where Ray would try for minutes."""
    try:
        parts = urlsplit(f"//{address}")
        if not (parts.hostname and parts.port) or parts.path:
            raise ValueError(address)
        socket.create_connection((parts.hostname, parts.port), CONNECT_SECONDS).close()
    except ValueError:
        raise FineduckError(f"--ray {address} is no address. {_REMEDY}") from None
    except OSError as error:
        raise FineduckError(f"no Ray answers at {address} ({error}). {_REMEDY}") from None
