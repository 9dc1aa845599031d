import numpy as np
import pytest
from scipy import sparse

from fineduck import FineduckError
from fineduck.base.errors import user_errors
from fineduck.scorers.edu import models as scorers
from fineduck.scorers.edu.models import Head
from fineduck.stages.edu import labels, regression, training
from fineduck.stages.edu.labels import Labelled
from fineduck.udfs.features import ngrams
from tests.fineduck.stages.edu.support import graded
from tests.support import cli, error_of, need_extra, write_jsonl


def test_ngrams_are_counted_like_substrings():
    texts = ["abababa", "", "ภาษาไทย 😀😀"]
    for text, row in zip(texts, ngrams.counts(texts).toarray(), strict=True):
        grams = [text[at : at + n] for n in range(1, 6) for at in range(len(text) - n + 1)]
        expected = sorted(1 + np.log(grams.count(gram)) for gram in set(grams))
        assert sorted(row[row > 0]) == pytest.approx(expected)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_ridge_equals_scikit_learn(form):
    need_extra("sklearn", "test")
    from sklearn.linear_model import Ridge

    draw = np.random.default_rng(0)
    features = draw.random((80, 12), np.float32)
    targets = features @ draw.normal(size=12) + 3
    weights, bias = regression.ridge(form(features), targets, 0.5)
    expected = Ridge(0.5).fit(features, targets).predict(features)
    assert features @ weights + bias == pytest.approx(expected, abs=0.01)


def test_the_figures_equal_scikit_learn():
    need_extra("sklearn", "test")
    from sklearn import metrics

    draw = np.random.default_rng(0)
    truth = draw.integers(0, 6, 200)
    scores = truth + draw.normal(size=200)
    found = training.evaluate(truth, scores, -truth, 3, 0)
    assert found.f1 == pytest.approx(metrics.f1_score(truth >= 3, scores > 2.5))
    assert found.balanced_accuracy == pytest.approx(
        metrics.balanced_accuracy_score(truth >= 3, scores > 2.5)
    )
    assert found.confusion == metrics.confusion_matrix(truth, scores.clip(0, 5).round()).tolist()
    assert found.length_correlation == pytest.approx(-1)


def test_a_model_learns_and_does_not_depend_on_the_order_of_its_labels(tmp_path):
    head, found = training.train(Labelled.of(graded(), "test"), None)
    assert found.rank_correlation > 0.9
    assert (
        training.train(Labelled.of(graded()[::-1], "test"), None)[0].to_bytes() == head.to_bytes()
    )
    head.write(tmp_path / "model")
    good, bad, _ = Head.read(tmp_path / "model").scorer(1)(
        ["because theorem molecule", "casino click", ""]
    )
    assert good > 3 > 2 > bad


@pytest.mark.parametrize(
    ("values", "top", "expected"),
    [
        ([True, False], 5, [5, 0]),
        ([[0, 4], [1, None], [], None], 4, [2.5, 1.25]),
        (["3", "2.5"], 5, [3, 2.5]),
    ],
)
def test_labels_are_scaled(tmp_path, values, top, expected):
    path = write_jsonl(
        tmp_path / "l.jsonl", [{"text": f"t{at}", "score": each} for at, each in enumerate(values)]
    )
    assert labels.of_file(str(path), "text", "score", top).labels == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,grade\na,1\n", "no column 'score'.*--label-column"),
        ("text,score\na,1\nb,7\n", "row 2.*--top-label"),
        ("text,score\na,good\n", "row 1"),
        ("text,score\na,nan\n", "row 1"),
    ],
)
def test_unusable_labels_are_refused(tmp_path, content, message):
    (tmp_path / "l.csv").write_text(content)
    with pytest.raises(FineduckError, match=message), user_errors():
        labels.of_file(str(tmp_path / "l.csv"), "text", "score")


def test_without_pytorch_ngrams_train_and_an_encoder_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(scorers, "find_spec", lambda _: None)
    path = write_jsonl(
        tmp_path / "l.jsonl", [{"text": text, "score": score} for text, score in graded()]
    )
    command = ("edu", "train", "--labels", path, "--output", tmp_path / "m.safetensors")
    assert "pip install '.[edu]'" in error_of(cli(*command))
    assert "F1 at 3" in cli(*command, "--kind", "ngrams").stdout
    assert "--encoder does not apply" in error_of(
        cli(*command, "--kind", "ngrams", "--encoder", "x")
    )
