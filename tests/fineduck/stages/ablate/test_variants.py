"""Which documents a variant holds, and the files that a trainer gets."""

import json
import re
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from tokenizers import Tokenizer, pre_tokenizers

from fineduck import Corpus, FineduckError, demo
from fineduck.base import code, token_files
from fineduck.stages.ablate import presets, variants
from fineduck.stages.ablate.members import Gatherer
from fineduck.store.workspace import Workspace
from fineduck.workflows.trial import tried
from tests.fineduck.stages.ablate.support import HELD_OUT, PRESET
from tests.fineduck.stages.export.support import save_tokenizer
from tests.fineduck.stages.mix.support import read_indexed
from tests.support import articles, cli, error_of, rows, write_jsonl


def members(corpus, language, variant, tmp_path):
    workspace = Workspace(corpus.folder)
    workspace.scratch = tmp_path
    with ExitStack() as stack:
        path = Gatherer(workspace, language, tried, stack).members(variant).path
    return dict(rows(corpus, "select doc_key::varchar, weight from read_parquet(?)", str(path)))


@pytest.mark.parametrize(
    ("language", "order"),
    [("fra_Latn", "language dedup filters rehydration"), ("eng_Latn", "language filters dedup")],
)
def test_each_stage_holds_what_the_funnel_counts(built, tmp_path, language, order):
    chosen = variants.chosen(Workspace(built.folder), language, [], {}, {})
    assert [each.name for each in chosen] == order.split()
    funnel = dict(rows(built, "select stage, documents from funnel where language = ?", language))
    stages = {
        "filters": "fineweb" if language == "eng_Latn" else "precision",
        "rehydration": "rehydrated",
    }
    sizes = [sum(members(built, language, each, tmp_path).values()) for each in chosen]
    assert sizes == [funnel[stages.get(name, name)] for name in order.split()]
    assert len(set(sizes)) == len(sizes)


def test_own_variants_equal_a_what_if_and_a_query(built, tmp_path):
    french = "from verdicts join signals using (doc_key, language) where language = 'fra_Latn'"
    ((shortest,),) = rows(built, f"select min(content_words) {french} and kept")
    change = {"gopher_short_doc": shortest + 1}
    condition = "filter_reason = 'duplicate' and words > 9"
    whole, strict, copies = (
        set(members(built, "fra_Latn", each, tmp_path))
        for each in variants.chosen(
            Workspace(built.folder), "fra_Latn", [], {"strict": change}, {"copies": condition}
        )
    )
    lost = {each.doc_key for each in built.what_if(change, languages=["fr"]).examples}
    assert lost and strict == whole - lost
    query = f"select doc_key::varchar {french} and {condition}"
    assert copies and copies == {key for (key,) in rows(built, query)}


def test_samples_have_equal_tokens_no_evaluation_text_and_megatrons_format(corpus, tmp_path):
    quoted = " ".join(articles("fra_Latn")[2].split()[20:40])
    task = write_jsonl(
        tmp_path / "task.jsonl", [{"question": quoted, "choices": ["a", "b"], "answer": 0}]
    )
    arguments = {"tasks": [task], "preset": corpus.folder / "micro.toml", "train": False}
    samples = corpus.ablate("fr", tokens=900, **arguments).samples
    assert Counter(sample.variant for sample in samples) == dict.fromkeys(
        ["language", "dedup", "filters", "rehydration"], 3
    )
    tokenizer = Tokenizer.from_file(str(corpus.folder / "ablations/fra_Latn/tokenizer.json"))
    end, orders = tokenizer.token_to_id("<|endoftext|>"), set()
    for sample in samples:
        texts = pq.read_table(f"{sample.folder}/documents.parquet")["text"].to_pylist()
        documents = read_indexed(f"{sample.folder}/tokens")
        whole = [[*tokenizer.encode(text).ids, end] for text in texts]
        assert documents == [*whole[:-1], whole[-1][: len(documents[-1])]]
        assert sum(map(len, documents)) == sample.tokens == 896
        assert not any(HELD_OUT[:80] in text or quoted in " ".join(text.split()) for text in texts)
        orders.add(tuple(texts))
    assert len(orders) > 4 and sum(sample.overlapping_documents for sample in samples) > 0

    again = corpus.ablate("fr", name="again", variants=["dedup"], tokens=900, **arguments).samples
    assert [read_indexed(f"{each.folder}/tokens") for each in again] == [
        read_indexed(f"{each.folder}/tokens") for each in samples[3:6]
    ]
    with pytest.raises(FineduckError, match=r"the variant dedup has only .* Lower --tokens"):
        corpus.ablate("fr", variants=["dedup"], tokens=10**6, **arguments)


