"""dbt as users run it in the checkout."""

from fineduck import Corpus, demo
from tests.fineduck.workflows.support import changed, table_rows, written
from tests.support import bare_dbt


def test_bare_dbt_builds_after_an_ingest_and_then_rebuilds_one_language(built, tmp_path, full_size):
    corpus = Corpus(tmp_path / "it's a [new] workspace", workers=2)
    corpus.ingest(demo.crawl(corpus.folder), settings=demo.SETTINGS)
    assert "WARN=0 ERROR=0 SKIP=0" in bare_dbt(corpus, tmp_path, "build")
    assert table_rows(corpus) == table_rows(built)
    if not full_size:
        return

    before = written(corpus)
    bare_dbt(corpus, tmp_path, "run", "--vars", "{language: fra_Latn}")
    assert {language for _, language in changed(before, written(corpus))} - {"_all"} == {"fra_Latn"}
    assert table_rows(corpus) == table_rows(built)


def test_it_refuses_outdated_signals_and_names_the_remedy(built_copy, tmp_path):
    with (built_copy.folder / "fineduck.toml").open("a") as settings:
        settings.write('\n[languages.French]\nrecipe = "fineweb"\n')
    before = written(built_copy)
    assert "Run `fineduck ingest`" in bare_dbt(built_copy, tmp_path, "run", succeeds=False)
    assert written(built_copy) == before

    built_copy.ingest()
    bare_dbt(built_copy, tmp_path, "run")
    measured = (
        "select count(*) = count(sentences) as is_whole from signals where language = 'fra_Latn'"
    )
    assert built_copy.arrow(measured)["is_whole"].to_pylist() == [True]
