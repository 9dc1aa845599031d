"""Ablations by the count model: its scores, its intervals, and its options."""

import json
import math
import random
import shutil

import numpy as np
import pytest
from scipy import stats

from fineduck import Corpus, FineduckError
from fineduck.stages.ablate import count_jobs, pool, presets
from fineduck.stages.ablate.models import kneser_ney
from tests.fineduck.stages.ablate.kneser_ney_oracle import Oracle
from tests.fineduck.stages.ablate.support import HELD_OUT
from tests.support import articles, cli, error_of, rows, write_jsonl

pytestmark = pytest.mark.xdist_group("count_model")

WORDS = " ".join(articles("fra_Latn")).split()
SCORES = "select model, seed, step, task, score from ablation_scores order by all"


def made_up(count, seed, words=WORDS):
    """Texts of random pairs of words, which share no long run."""
    generator = random.Random(seed)
    starts = range(len(words) - 1)
    return [
        " ".join(
            " ".join(words[at : at + 2])
            for at in generator.sample(starts, generator.randint(8, 30))
        )
        for _ in range(count)
    ]


def saved(path, texts):
    return write_jsonl(path, [{"text": text} for text in texts])


NEWS, WIKI = made_up(60, 1), made_up(40, 2)
CORPORA = {"clean": made_up(200, 3)}
CORPORA["mixed"] = CORPORA["clean"] + made_up(200, 4, " ".join(articles("swh_Latn")).split())
CORPORA["twin"] = CORPORA["clean"][::-1]


def design(folder, **changes):
    return {
        "preset": "ngram",
        "variants": list(CORPORA),
        "corpora": {
            name: saved(folder / f"{name}.jsonl", texts) for name, texts in CORPORA.items()
        },
        "held_out": [saved(folder / "news.jsonl", NEWS), saved(folder / "wiki.jsonl", WIKI)],
    } | changes


@pytest.fixture(scope="module")
def compared(referenced, tmp_path_factory):
    folder = tmp_path_factory.mktemp("compared")
    corpus = Corpus(shutil.copytree(referenced.folder, folder / "workspace"), workers=1)
    return corpus, corpus.ablate("fr", **design(folder))


def on_news(corpus, folder, corpora):
    paths = {name: saved(folder / f"{name}.jsonl", own) for name, own in corpora.items()}
    news = saved(folder / "news.jsonl", NEWS)
    return corpus.ablate("fr", preset="ngram", variants=list(paths), corpora=paths, held_out=news)


def difference(found, comparison, model, other):
    wanted = (comparison, "bits_per_byte", model, other)
    return next(
        r for r in found.differences if (r.comparison, r.task, r.model, r.other_model) == wanted
    )


def test_each_held_out_file_and_all_together_get_the_textbooks_score(compared):
    corpus, found = compared
    scores = {row[:4]: row[4] for row in rows(corpus, SCORES)}
    for name, texts in CORPORA.items():
        oracle, size = Oracle(texts), len("".join(texts))
        for task, held_out in {"news_": NEWS, "wiki_": WIKI, "": NEWS + WIKI}.items():
            assert scores[name, 1, size, f"{task}bits_per_byte"] == pytest.approx(
                oracle.bits_per_byte(held_out), abs=2e-6
            )
    assert {sample.tokens for sample in found.samples} == {len("".join(CORPORA["clean"]))}
    assert len(found.samples) == 9


def test_both_answers_have_a_verdict_and_the_ranks_take_their_noise_from_the_first(compared):
    _, found = compared
    equal, whole = (
        difference(found, each, "mixed", "clean") for each in ("equal_size", "all_text")
    )
    assert equal.verdict == "worse" and equal.characters == equal.other_characters
    assert equal.worth_low < equal.worth < equal.worth_high < 1
    assert whole.characters > 1.5 * whole.other_characters and whole.difference < equal.difference
    assert difference(found, "equal_size", "clean", "mixed").worth == pytest.approx(
        1 / equal.worth, rel=1e-3
    )
    twin = difference(found, "all_text", "twin", "clean")
    assert (twin.low, twin.high, twin.worth, twin.verdict) == (0, 0, 1, "no clear difference")

    ranks = {row.model: row for row in found.ranks if row.task == "bits_per_byte"}
    assert ranks["mixed"].noise == pytest.approx(equal.high - equal.difference, abs=1e-6)
    assert (ranks["clean"].within_noise_of, ranks["mixed"].within_noise_of) == (["twin"], [])
    assert "no clear difference" in repr(found) and "With all that each has, against clean" in repr(
        found
    )


