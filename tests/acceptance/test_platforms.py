"""The base install needs no compiler."""

import subprocess
import sys
from itertools import product

import pytest

from tests.support import ROOT, need_extra

PLATFORMS = {
    "x86_64-manylinux_2_28": {"nlpo3"},
    "aarch64-manylinux_2_28": set(),
    "aarch64-apple-darwin": {"nlpo3"},
    "x86_64-apple-darwin": {"nlpo3"},
}


def resolved(*options):
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", *options]
    command += ["--quiet", "--no-header", "--no-annotate"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return dict(line.split("==") for line in result.stdout.split())


@pytest.mark.cases(
    ("platform", "python"),
    reduced=[("aarch64-apple-darwin", "3.13")],
    full=list(product(PLATFORMS, ["3.11", "3.12", "3.13"])),
)
def test_every_package_that_pip_would_choose_has_a_wheel(platform, python, tmp_path):
    need_extra("uv", "test")
    target = ["--python-platform", platform, "--python-version", python, "--cache-dir", tmp_path]
    chosen = resolved(*target)
    # An older version with a wheel is not enough: pip takes the newest, and compiles it.
    assert resolved(*target, "--only-binary", ":all:", "--offline") == chosen
    assert {"nlpo3"} & set(chosen) == PLATFORMS[platform]
