import pytest

from tests.inputs.server import Server


@pytest.fixture
def server():
    with Server() as running:
        yield running
        running.shutdown()
