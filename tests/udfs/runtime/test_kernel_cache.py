"""Compiled kernels are reused exactly as long as all the code that they were made from is the same."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import grimp
import pytest

from fineduck.udfs.runtime import kernel_cache
from tests.support import ROOT

PROBE = """
from fineduck.udfs.runtime.characters import DIGIT
from fineduck.udfs.runtime.kernels import kernel

@kernel
def digit():
    return DIGIT
"""
REPORT = """
import json, os, numba, polars
def settings():
    return numba.config.CACHE_DIR, numba.config.CACHE_LOCATOR_CLASSES, dict(os.environ)
before = settings()
from fineduck.probe import digit
value = digit()
assert settings() == before
print(json.dumps([value, bool(digit.stats.cache_hits)]))
"""


def install(folder):
    """Make an install that has one small kernel, which reads a constant of another file."""
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "udfs/runtime", folder / "fineduck/udfs/runtime", ignore=ignored)
    (folder / "fineduck/__init__.py").touch()
    (folder / "fineduck/probe.py").write_text(PROBE)
    return folder


def run(folder, **variables):
    """Return the kernel's value, and whether it came from the cache."""
    home = {"HOME": str(folder.parent), "XDG_CACHE_HOME": str(folder.parent / "cache")}
    environment = os.environ | home | {"PYTHONPATH": str(folder), "NUMBA_CACHE_DIR": ""} | variables
    printed = subprocess.check_output([sys.executable, "-c", REPORT], cwd=folder, env=environment)
    return tuple(json.loads(printed))


def test_installs_share_a_kernel_until_a_constant_in_another_file_changes(tmp_path):
    first, second = install(tmp_path / "first"), install(tmp_path / "second")
    assert run(first) == (2, False)
    assert run(second) == (2, True)
    with (first / "fineduck/udfs/runtime/characters.py").open("a") as file:
        file.write("DIGIT = 77\n")
    assert run(first) == (77, False)
    assert list(first.rglob("*.nbi")) == []


def test_the_users_numba_folder_is_used_and_keeps_only_the_latest_versions(tmp_path):
    versions = tmp_path / "numba/fineduck/kernels/fineduck.probe"
    for age in range(1, 7):
        (versions / str(age)).mkdir(parents=True)
        os.utime(versions / str(age), (1000 - age, 1000 - age))
    assert run(install(tmp_path / "code"), NUMBA_CACHE_DIR=str(tmp_path / "numba")) == (2, False)
    (index,) = tmp_path.rglob("*.nbi")
    assert {each.name for each in versions.iterdir()} == {"1", "2", "3", index.parent.name}


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME is Linux's")
def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "cache").touch()
    assert run(install(tmp_path / "code")) == (2, False)
    assert list(tmp_path.rglob("*.nbi")) == []


def test_a_kernels_key_covers_every_module_that_its_own_imports():
    graph = grimp.build_graph("fineduck", cache_dir=None)

    def source(module):
        path = Path(kernel_cache.__file__).parents[3].joinpath(*module.split("."))
        return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")

    compiled = [each for each in graph.modules if "\n@kernel\n" in source(each).read_text("utf-8")]
    assert len(compiled) > 20
    for module in compiled:
        imported = set(map(source, graph.find_upstream_modules(module)))
        assert imported <= kernel_cache.sources_behind(source(module))
    # Adding a metric or an editor, as docs/extending.md describes, compiles nothing again.
    behind = {path.name for each in compiled for path in kernel_cache.sources_behind(source(each))}
    assert not behind & {"definitions.py", "editors.py"}
