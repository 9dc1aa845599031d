import pytest

from tests.extract.io.server import Server


@pytest.fixture
def server():
    with Server() as running:
        yield running
        running.shutdown()