def test_the_interval_is_a_two_way_jackknifes(compared):
    corpus, found = compared
    query = (
        "select block_bits, block_bytes, characters from workspace.ablation_scores "
        "where model = ? and task = 'bits_per_byte' order by step desc limit 1"
    )
    (one, sizes, first), (other, _, second) = (
        map(np.array, rows(corpus, query, name)[0]) for name in ("mixed", "clean")
    )
    bits = one - other
    whole = bits.sum(axis=1) / sizes.sum()
    without = (bits.sum(axis=1, keepdims=True) - bits) / (sizes.sum() - sizes)
    joint = without[1:] - whole[1:, None]
    training, held_out = 14 * whole[1:].var(), 19 * without[0].var()
    both = 14 * 19 * (joint - joint.mean(axis=0)).var()
    groups = min(round(left[0] ** 2 / ((left[0] - left) ** 2).sum()) for left in (first, second))
    margin = stats.t.ppf(0.975, groups - 1) * math.sqrt(
        max(training + held_out - both, training, held_out)
    )
    row = difference(found, "all_text", "mixed", "clean")
    assert (row.difference, row.high - row.difference) == pytest.approx(
        (whole[0], margin), abs=1e-5
    )


def test_a_quarter_of_a_corpus_is_worth_a_quarter_and_no_number_of_seeds_hides_its_luck(
    corpus, tmp_path
):
    texts = made_up(400, 5)
    corpora = {"whole": texts, "quarter": texts[:100], "other": texts[100:200]}
    paths = {name: saved(tmp_path / f"{name}.jsonl", own) for name, own in corpora.items()}
    margins = []
    for seeds in (1, 8):
        found = corpus.ablate(
            "fr", **design(tmp_path, corpora=paths, variants=list(paths), seeds=seeds)
        )
        row = difference(found, "all_text", "quarter", "whole")
        assert row.worth_low < 0.25 < row.worth_high and row.worth == pytest.approx(0.25, abs=0.05)
        halves = difference(found, "equal_size", "quarter", "other")
        assert halves.verdict == "no clear difference"
        margins.append(halves.high - halves.low)
    assert margins[1] > 0.8 * margins[0]


def test_training_text_that_overlaps_held_out_text_is_left_out(corpus, tmp_path):
    held_out = [*NEWS, "Les enfants rentrent tard de la ville.", "Trois mots seulement"]
    leaks = [f"Avant. {' '.join(NEWS[7].upper().split()[:15])} Après.", held_out[-1]]
    leaks.append("Ce soir, les enfants rentrent tard de la ville ; on les attend.")
    clean = [*CORPORA["clean"], "Trois mots seulement : les enfants rentrent tard de l'école."]
    paths = {"leaky": saved(tmp_path / "leaky.jsonl", clean + leaks)}
    (tmp_path / "lines.txt").write_text("\r\n".join(held_out), "utf-16")
    found = corpus.ablate(
        "fr", preset="ngram", variants=["leaky"], corpora=paths, held_out=tmp_path / "lines.txt"
    )
    assert found.ranks[0].score == pytest.approx(Oracle(clean).bits_per_byte(held_out), abs=2e-6)
    assert max(sample.overlapping_documents for sample in found.samples) == 3


