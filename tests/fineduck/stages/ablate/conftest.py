import shutil

import pytest

from fineduck import Corpus
from tests.fineduck.stages.ablate.support import HELD_OUT, PRESET
from tests.support import write_jsonl


@pytest.fixture(scope="session")
def referenced(built, once):
    """The demo, with one of its French articles as a reference, and only French built again."""

    def fill(folder):
        corpus = Corpus(shutil.copytree(built.folder, folder), workers=1)
        (folder / "micro.toml").write_text(PRESET)
        records = [{"language": "fra_Latn", "text": HELD_OUT}]
        corpus.ingest(references=[write_jsonl(folder / "reference.jsonl", records)])
        corpus.build(["fra_Latn"])

    return Corpus(once("referenced", fill), workers=1)


@pytest.fixture
def corpus(referenced, tmp_path):
    return Corpus(shutil.copytree(referenced.folder, tmp_path / "workspace"), workers=1)
