import json
import random

import fasttext
import polars as pl
import pytest

from fineduck import Corpus
from tests.support import articles, cli, error_of, rows, write_jsonl


def test_a_trained_model_labels_a_crawl(shared, tmp_path):
    labels = ["swh_Latn", "kab_Latn", "fra_Latn"]
    sentences = pl.read_parquet(shared / "reference" / "sentences.parquet")
    sentences = sentences.filter(pl.col("language").is_in(labels))
    is_unseen = pl.int_range(pl.len()).over("language") < 30
    sentences.filter(~is_unseen, pl.col("language") != "kab_Latn").write_parquet(
        tmp_path / "known.parquet"
    )
    # A language with no code of its own, in a text file that tries to smuggle in a label.
    kabyle = sentences.filter(~is_unseen, language="kab_Latn")["text"]
    (tmp_path / "new.txt").write_text("\n".join([*kabyle, "__label__deu_Latn azul"]))
    model = tmp_path / "lid.bin"
    result = cli(
        "train-lid", tmp_path / "known.parquet", f"qaa_Latn={tmp_path / 'new.txt'}",
        "--output", model, "--format", "json",
    )  # fmt: skip

    scores = json.loads(result.stdout)
    assert [row["language"] for row in scores] == ["fra_Latn", "qaa_Latn", "swh_Latn"]
    assert all(min(row["precision"], row["recall"]) > 0.9 for row in scores), scores
    assert all(
        0.08 < row["held_out"] / (row["held_out"] + row["trained_on"]) < 0.12 for row in scores
    )
    assert len(fasttext.load_model(str(model)).labels) == 3

    unseen = sentences.filter(is_unseen).group_by(id="language").agg(pl.col("text").str.join("\n"))
    unseen.write_parquet(tmp_path / "crawl.parquet")
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(tmp_path / "crawl.parquet", settings={"lid": str(model)})
    found = dict(rows(corpus, "select id, language from documents"))
    assert found == {"swh_Latn": "swh_Latn", "kab_Latn": "qaa_Latn", "fra_Latn": "fra_Latn"}
    assert "exists" in error_of(cli("train-lid", tmp_path / "known.parquet", "--output", model))


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ({"swh": 50}, "two languages or more"),
        ({None: 50}, "two languages or more"),
        ({"swh": 50, "fra": 3}, "under 20 distinct lines in fra_Latn"),
    ],
)
def test_too_little_to_train_on(counts, message, tmp_path):
    records = [
        {"text": f"line {at}", "language": name} for name in counts for at in range(counts[name])
    ]
    path = write_jsonl(tmp_path / "text.jsonl", records)
    assert message in error_of(cli("train-lid", path, "--output", tmp_path / "lid.bin"))
    assert not (tmp_path / "lid.bin").exists()


def cautions(tmp_path, french):
    """Train on these French documents beside plenty of Swahili, and return the warnings."""
    chance, words = random.Random(0), " ".join(articles("swh_Latn")).split()
    records = [{"text": text, "language": "fra"} for text in french]
    records += [{"text": " ".join(chance.sample(words, 9)), "language": "swh"} for _ in range(600)]
    result = cli(
        "train-lid", write_jsonl(tmp_path / "a.jsonl", records), "--output", tmp_path / "m"
    )
    return [line for line in result.stderr.splitlines() if line.startswith("Warning")]


def lines(count):
    chance, words = random.Random(1), " ".join(articles("fra_Latn")).split()
    return [" ".join(chance.sample(words, 9)) for _ in range(count)]


@pytest.mark.parametrize(
    ("french", "reason"),
    [
        (lines(90), "under 50 lines were held out"),
        (["\n".join(lines(600))], "from the same documents"),
        ([f"{at} {line}" for at, line in enumerate(lines(20) * 30)], "repeat much of the training"),
    ],
    ids=["few", "one document", "templates"],
)
def test_figures_that_mean_little_are_pointed_out(tmp_path, french, reason):
    (warning,) = cautions(tmp_path, french)
    assert reason in warning and "fra_Latn" in warning and "swh_Latn" not in warning