def test_workers_memory_and_the_order_of_rows_change_no_score(
    compared, corpus, tmp_path, monkeypatch
):
    parts, model = set(), kneser_ney.Model

    def small(ngrams, _, part, count):
        parts.add(count)
        return model(ngrams, 800_000 if count > 2 else 0, part, count)

    monkeypatch.setattr(kneser_ney, "Model", small)
    monkeypatch.setattr(pool, "_FILE_BYTES", 3000)
    arguments = design(tmp_path)
    saved(arguments["corpora"]["mixed"], CORPORA["mixed"][::-1])
    other = Corpus(corpus.folder, workers=13, memory_limit="4GB")
    assert other.ablate("fr", **arguments) == compared[1]
    assert rows(other, SCORES) == rows(compared[0], SCORES)
    assert min(parts) == 2 < max(parts)


def test_only_new_work_is_done(corpus, tmp_path, capsys, monkeypatch):
    arguments = design(tmp_path)
    first = corpus.ablate("fr", **arguments)
    assert "Training 6 count models" in capsys.readouterr().err
    with monkeypatch.context() as patched:
        patched.setattr(count_jobs.Trainer, "submit", None)
        patched.setattr(pool.Pool, "opened", None)
        assert corpus.ablate("fr", **arguments) == first
    saved(arguments["corpora"]["mixed"], CORPORA["mixed"][1:])
    assert corpus.ablate("fr", **arguments) != first
    assert "Training 3 count models" in capsys.readouterr().err
    saved(arguments["held_out"][0], NEWS[1:])
    corpus.ablate("fr", **arguments)
    assert "Training 6 count models" in capsys.readouterr().err


def test_tokens_set_the_equal_size_and_not_the_other_answer(corpus, tmp_path):
    found = corpus.ablate("fr", **design(tmp_path, tokens=5000))
    assert {row.step for row in found.ranks} == {5000}
    assert difference(found, "all_text", "mixed", "clean").characters == len(
        "".join(CORPORA["mixed"])
    )
    with pytest.raises(FineduckError, match=r"clean has only [\d,]+ characters\. Lower --tokens"):
        corpus.ablate("fr", **design(tmp_path, tokens=10**6))


def test_without_pytorch_it_is_the_default_and_scores_the_exported_text_on_the_reference(
    corpus, monkeypatch
):
    monkeypatch.setattr(presets, "find_spec", lambda module: None)
    result = cli("ablate", "-w", corpus.folder, "--language", "fr", "--format", "json")
    found = json.loads(result.stdout)
    assert [row["model"] for row in found["differences"]].count("rehydration") == 2 * 3
    exported = f"select distinct text from '{corpus.export(['fr'])}/data/fra_Latn/train/*.parquet'"
    texts = [text for (text,) in rows(corpus, exported) if HELD_OUT[:80] not in text]
    kept = next(
        r for r in found["differences"] if (r["comparison"], r["model"]) == ("all_text", "filters")
    )
    assert kept["score"] == pytest.approx(Oracle(texts).bits_per_byte([HELD_OUT]), abs=2e-6)
    assert not list((corpus.folder / "ablations").glob("*/*/seed-*"))
    assert "pip install '.[ablate]'" in error_of(
        cli("ablate", "-w", corpus.folder, "--language", "fr", "--preset", "tiny")
    )


def test_two_documents_give_a_far_wider_interval_than_their_text_in_many(corpus, tmp_path):
    texts = made_up(200, 6)
    corpora = {
        "clean": CORPORA["clean"],
        "many": texts,
        "two": [" ".join(texts[:100]), " ".join(texts[100:])],
    }
    found = on_news(corpus, tmp_path, corpora)
    many, two = (difference(found, "equal_size", name, "clean") for name in ("many", "two"))
    assert two.high - two.low > 3 * (many.high - many.low)


