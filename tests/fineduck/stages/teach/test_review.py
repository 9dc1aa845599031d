"""What a review asks, and whom its server answers."""

import json
import threading
from http.client import HTTPConnection

import pytest

from fineduck import FineduckError
from fineduck.stages.teach.server import Server
from fineduck.workflows import teach
from fineduck.workflows.pipeline import Pipeline
from tests.fineduck.stages.teach.support import GOOD, fates, label_file
from tests.pages import ADDRESSES, BLOCKED
from tests.support import rows


def reviewed(corpus, reviewer, count):
    review = teach.review(Pipeline(corpus.folder), ["swh"], reviewer)
    ids = {f"t{key:016x}": name for key, name in review.pool.select("text_hash", "id").rows()}
    for _ in range(count):
        key = review.state()["document"]["key"]
        assert review.answer(key, "keep" if ids[key].startswith(GOOD) else "drop")
    return review


def test_half_is_drawn_reviewers_overlap_a_little_and_progress_tells_when_to_stop(corpus):
    assert reviewed(corpus, "amina", 60).state()["progress"]["is_settled"] is False
    progress = reviewed(corpus, "amina", 60).state()["progress"]
    assert progress["is_settled"] and progress["tuned"] > 0.95 and progress["rules"] < 0.65
    assert rows(
        corpus, "select count(distinct text_hash), count_if(is_drawn)::int from labels"
    ) == [(120, 60)]
    # A text that can be drawn is never chosen.
    assert rows(corpus, "select distinct is_drawn = (text_hash % 3 = 0) from labels") == [(True,)]
    (pair,) = reviewed(corpus, "juma", 32).agreement()
    assert (pair.texts, pair.agreement) == (4, 1)


def test_the_offline_page_holds_no_address_verdict_or_page_that_has_been_blocked_since(
    corpus, tmp_path
):
    (tmp_path / "block.txt").write_text("good7.example\n")
    corpus.ingest(settings={"blocklist": [tmp_path / "block.txt"]})
    text = corpus.review_page(tmp_path / "page.html", languages="swh", documents=2000).read_text()
    shown = {
        name: words[:60] in text
        for name, words in rows(corpus, "select id, split_part(text, chr(10), 1) from documents")
    }
    assert shown["good6"] and shown["note6"] and not shown["good7"]
    assert [
        each for each in [BLOCKED, *ADDRESSES, ".example/", "gopher", "<img"] if each in text
    ] == []
    with pytest.raises(FineduckError, match="no name for a web page"):
        corpus.review_page(corpus.folder / "fineduck.toml")


def test_only_the_page_itself_can_read_and_post(corpus):
    with Server(teach.review(Pipeline(corpus.folder), ["arb"], "amina"), 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        own = f"/{server.secret}/state"

        def ask(path, body=None, **headers):
            connection = HTTPConnection(*server.server_address)
            sent = {"Content-Type": "application/json"} | {
                key.replace("_", "-"): each for key, each in headers.items()
            }
            connection.request("POST" if body else "GET", path, body and json.dumps(body), sent)
            with connection.getresponse() as reply:
                assert reply.getheader("Access-Control-Allow-Origin") is None
                return reply.status, reply.read()

        answer = {"key": json.loads(ask(own)[1])["document"]["key"], "label": "keep"}
        assert server.server_address[0] == "127.0.0.1"
        for body in (None, answer):
            refused = [
                *(
                    ask(path, body)
                    for path in ("/", "/state", f"/{server.secret[:-1]}/state", "/%C3%A9/state")
                ),
                ask(own, body, Host=f"other.example:{server.server_port}"),
                ask(own, body, Origin="https://other.example"),
                ask(own, body, Origin="null"),
            ]
            assert {status for status, _ in refused} == {403}
        assert ask(own, answer, Content_Type="text/plain")[0] == 400
        assert ask(own, answer | {"label": "best"})[0] == 400
        assert ask(f"/{server.secret}/../fineduck.toml")[0] == 404
        assert not (corpus.folder / "labels").exists()
        # A request that comes twice labels no second document.
        assert [json.loads(ask(own, answer)[1])["is_stale"] for _ in range(2)] == [False, True]
        server.shutdown()
    assert rows(corpus, "select reviewer, label from labels") == [("amina", "keep")]


def test_the_pool_holds_no_withheld_page_and_a_label_does_not_change_what_the_recipe_says(
    corpus, tmp_path
):
    query = "select id, removed_by from int_review_pool join stg_documents using (doc_key)"
    corpus.build(settings={"thresholds": {"language_score": 1.0}, "lid": "builtin"})
    before = dict(rows(corpus, query))
    unsure = next(name for name, step in before.items() if step == "language_score")
    corpus.import_labels(label_file(tmp_path / "labels.csv", {unsure: "yes"}))
    corpus.build()
    assert fates(corpus)[unsure][0] != "language_score"
    assert dict(rows(corpus, query))[unsure] == "language_score"
    assert "blocked" not in before
