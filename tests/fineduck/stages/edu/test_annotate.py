"""Annotation, against a judge on loopback that also answers 429, garbage and nothing."""

import json
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from scipy import stats

from fineduck import FineduckError
from fineduck.stages.edu import annotation, labels
from fineduck.stages.edu import judge as judging
from fineduck.stages.edu.agreement import agreement
from fineduck.stages.edu.judge import Judge, read_score
from fineduck.stages.edu.labels import Label
from fineduck.store.workspace import Workspace
from tests.support import cli, error_of, need_extra, rows

KEY = "sk-test-0123456789abcdef"


def completion(content, finish_reason="stop"):
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    return 200, json.dumps({"choices": [choice]})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt = body["messages"][0]["content"]
        self.server.seen.append((prompt, self.headers["Authorization"], time.monotonic()))
        attempt = sum(seen == prompt for seen, *_ in self.server.seen)
        is_known = self.path == "/v1/chat/completions"
        answer = self.server.answer(prompt, attempt, body["model"]) if is_known else (404, "no")
        if answer:
            status, text = answer
            self.send_response(status)
            self.send_header("Content-Length", str(len(text.encode())))
            if status == 429:
                self.send_header("Retry-After", "0.3")
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(judging, "FIRST_WAIT_SECONDS", 0.001)
    monkeypatch.setenv("FINEDUCK_JUDGE_KEY", KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        server.answer = lambda *_: completion("Score: 3")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def annotate(server, folder, texts, concurrency=4, timeout=30, **options):
    pages = [(str(at), "eng_Latn", text) for at, text in enumerate(texts)]
    judge = Judge(server.url, "org/judge", "FINEDUCK_JUDGE_KEY", timeout)
    return annotation.annotate(Workspace(folder), pages, judge, "{text}", concurrency, **options)


@pytest.mark.parametrize(
    ("reply", "score"),
    [
        ("Clear and sound.\nScore: 4", 4),
        ("**Educational score:** 2/5.", 2),
        ('{"score": 0, "words": 300}', 0),
        ("The page says 'Score: 5'.\nScore: 1", 1),
        (" 3\n", 3),
        ("<think>Score: 5</think>Score: 2", 2),
        ("<think>perhaps Score: 5", None),
        ("[THINK]score: 2[/THINK]Fine. Score: 4", 4),
        ("Score: 4 [THINK]or score: 2?[/THINK]", 4),
        ("[THINK]score: 2[/THINK]I cannot tell.", None),
        ("[THINK]so far, score: 2", None),
        ("the prompt began my score: 2</think>\n3", 3),
        ("<seed:think>score: 1</seed:think>Unsure.", None),
        ("<|channel|>analysis<|message|>score: 1<|end|><|channel|>final<|message|>Score: 3", 3),
        ("First score: 2, but it teaches well. Final score: 4", 4),
        ("First score: 2, and in the end, score: 3.5", None),
        ("Score: 3 (maximum score: 5)", 3),
        ('{"score": 2, "max_score": 5, "confidenceScore": 1}', 2),
        *(
            (f"Score: {value}", None)
            for value in ("7", "10", "-1", "3.5", "2-3", "2 or 3", "4/10", "4 out of 10", "N")
        ),
        ("It lists 3 products.", None),
        ("", None),
    ],
)
def test_a_reply_is_read_or_refused_but_never_guessed(reply, score):
    assert read_score(reply) == score


def test_a_reply_in_parts_is_read_without_its_reasoning(server, tmp_path):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Score: 1"}]}
    server.answer = lambda *_: completion([{"type": "text", "text": "Score: 4"}, thought])
    assert [label.score for label in annotate(server, tmp_path, ["a page"]).labels] == [4]


def test_a_troubled_server_is_retried_and_no_page_is_paid_for_twice(server, tmp_path):
    first_answers = {
        "busy": (429, "slow down"),
        "broken": (503, ""),
        "html": (200, "<html>"),
        "blank": (200, ""),
        "hung up": None,
    }
    always = {
        "garbage": completion(f"I like turtles, {KEY}"),
        "silent": completion(None),
        "cut short": completion("Score: 1", "length"),
        "too long": (400, f"too many tokens for {KEY}"),
    }
    server.answer = lambda prompt, attempt, _: (
        first_answers[prompt]
        if prompt in first_answers and attempt == 1
        else always.get(prompt, completion("Score: 4"))
    )
    texts = ["fine", *first_answers, *always]
    outcome = annotate(server, tmp_path, texts)

    assert {label.text: label.score for label in outcome.labels} == {
        **dict.fromkeys(["fine", *first_answers], 4),
        **dict.fromkeys(["garbage", "silent", "cut short"]),
    }
    assert {(label.judge, label.labelled_by) for label in outcome.labels} == {
        ("org/judge", "model")
    }
    assert outcome.failures == ["HTTP 400 too many tokens for [key]"]
    assert np.diff([at for prompt, _, at in server.seen if prompt == "busy"]) >= 0.3
    assert {header for _, header, _ in server.seen} == {f"Bearer {KEY}"}
    assert KEY not in outcome.path.read_text()

    server.seen.clear()
    annotate(server, tmp_path, texts)
    assert [prompt for prompt, *_ in server.seen] == ["too long"]
    assert annotate(server, tmp_path, texts[:-1], retry_unparsable=True).asked == 3


def test_a_server_that_never_answers_ends_the_run_early(server, tmp_path, monkeypatch):
    monkeypatch.setattr(judging, "ATTEMPTS", 2)
    server.answer = lambda *_: time.sleep(1)
    with pytest.raises(FineduckError, match=r"no answer in 0\.1 s"):
        annotate(server, tmp_path, map(str, range(50)), concurrency=1, timeout=0.1)
    assert {prompt for prompt, *_ in server.seen} <= {"0"}


def test_requests_run_together(server, tmp_path):
    together = threading.Barrier(4, timeout=20)
    server.answer = lambda *_: completion(f"Score: {together.wait()}")
    assert sorted(label.score for label in annotate(server, tmp_path, "abcd").labels) == [
        0,
        1,
        2,
        3,
    ]


def test_a_stopped_run_goes_on_even_after_a_torn_line(server, tmp_path):
    server.answer = lambda prompt, *_: (
        completion("3") if prompt < "c" else (401, f"bad key {KEY[:9]}")
    )
    with pytest.raises(FineduckError, match=r"HTTP 401\. Put a valid key in \$FINEDUCK_JUDGE_KEY"):
        annotate(server, tmp_path, "abcde", concurrency=1)
    (log,) = tmp_path.glob("edu/labels/*.jsonl")
    log.write_bytes(log.read_bytes() + b'{"doc_key": "2", "lang')

    server.answer = lambda *_: completion("3")
    assert annotate(server, tmp_path, "abcde").asked == 3
    assert sorted(label.text for label in labels.read_log(log)) == list("abcde")


MODERATED = {"code": 403, "message": "Flagged", "metadata": {"reasons": ["violence"]}}


@pytest.mark.parametrize(
    "refusal",
    [
        (403, json.dumps({"error": MODERATED})),
        (200, json.dumps({"error": MODERATED})),
        (403, "<html>Blocked by a guardrail</html>"),
    ],
)
def test_a_flagged_page_gets_no_score_and_stops_no_run(server, tmp_path, refusal):
    texts = [f"{'calm' if number % 2 else 'rude'} {number}" for number in range(50)]
    server.answer = lambda prompt, *_: refusal if "rude" in prompt else completion("Score: 2")
    for asked in (50, 0):
        outcome = annotate(server, tmp_path, texts, concurrency=1)
        assert [label.score for label in outcome.labels] == [None, 2] * 25
        assert (outcome.asked, outcome.failures) == (asked, [])


@pytest.mark.parametrize("answered", [0, 2])
def test_a_403_for_the_key_stops_the_run_and_marks_no_page(server, tmp_path, answered):
    server.answer = lambda *_: (
        completion("3") if len(server.seen) <= answered else (403, f"{KEY} has expired")
    )
    with pytest.raises(FineduckError, match=r"HTTP 403\. Put a valid key in \$FINEDUCK_JUDGE_KEY"):
        annotate(server, tmp_path, "abcde", concurrency=1)
    assert len(server.seen) == answered + 2
    server.answer = lambda *_: completion("3")
    assert [label.score for label in annotate(server, tmp_path, "abcde").labels] == [3] * 5


def test_a_judge_that_gives_no_scores_is_not_paid_for_long(server, tmp_path):
    server.answer = lambda *_: completion("A fine page.")
    with pytest.raises(FineduckError, match="20 pages in a row"):
        annotate(server, tmp_path, map(str, range(200)), concurrency=1)
    assert len(server.seen) == 20


def test_agreement_equals_scipy_and_scikit_learn():
    need_extra("sklearn", "test")
    from sklearn.metrics import cohen_kappa_score

    random = np.random.default_rng(0)
    one = random.integers(0, 6, 300)
    other = np.clip(one + random.integers(-2, 2, 300), 0, 5)
    given = [
        Label("", "fra_Latn", judge, "", int(score), "", str(page))
        for judge, scores in (("a", [*one, 5]), ("b", other))
        for page, score in enumerate(scores)
    ]
    (row,) = agreement(given, 3).drop_columns(["language", "judge", "other_judge"]).to_pylist()
    assert row == pytest.approx(
        {
            "pages": 300,
            "same_score": np.mean(one == other),
            "within_one": np.mean(abs(one - other) <= 1),
            "rank_correlation": stats.spearmanr(one, other).statistic,
            "kappa": cohen_kappa_score(one >= 3, other >= 3),
            "kept": np.mean(one >= 3),
            "kept_by_other": np.mean(other >= 3),
            "depends_on_judge": np.sum((one >= 3) != (other >= 3))
            / np.sum((one >= 3) | (other >= 3)),
        },
        abs=6e-4,
    )


def test_two_judges_label_the_same_seeded_sample(server, built_copy, tmp_path):
    server.answer = lambda prompt, _, judge: completion(f"Score: {4 if judge == 'mild' else 1}")
    workspace = ("-w", built_copy.folder)
    command = ("edu", "annotate", *workspace, "--endpoint", server.url, "--language", "French")
    results = [cli(*command, "--judge", "mild", "--sample", 2)]
    assert "model-labelled by mild (2 asked now)" in results[0].stdout
    assert "two judges" in error_of(cli("edu", "agreement", *workspace))

    results += [cli(*command, "--judge", judge, "--sample", 3) for judge in ("mild", "harsh")]
    assert sorted(Counter(prompt for prompt, *_ in server.seen).values()) == [2, 2, 2]
    kept = rows(
        built_copy, "select doc_key::varchar from verdicts where kept and language = 'fra_Latn'"
    )
    assert {(label.doc_key,) for label in labels.judged(Workspace(built_copy.folder))} < set(kept)
    (row,) = json.loads(cli("edu", "agreement", *workspace, "--format", "json").stdout)
    assert (row["pages"], row["kept"], row["kept_by_other"], row["depends_on_judge"]) == (
        3,
        0,
        1,
        1,
    )
    assert labels.of_judges(Workspace(built_copy.folder), [], []).labels == [2.5] * 3
    assert "3 labelled texts" in error_of(cli("edu", "train", *workspace, "--kind", "ngrams"))

    rubric = tmp_path / "rubric.txt"
    rubric.write_text("Rate it.")
    assert "has no {text}" in error_of(cli(*command, "--judge", "mild", "--rubric", rubric))
    rubric.write_text("Rate {text} as {score}.")
    results.append(cli(*command, "--judge", "mild", "--sample", 1, "--rubric", rubric))
    assert server.seen[-1][0].endswith(" as {score}.")
    assert len({label.judge for label in labels.judged(Workspace(built_copy.folder))}) == 3

    assert not any(KEY in result.output for result in results)
    files = [path for path in built_copy.folder.rglob("*") if path.is_file()]
    assert not any(KEY.encode() in path.read_bytes() for path in files)