def test_of_a_folder_of_languages_only_this_ones_files_are_read_and_another_is_noticed(
    corpus, tmp_path, capsys
):
    for name in ("fra_Latn", "fra_Latn_removed", "swh_Latn"):
        (folder := tmp_path / "data" / name / "train").mkdir(parents=True)
        saved(folder / "0.jsonl", CORPORA["clean" if name == "fra_Latn" else "mixed"])
    swahili = saved(tmp_path / "swahili.jsonl", articles("swh_Latn"))
    found = corpus.ablate(
        "fr", preset="ngram", variants=["a"], corpora={"a": tmp_path / "data"}, held_out=swahili
    )
    assert found.samples[0].tokens == len("".join(CORPORA["clean"]))
    assert "100% of swahili for other languages than fra_Latn" in capsys.readouterr().err


@pytest.mark.parametrize(
    "arguments",
    [
        {"thresholds": {"recipe": "fineduck"}},
        {"corpora": ["a"]},
        {"keep_where": "kept"},
        {"tokens": "1k"},
    ],
)
def test_arguments_of_the_wrong_shape_are_named(built, arguments):
    with pytest.raises(FineduckError, match=r"Write it like|Give a whole number"):
        built.ablate("fr", preset="ngram", **arguments)


def test_a_curve_that_has_stopped_falling_gives_no_worth(corpus, tmp_path):
    corpora = {"eight": CORPORA["clean"][:30] * 8, "nine": CORPORA["clean"][:30] * 9}
    found = on_news(corpus, tmp_path, corpora)
    row = difference(found, "all_text", "eight", "nine")
    assert row.difference < 0 and row.worth is None


def test_a_llamas_ablation_is_not_written_over(corpus):
    (corpus.folder / "ablations/fra_Latn/dedup/seed-1/checkpoint-5").mkdir(parents=True)
    with pytest.raises(FineduckError, match="Give another --name"):
        corpus.ablate("fr", preset="ngram")


def test_a_held_out_file_of_many_languages_gives_this_ones_rows(corpus, tmp_path):
    labelled = [("French", NEWS[0]), ("swh_Latn", "Habari"), ("fr", NEWS[1]), ("unknown", "x")]
    path = write_jsonl(
        tmp_path / "all.jsonl", [{"language": name, "text": text} for name, text in labelled]
    )
    found = corpus.ablate("fr", **design(tmp_path, held_out=path))
    assert found.ranks[0].score == pytest.approx(
        Oracle(CORPORA["clean"]).bits_per_byte(NEWS[:2]), abs=2e-6
    )
    with pytest.raises(
        FineduckError, match="has no text in tur_Latn: its language column says French"
    ):
        corpus.ablate("tr", **design(tmp_path, held_out=path))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--no-train"], "takes no --no-train"),
        (["--subword-tokenizer", "gpt2"], "takes no --subword-tokenizer"),
        (["--held-out", "nowhere.jsonl"], "nowhere.jsonl"),
        (["--held-out", "{}/empty.txt"], "holds no text"),
        (["--held-out", "{}/letter.txt"], "too few for an interval"),
        (["--held-out", "{}/sentences.csv"], "with a column `text`"),
        (["--corpus", "{}/news.jsonl"], "cannot read --corpus"),
        (["--corpus", "../up={}/news.jsonl"], "is no name for a variant"),
        (["--corpus", "web={}/page.html"], "holds pages or books"),
        (["--corpus", "a={}/news.jsonl", "--keep-where", "a=kept"], "is taken as it is"),
        (
            ["--corpus", "a={}/news.jsonl", "--held-out", "{}/news.jsonl"],
            "the variant a has only 0 characters",
        ),
        (["--keep-where", "none=words < 0"], "the variant none holds no document"),
    ],
)
def test_a_bad_design_is_named_with_its_cause(corpus, tmp_path, arguments, cause):
    saved(tmp_path / "news.jsonl", NEWS)
    files = {
        "empty.txt": "\n",
        "letter.txt": "a",
        "sentences.csv": "id,sentence\n1,Bonjour\n",
        "page.html": "<html><p>Bonjour",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    command = ["ablate", "-w", corpus.folder, "--language", "fr", "--preset", "ngram"]
    assert cause in error_of(cli(*command, *(each.format(tmp_path) for each in arguments)))
