"""dbt runs in the user's process, and leaves it as it was."""

import gc
import logging
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from fineduck import Corpus
from tests.support import articles, rows, write_jsonl


def state():
    return dict(os.environ), os.getcwd(), gc.get_threshold(), logging.raiseExceptions


@pytest.mark.unabridged
def test_two_corpora_run_in_threads_beside_one_that_sets_variables(tmp_path, monkeypatch):
    monkeypatch.setenv("DBT_TARGET", "of-another-project")
    before, is_done, names = state(), threading.Event(), []

    def run(language):
        texts = [{"text": text} for text in articles(language)]
        corpus = Corpus(tmp_path / language, workers=1)
        corpus.run(write_jsonl(tmp_path / f"{language}.jsonl", texts))
        return rows(corpus, "select language, count(*) from verdicts where kept group by 1")

    def set_variables():
        while not is_done.wait(0.1):
            names.append(f"OTHER_THREAD_{len(names)}")
            os.environ[names[-1]] = "set"

    with ThreadPoolExecutor() as pool:
        pool.submit(set_variables)
        try:
            found = list(pool.map(run, ["fra_Latn", "swh_Latn"]))
        finally:
            is_done.set()
    assert {os.environ.pop(name, None) for name in names} == {"set"}
    assert found == [[("fra_Latn", 4)], [("swh_Latn", 4)]]
    assert state() == before
