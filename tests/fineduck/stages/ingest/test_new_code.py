"""After an upgrade, documents and signals are those of a fresh install, as far as the inputs allow."""

import re
import shutil

import pytest

from fineduck import Corpus
from fineduck.base import code
from fineduck.stages.ingest import storing
from fineduck.store.shards import method
from tests.extract.support import FRENCH, SWAHILI, saved, stored
from tests.support import rows, write_jsonl


def texts(path, values):
    return write_jsonl(path, [{"text": text} for text in values])


def upgrade(monkeypatch, module):
    monkeypatch.setattr(module, "code_version", lambda: "newer")


def covered(monkeypatch, module):
    """Return the source files that the module's `code_version` reads."""
    parts = []
    with monkeypatch.context() as patch:
        patch.setattr(code, "of", lambda *given, libraries: parts.extend(given))
        module.code_version.__wrapped__()
    paths = [code.PACKAGE / part for part in parts]
    assert [path for path in paths if not path.exists()] == []
    found = {file for path in paths for file in (path.rglob("*.py") if path.is_dir() else [path])}
    return {file.relative_to(code.PACKAGE).as_posix(): file for file in found}


def test_signals_rest_on_every_text_function_that_measuring_imports(monkeypatch):
    files = covered(monkeypatch, method)
    text = " ".join(file.read_text("utf-8") for file in files.values())
    imported = {
        name
        for package, names in re.findall(r"from fineduck\.(udfs[\w.]*) import \(?([\w, ]*)", text)
        for inner in ["", *(f".{each.strip()}" for each in names.split(","))]
        if (code.PACKAGE / (name := f"{(package + inner).replace('.', '/')}.py")).exists()
    }
    assert "udfs/runtime/characters.py" in imported and imported <= files.keys()


@pytest.mark.parametrize("module", [method, storing])
def test_neither_rests_on_masking_finishing_or_the_export(monkeypatch, module):
    files = covered(monkeypatch, module)
    assert [name for name in files if re.search("masking|finishing|export|dbt", name)] == []
    assert ("udfs/runtime/characters.py" in files) == (module is method)


def test_a_build_measures_again_from_the_documents(corpus, tmp_path, monkeypatch, capsys):
    corpus.ingest(path := texts(tmp_path / "a.jsonl", FRENCH))
    corpus.build()
    path.unlink()
    upgrade(monkeypatch, method)
    assert len(rows(corpus, "from verdicts")) == len(FRENCH)
    for is_measured in (True, False):
        capsys.readouterr()
        corpus.build()
        assert ("Language ID" in capsys.readouterr().err) == is_measured


def test_signals_stay_current_without_the_ledger(corpus, tmp_path, capsys):
    corpus.ingest(texts(tmp_path / "a.jsonl", FRENCH))
    shutil.rmtree(corpus.folder / "ledger/signals")
    capsys.readouterr()
    corpus.ingest()
    assert "Language ID" not in capsys.readouterr().err


def test_only_inputs_that_are_there_and_unchanged_are_read_again(corpus, tmp_path, monkeypatch):
    names = ["same", "touched", "changed", "gone"]
    paths = {name: texts(tmp_path / f"{name}.jsonl", [name]) for name in names}
    corpus.ingest(*paths.values(), saved(tmp_path / "folder/a.txt", "folder").parent)
    keys = stored(corpus, "doc_key")
    paths["touched"].touch()
    (tmp_path / "folder/a.txt").touch()
    paths["changed"].write_text("{")
    paths["gone"].unlink()
    upgrade(monkeypatch, storing)
    monkeypatch.setattr(
        "fineduck.extract.main_text.plain_text", lambda r: r.payload.decode().upper()
    )
    corpus.build()
    assert stored(corpus) == ["FOLDER", "SAME", "TOUCHED", "changed", "gone"]
    assert stored(corpus, "doc_key") == keys and corpus.check() == []

    # A new copy of an input that is gone takes its place.
    corpus.ingest(texts(tmp_path / "copy.jsonl", ["gone"]))
    assert stored(corpus) == ["FOLDER", "GONE", "SAME", "TOUCHED", "changed"]


def test_no_exported_row_or_card_depends_on_the_code(tmp_path, monkeypatch):
    def exported(name):
        corpus = Corpus(tmp_path / name, workers=1)
        corpus.run(paths)
        found = [*corpus.folder.glob("corpus/data/*/*/*"), corpus.folder / "corpus/README.md"]
        return {path.relative_to(corpus.folder): path.read_bytes() for path in found}

    paths = [texts(tmp_path / f"{at}.jsonl", [text]) for at, text in enumerate(FRENCH + SWAHILI)]
    before = exported("old")
    upgrade(monkeypatch, storing)
    upgrade(monkeypatch, method)
    assert exported("new") == before and len(before) > 1