def one_sample(corpus, **choices):
    preset = corpus.folder / "micro.toml"
    found = corpus.ablate("fr", variants=["dedup"], seeds=1, preset=preset, train=False, **choices)
    return Path(found.samples[0].folder)


def test_a_replaced_tokenizer_preset_or_task_renews_the_sample(corpus, tmp_path):
    def item(question):
        rows = [{"question": question, "choices": ["a", "b"], "answer": 0}]
        return write_jsonl(tmp_path / "task.jsonl", rows)

    path = save_tokenizer(tmp_path / "tokenizer.json")
    choices = {"subword_tokenizer": str(path), "tasks": [item("nothing " * 20)], "tokens": 500}

    def drawn():
        return pq.read_table(one_sample(corpus, **choices) / "documents.parquet").to_pylist()

    first = drawn()
    finer = Tokenizer.from_file(str(path))
    finer.pre_tokenizer = pre_tokenizers.Whitespace()
    finer.save(str(path))
    assert drawn()[0]["token_count"] == len(finer.encode(first[0]["text"])) + 1
    assert drawn() != first

    item(" ".join(first[0]["text"].split()[:30]))
    assert first[0]["id"] not in {row["id"] for row in drawn()}
    preset = corpus.folder / "micro.toml"
    preset.write_text(re.sub(r"sequence_length = \d+", "sequence_length = 7", preset.read_text()))
    assert sum(row["token_count"] for row in drawn()) % 7 == 0


def test_other_code_renews_a_sample_and_keeps_its_model_if_the_tokens_are_the_same(
    corpus, monkeypatch
):
    folder = one_sample(corpus)
    documents, record = folder / "documents.parquet", folder / "sample.json"
    before = pq.read_table(documents)
    (folder / "checkpoint-1").mkdir()
    # An earlier release wrote this record, and ids that it did not mask.
    record.write_text('{"stamp": "earlier"}')
    for release in ("one", "two"):
        monkeypatch.setattr(code, "everything", lambda release=release: release)
        pq.write_table(before.set_column(1, "id", [["/home/me/a"] * len(before)]), documents)
        one_sample(corpus)
        assert pq.read_table(documents) == before
        assert json.loads(record.read_text())["stamp"] == "earlier"

    tokens = (folder / "tokens.bin").read_bytes()
    with pytest.raises(FineduckError, match="trained on other data"):
        one_sample(corpus, tokens=300)
    assert (folder / "tokens.bin").read_bytes() == tokens


def test_a_large_vocabulary_gets_wider_ids(tmp_path):
    documents = [[256_007, 0], [70_000]]
    with token_files.writing(tmp_path / "tokens", token_files.type_for(256_008)) as append:
        for document in documents:
            append(document)
    assert read_indexed(tmp_path / "tokens") == documents
    assert np.fromfile(tmp_path / "tokens.bin", "<i4").tolist() == [256_007, 0, 70_000]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--variant", "dedupe"], "Did you mean 'dedup'?"),
        (["--set", "gopher_short_doc=10"], "names no variant"),
        (["--set", "short:gopher_shorts=10"], "the variant short: unknown rule"),
        (["--set", "ours:recipe=finduck"], "Did you mean 'fineduck'?"),
        (["--set", "other:extractor=lynx"], "the variant other: extractor"),
        (["--keep-where", "dedup=kept"], "the variant name 'dedup' is taken"),
        (["--keep-where", "x=words > (select 1)"], "no query, file or aggregate"),
        (["--name", "../corpus"], "is no name for an ablation"),
        (["--preset", "tinny"], "Did you mean 'tiny'?"),
        (["--tokens", "5"], "less than one step"),
    ],
)
def test_a_bad_design_is_named_with_its_cause(corpus, arguments, cause):
    command = ["ablate", "-w", corpus.folder, "--language", "fr", "--no-train"]
    assert cause in error_of(cli(*command, *arguments))


