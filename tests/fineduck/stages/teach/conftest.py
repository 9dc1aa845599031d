import shutil

import pytest

from fineduck import Corpus
from tests.fineduck.stages.teach.support import fill


@pytest.fixture(scope="session")
def crawled(once):
    """For reading only."""
    return Corpus(once("teaching", fill), workers=1)


@pytest.fixture
def corpus(crawled, tmp_path):
    return Corpus(shutil.copytree(crawled.folder, tmp_path / "workspace"), workers=1)
