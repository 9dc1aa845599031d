"""Language ID against fastText itself."""

import fasttext
import pyarrow as pa
import pytest

from fineduck import demo
from fineduck.store.shards import identification
from fineduck.udfs import ModelError
from fineduck.udfs import language as identifiers
from fineduck.udfs.language.scripts import scripts_of
from tests.support import articles

TEXTS = [
    text
    for language in demo.texts()
    for text in (articles(language)[3], articles(language)[3][:25])
]
ODD = [
    "",
    " ",
    "ok",
    "THE WEATHER IS FINE TODAY",
    "e\u0301te\u0301 a\u0300 Paris",
    "__label__x\ta\0b",
    "😀",
]


def train(path, **options):
    lines = [
        f"__label__{language} {line}"
        for language in demo.texts()
        for text in articles(language)[:3]
        for line in text.split("\n")
    ]
    path.with_suffix(".txt").write_text("\n".join(lines), encoding="utf-8")
    shape = {
        "dim": 16,
        "minn": 2,
        "maxn": 5,
        "bucket": 5000,
        "epoch": 40,
        "lr": 1,
        "thread": 1,
        "verbose": 0,
    }
    model = fasttext.train_supervised(str(path.with_suffix(".txt")), **shape | options)
    model.save_model(str(path))
    return model


def test_the_demos_languages_are_named_as_fineweb2_does():
    texts = pa.array([articles(language)[0] for language in demo.texts()])
    found = identification.identify(identification.Model(), texts, scripts_of(texts))
    assert [identity.language for identity in found] == list(demo.texts())


@pytest.mark.parametrize(
    "options",
    [{}, {"minn": 1, "maxn": 3}, {"minn": 0, "maxn": 0}, {"loss": "hs"}, {"wordNgrams": 2}],
    ids=str,
)
def test_fasttext_scores_are_the_librarys(tmp_path, options):
    model = train(tmp_path / "model.bin", **options)
    rankings = identifiers.load(str(tmp_path / "model.bin"))(pa.array(TEXTS + ODD))
    labels, scores = model.predict([text.replace("\n", " ") for text in TEXTS + ODD], k=-1)
    for ranking, own_labels, own_scores in zip(rankings, labels, scores, strict=True):
        expected = {
            label.removeprefix("__label__"): score
            for label, score in zip(own_labels, own_scores, strict=True)
        }
        assert dict(ranking) == pytest.approx(
            {label: expected[label] for label, _ in ranking}, abs=3e-4
        )
        assert {label for label, score in expected.items() if score > 0.011} <= set(dict(ranking))


@pytest.mark.parametrize("options", [{}, {"wordNgrams": 2}], ids=str)
def test_a_score_is_at_most_1_and_ignores_a_last_newline(tmp_path, options):
    train(tmp_path / "model.bin", epoch=300, **options)
    identify = identifiers.load(str(tmp_path / "model.bin"))
    rankings = identify(pa.array(TEXTS))
    assert 0.99 < max(ranking[0][1] for ranking in rankings) <= 1
    assert identify(pa.array([text + "\n" for text in TEXTS])) == rankings


def test_a_quantized_model_works(tmp_path):
    model = train(tmp_path / "model.bin")
    model.quantize(verbose=0)
    model.save_model(str(tmp_path / "model.ftz"))
    (ranking,) = identifiers.load(str(tmp_path / "model.ftz"))(pa.array(articles("rus_Cyrl")[:1]))
    assert ranking[0][0] == "rus_Cyrl"


@pytest.mark.parametrize("kept", [0, 0.001, 0.1, 0.9, 0.9999])
def test_a_cut_model_is_refused(tmp_path, kept):
    train(tmp_path / "model.bin", epoch=1)
    whole = (tmp_path / "model.bin").read_bytes()
    (tmp_path / "cut.bin").write_bytes(whole[: int(len(whole) * kept)])
    with pytest.raises(ModelError, match="is no fastText classifier"):
        identifiers.load(str(tmp_path / "cut.bin"))


def test_scripts_are_read_from_the_text():
    texts = [
        "Добар дан, svete",
        "東京は日本の首都です",
        "北京是首都 Beijing",
        "서울 Seoul",
        "123 !",
        "",
    ]
    assert scripts_of(pa.array(texts)) == ["Cyrl", "Jpan", "Hani", "Hang", "Zyyy", "Zyyy"]