def test_without_the_extra_it_says_what_to_install_and_still_writes_tokens(
    corpus, monkeypatch, tmp_path
):
    monkeypatch.setattr(presets, "find_spec", lambda module: None)
    task = write_jsonl(
        tmp_path / "task.jsonl", [{"question": "Q", "choices": ["a", "b"], "answer": 0}]
    )
    for option in (["--preset", "tiny"], ["--task", task]):
        assert "pip install '.[ablate]'" in error_of(
            cli("ablate", "-w", corpus.folder, "--language", "fr", *option)
        )
    assert not (corpus.folder / "ablations").exists()
    (sample,) = corpus.ablate("fr", variants=["language"], seeds=1, train=False).samples
    assert read_indexed(f"{sample.folder}/tokens")


def all_texts(corpus, language, tmp_path, **variant):
    """Return what the last variant holds, from the samples of enough seeds."""
    (tmp_path / "wide.toml").write_text(PRESET.replace("tokens = 640", "tokens = 1_000_000"))
    (name,) = next(iter(variant.values()))
    found = corpus.ablate(
        language,
        name=name,
        variants=[name],
        preset=tmp_path / "wide.toml",
        train=False,
        seeds=4,
        **variant,
    )
    return {
        text
        for each in found.samples
        for text in pq.read_table(f"{each.folder}/documents.parquet")["text"].to_pylist()
    }


@pytest.mark.parametrize(
    ("language", "changes", "settings"),
    [
        ("fra_Latn", {"recipe": "FineDuck"}, {"recipe": "fineduck"}),
        ("fra_Latn", {"site_lines": 2}, {"thresholds": {"site_lines": 2}}),
        ("fra_Latn", {"extractor": "resiliparse"}, {"extractor": "resiliparse"}),
        ("eng_Latn", {"recipe": "fineweb2"}, {}),
    ],
)
def test_a_recipe_repair_or_extractor_gives_the_corpus_of_a_run_with_it(
    tmp_path, language, changes, settings
):
    corpus = Corpus(tmp_path / "workspace", workers=1)
    first = {} if settings else {"recipe": "fineduck"}
    crawl = demo.crawl(tmp_path)
    corpus.ingest(crawl, settings=demo.SETTINGS | first | {"only_language": [language]})
    saved = (corpus.folder / "fineduck.toml").read_text()
    found = all_texts(corpus, language, tmp_path, thresholds={"other": changes})
    assert (corpus.folder / "fineduck.toml").read_text() == saved

    fresh = Corpus(tmp_path / "fresh", workers=1)
    folder = fresh.run(crawl, settings=demo.SETTINGS | settings | {"only_language": [language]})
    assert found == {
        text for (text,) in rows(fresh, f"select text from '{folder}/data/*/train/*.parquet'")
    }


def test_a_condition_reads_the_inputs_columns_and_an_outside_corpus_is_taken_as_it_is(tmp_path):
    texts = [
        f"{text} Écrivez à jean{at}@courriel.fr." for at, text in enumerate(articles("fra_Latn"))
    ]
    records = [
        {"text": text, "language": "fr", "Is Good": at % 2 == 0} for at, text in enumerate(texts)
    ]
    corpus, path = (
        Corpus(tmp_path / "workspace", workers=1),
        write_jsonl(tmp_path / "a.jsonl", records),
    )
    corpus.ingest(path, settings={"lid": "input"})
    good = all_texts(corpus, "fr", tmp_path, keep_where={"good": "is_good"})
    assert sorted(text[:50] for text in good) == sorted(text[:50] for text in texts[::2])
    assert not any("courriel.fr" in text for text in good)
    assert all_texts(corpus, "fr", tmp_path, corpora={"as-is": path}) == set(texts)
    with pytest.raises(FineduckError, match="no input holds pages"):
        all_texts(corpus, "fr", tmp_path, thresholds={"other": {"extractor": "builtin"}})
