import shutil

import pytest

from fineduck import Corpus
from tests.fineduck.stages.check import damaging


@pytest.fixture(scope="session")
def project(once):
    """Inputs, and beside them a workspace with every kind of file. For reading only."""
    return once("integrity", damaging.fill)


@pytest.fixture
def copy(project, tmp_path):
    """A copy of the workspace, whose inputs stay where they are."""
    return Corpus(shutil.copytree(project / "workspace", tmp_path / "workspace"), workers=1)
