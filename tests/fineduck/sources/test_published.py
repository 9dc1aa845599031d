import io
import subprocess
import tarfile

import polars as pl
import pytest

from fineduck.base.errors import FineduckError, user_errors
from fineduck.sources import published
from tests.support import rows

CONFIG = b"line_punct_thr: -1\nmin_avg_word_length: 0\nnew_line_ratio: 0.2\nstopwords: [no, na]\n"
PEER_SCRIPT = """
import sys, yaml, pyarrow.parquet as pq
from datatrove.data import Document
from datatrove.pipeline.filters import FineWebQualityFilter, GopherQualityFilter, GopherRepetitionFilter

for row in pq.read_table(sys.argv[2]).to_pylist():
    config = yaml.safe_load(open(f"{sys.argv[1]}/configs/{row['language']}.yml", "rb"))
    take = lambda *keys: {key: config.pop(key) for key in keys} | {"language": row["language"]}
    del config["language_score"]
    filters = [
        GopherRepetitionFilter(dup_para_frac=0, dup_para_char_frac=0, dup_line_char_frac=0,
                               **take("dup_line_frac", "top_n_grams", "dup_n_grams")),
        FineWebQualityFilter(short_line_thr=999, char_duplicates_ratio=0.1,
                             **take("line_punct_thr", "new_line_ratio")),
        GopherQualityFilter(stop_words=config.pop("stopwords"), **take(*config)),
    ]
    if all(step.filter(Document(row["text"], row["id"])) is True for step in filters):
        print(row["id"])
"""


@pytest.fixture
def repository(server, monkeypatch, tmp_path):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        member = tarfile.TarInfo(f"fineweb-2-{published.COMMIT}/configs/swh_Latn.yml")
        member.size = len(CONFIG)
        archive.addfile(member, io.BytesIO(CONFIG))
    server.files["all.tar.gz"] = buffer.getvalue()
    monkeypatch.setenv(published.ADDRESS_VARIABLE, f"{server.url}/all.tar.gz")
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / name)
    return server


def test_the_repository_is_fetched_once(repository):
    root = published.folder("fetch")
    values = {"line_punct_ratio": None, "gopher_below_avg_threshold": None, "list_ratio": 0.2}
    assert list(published.configs(root, ["swh_Latn", "bar_Latn"])) == [
        ("swh_Latn", values, ["no", "na"])
    ]
    repository.files.clear()
    assert published.folder("fetch") == root


@pytest.mark.parametrize("damage", [lambda whole: whole[:60], lambda _: b"<html>Sign in</html>"])
def test_a_bad_download_is_not_kept(repository, damage):
    whole = repository.files["all.tar.gz"]
    repository.files["all.tar.gz"] = damage(whole)
    with pytest.raises(FineduckError), user_errors():
        published.folder("fetch")
    repository.files["all.tar.gz"] = whole
    assert (published.folder("fetch") / "configs" / "swh_Latn.yml").exists()


def test_datatrove_gives_our_verdicts_under_our_configs(built_copy, peer, tmp_path):
    built_copy.export(settings={"export": {"configs": True}})
    query = """select doc_key::varchar as id, documents.text, documents.language, failed_rules = [] as passes
        from documents join verdicts using (doc_key)
        where documents.language in ('swh_Latn', 'tel_Telu', 'rus_Cyrl')"""
    ours = built_copy.polars(query)
    ours.write_parquet(tmp_path / "documents.parquet")
    root = built_copy.folder / "corpus"
    command = [peer, "-c", PEER_SCRIPT, root, tmp_path / "documents.parquet"]
    passing = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert 0 < ours["passes"].mean() < 1
    assert set(passing) == set(ours.filter(pl.col("passes"))["id"])

    ((_, values, _),) = published.configs(root, ["tel_Telu"])
    query = "select rule, threshold from thresholds where language = 'tel_Telu'"
    assert len(values) == 16
    assert values.items() <= dict(rows(built_copy, query)).items()
