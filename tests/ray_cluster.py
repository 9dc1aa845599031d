"""A real Ray cluster on loopback, started as the docs say."""

import os
import secrets
import socket
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
import psutil

ENVIRONMENT = {
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "",
    # A dead node is noticed within seconds.
    "RAY_health_check_period_ms": "500",
}


def loopback(node):
    """Ray would replace 127.0.0.1 with the machine's outside address."""
    return f"127.0.0.{node + 2}"


def wait_for(condition, what, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"no {what} after {seconds} s"
        time.sleep(0.05)
    return found


class Node(psutil.Popen):
    def is_busy(self):
        """Ray names a worker process after the task that it runs."""
        for child in self.children(recursive=True):
            with suppress(psutil.Error):
                if "ray::_run_task" in " ".join(child.cmdline()):
                    return True
        return False

    def destroy(self):
        with suppress(psutil.NoSuchProcess):
            for each in [self, *self.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
        self.wait()


class Cluster:
    def __init__(self, folder):
        with socket.create_server((loopback(0), 0)) as free:
            self.port = free.getsockname()[1]
        self.address, self.folder, self.nodes = f"{loopback(0)}:{self.port}", folder, []

    def start(self, *options, **variables):
        log = self.folder / f"node-{len(self.nodes)}.log"
        command = [Path(sys.executable).with_name("ray"), "start", "--block", *options]
        command += [f"--node-ip-address={loopback(len(self.nodes))}"]
        command += ["--disable-usage-stats", "--object-store-memory=100000000"]
        command += ["--dashboard-agent-listen-port=0", "--min-worker-port=0", "--max-worker-port=0"]
        environment = os.environ | ENVIRONMENT | {"PYTHONUNBUFFERED": "1"} | variables
        with log.open("w") as file:
            node = Node(command, env=environment, stdout=file, stderr=file)
        self.nodes.append(node)
        wait_for(lambda: node.poll() is not None or "Ray runtime started" in log.read_text(), "Ray")
        assert node.poll() is None, log.read_text()
        return node

    def add_worker(self):
        return self.start(f"--address={self.address}", "--num-cpus=1", "--memory=4000000000")


@contextmanager
def head_and_two_workers():
    # Ray's socket paths must be short.
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as name:
        cluster = Cluster(Path(name))
        # With this file in its home, the head does not ask the clouds' metadata services.
        (cluster.folder / "ray_bootstrap_config.yaml").write_text("{}")
        try:
            cluster.start(
                *("--head", f"--port={cluster.port}", f"--temp-dir={name}"),
                *("--include-dashboard=false", "--num-cpus=0", "--memory=1000000"),
                HOME=name,
                XDG_CACHE_HOME=str(platformdirs.user_cache_path()),
            )
            cluster.add_worker()
            cluster.add_worker()
            yield cluster
        finally:
            for node in cluster.nodes:
                node.destroy()
