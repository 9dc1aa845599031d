"""What a mix writes, how it goes on, and what it refuses."""

import json
import shutil
from collections import Counter

import numpy as np
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from fineduck import Corpus, FineduckError
from fineduck.stages.mix import counting
from fineduck.stages.mix.folder import Folder
from tests.fineduck.stages.export.support import save_tokenizer
from tests.fineduck.stages.mix.support import contents, documents, encoded, mix, tokens_by_language
from tests.support import articles, cli, error_of, need_extra, rows, write_jsonl

SMALL = {"languages": ["fra", "swh"], "shard_tokens": 2000}


@pytest.fixture(scope="module")
def mixed(built, tmp_path_factory):
    corpus = Corpus(shutil.copytree(built.folder, tmp_path_factory.mktemp("mixed") / "workspace"))
    return corpus, mix(corpus, "8k", **SMALL)


@pytest.fixture
def corpus(mixed, tmp_path):
    return Corpus(shutil.copytree(mixed[0].folder, tmp_path / "workspace"), workers=1)


def test_only_an_export_that_differs_says_that_the_mix_is_older(corpus):
    next((corpus.folder / "corpus").rglob("*.parquet")).unlink()
    assert "A mix that" not in cli("export", "-w", corpus.folder).stderr
    assert "A mix that" in cli("export", "-w", corpus.folder, "--removed").stderr


def test_the_plan_is_printed_stored_and_queryable(mixed, corpus):
    found = mixed[1]
    arguments = [
        "mix",
        "-w",
        corpus.folder,
        "--tokens",
        "8k",
        "--language",
        "fra",
        "--language",
        "sw",
    ]
    printed = cli(*arguments, "--shard-tokens", "2k")
    assert printed.stdout == f"{found!r}\n".replace(found.location, str(corpus.folder / "mix"))
    assert "up to date" in printed.stderr
    planned = json.loads(cli(*arguments, "--unimax", "--plan-only", "--format", "json").stdout)
    assert [each["tokens"] for each in planned["plan"]] == [4000, 4000] and not planned["location"]
    assert contents(corpus.folder / "mix") == contents(found.location)
    stored = dict(rows(corpus, "select language, tokens from mix_plan where mix = 'mix'"))
    assert stored == pytest.approx(tokens_by_language(documents(found.location)), abs=2)
    assert not any(
        str(mixed[0].folder.parent).encode() in data for data in contents(found.location).values()
    )


def test_an_epoch_has_each_document_as_often_as_its_weight(corpus):
    weights = dict(rows(corpus, "select doc_key::varchar, weight from verdicts where kept"))
    whole = {"languages": ["swh"], "validation_tokens": 0, "max_epochs": 2}
    with pytest.raises(FineduckError, match=r"Lower --tokens to [\d,]+, or add text") as refusal:
        mix(corpus, "1B", **whole)
    most = str(refusal.value).split("Lower --tokens to ")[1].split(", ")[0]
    counts = Counter(row["doc_key"] for row in documents(mix(corpus, most, **whole).location))
    assert counts == {key: 2 * weights[key] for key in counts} and max(counts.values()) > 2
    assert not (corpus.folder / "mix/parquet/validation").exists()
    flat = mix(corpus, 1000, **whole | {"max_epochs": 1, "rehydrate": False})
    assert set(Counter(row["doc_key"] for row in documents(flat.location)).values()) == {1}


def test_a_stopped_run_goes_on_to_the_same_bytes(mixed, corpus, tmp_path, monkeypatch):
    record, output = Folder.record, tmp_path / "elsewhere"

    def stop_at_the_third(folder, shard, *sizes):
        if shard == "train/00002":
            raise KeyboardInterrupt
        record(folder, shard, *sizes)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Folder, "record", stop_at_the_third)
        mix(corpus, "8k", output=output, **SMALL)
    assert (output / "INCOMPLETE.txt").exists()
    first = (output / "megatron/train/00000.bin").stat().st_ino
    (output / "parquet/train/00001.parquet").write_bytes(b"damaged")
    mix(corpus, "8k", workers=3, output=output, **SMALL)
    assert contents(output) == contents(mixed[1].location)
    assert (output / "megatron/train/00000.bin").stat().st_ino == first


@pytest.mark.unabridged
def test_worker_processes_write_the_same_bytes(mixed, corpus, tmp_path):
    shutil.rmtree(corpus.folder / ".state/mix")
    found = mix(corpus, "8k", workers=2, output=tmp_path / "again", **SMALL)
    assert contents(found.location) == contents(mixed[1].location)


def test_another_seed_keeps_the_validation_part(mixed, corpus):
    old, new = mixed[1].location, mix(corpus, "8k", seed=2, **SMALL).location
    assert documents(new) != documents(old)
    assert documents(new, "validation") == documents(old, "validation") != []


def test_a_takedown_leaves_nothing_of_the_document(corpus, tmp_path):
    gone = documents(folder := corpus.folder / "mix")[0]
    (tmp_path / "takedown.txt").write_text(gone["url"])
    settings = corpus.folder / "fineduck.toml"
    settings.write_text(f'blocklist = ["{tmp_path}/takedown.txt"]\n{settings.read_text()}')
    mix(corpus, "2k", **SMALL)
    assert gone["url"] not in {
        row["url"] for row in documents(folder) + documents(folder, "validation")
    }
    listed = json.loads((folder / "mix.json").read_text())["checksums"]
    assert (
        contents(folder).keys() == {*listed, "mix.json"}
        and "parquet/train/00001.parquet" not in listed
    )


def test_other_files_are_never_written_over(mixed, corpus, tmp_path):
    (theirs := tmp_path / "theirs").mkdir()
    (theirs / "README.md").write_text("mine")
    foreign = shutil.copytree(mixed[1].location, tmp_path / "foreign")
    (corpus.folder / ".state/mix/written.json").unlink()
    (corpus.folder / "mix/README.md").write_text("my notes")
    before = contents(tmp_path / "foreign"), contents(corpus.folder / "mix")
    for output, message in [
        (theirs, "files of no mix"),
        (theirs / "README.md", "is a file"),
        (foreign, "another workspace"),
        (corpus.folder / "tables/mine", "uses"),
        (corpus.folder / "mix", "has been edited"),
    ]:
        assert message in error_of(
            cli("mix", "-w", corpus.folder, "--tokens", "1k", "--output", output)
        )
    assert (contents(tmp_path / "foreign"), contents(corpus.folder / "mix")) == before


def test_an_impossible_share_and_missing_scores_are_refused(mixed, corpus):
    with pytest.raises(FineduckError, match=r"swh_Latn has .* takes 90,000.* lower its share"):
        mix(corpus, "100k", shares=["fra=10", "swh=90"])
    settings = corpus.folder / "fineduck.toml"
    settings.write_text(f"{settings.read_text()}\n[thresholds]\nedu_top_share = 0.5\n")
    with pytest.raises(FineduckError, match=r"score of .* is missing"):
        mix(corpus, "1k", languages=["fra"])
    assert contents(corpus.folder / "mix") == contents(mixed[1].location)


def test_a_named_tokenizer_with_wide_ids_and_its_own_end_token(corpus, tmp_path):
    words = sorted({word for text in articles("fra_Latn") for word in text.split()})
    vocabulary = {"[UNK]": 0, "<stop>": 1} | {word: 70_000 + at for at, word in enumerate(words)}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.save(str(path := tmp_path / "words.json"))
    choices = {"languages": ["fra"], "subword_tokenizer": path}
    with pytest.raises(FineduckError, match="has no token <eod>"):
        mix(corpus, 500, end_token="<eod>", **choices)
    found = mix(corpus, 500, end_token="<stop>", **choices)
    ids = np.fromfile(f"{found.location}/megatron/train/00000.bin", "<i4")
    assert (len(ids), ids[-1], found.tokenizer) == (500, 1, "words.json") and ids.max() > 70_000


def test_texts_that_masking_makes_equal_are_not_on_both_sides(tmp_path):
    """Each dump has its own duplicates under this recipe, so every copy is kept."""
    texts = [
        {"text": f"{text} Write to person{at}@mail.org.", "language": "eng", "dump": f"dump-{at}"}
        for text in articles("eng_Latn")
        for at in range(3)
    ]
    corpus = Corpus(tmp_path / "workspace", workers=1)
    settings = {"lid": "input", "recipe": "fineweb"}
    corpus.ingest(write_jsonl(tmp_path / "texts.jsonl", texts), settings=settings)
    folder = mix(corpus, "8k").location
    (held_out,), train = documents(folder, "validation"), documents(folder)
    same = "select count(*) from stg_texts join verdicts using (doc_key) where kept and finish(text) = ?"
    assert rows(corpus, same, held_out["text"])[0][0] > 1
    assert not any(
        row["text"][:100] == held_out["text"][:100] or "@mail.org" in row["text"] for row in train
    )
    assert sum(len(row["ids"]) for row in train) == pytest.approx(8000, abs=2)


def test_a_small_budget_counts_only_what_it_needs(corpus, monkeypatch):
    monkeypatch.setattr(counting, "SAMPLE_BYTES", 1)
    found = mix(corpus, 1000, validation_tokens=0)
    stored = corpus.arrow(f"from '{corpus.folder}/.state/mix/counts/*/*.parquet'")
    assert len(stored) == len(found.plan) == 10
    train = documents(found.location)
    assert [row["ids"] for row in train] == encoded(found.location, [row["text"] for row in train])


def test_datasets_reads_the_folder(mixed, tmp_path):
    need_extra("datasets", "test")
    import datasets

    folder = mixed[1].location
    loaded = datasets.load_dataset(folder, cache_dir=str(tmp_path))
    for split in ("train", "validation"):
        assert list(loaded[split]["text"]) == [row["text"] for row in documents(folder, split)]


def test_wider_masking_reaches_texts_urls_and_ids(tmp_path):
    urls = [f"https://site.org/{at}?to=anna@mail.org" for at in range(4)]
    texts = [
        {"text": f"{text} Call +44 20 7123 4567.", "language": "eng", "url": url, "id": url}
        for text, url in zip(articles("eng_Latn"), urls, strict=True)
    ]
    corpus = Corpus(tmp_path / "workspace", workers=1)
    settings = {"lid": "input", "export": {"wider_masking": True}}
    corpus.ingest(write_jsonl(tmp_path / "texts.jsonl", texts), settings=settings)
    written = json.dumps(documents(mix(corpus, "3k").location))
    assert "Call " in written and "7123 4567" not in written and "anna@" not in written


def test_a_replaced_tokenizer_file_renews_the_mix(corpus, tmp_path):
    path, found = save_tokenizer(tmp_path / "tokenizer.json"), []
    for splitter in (pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Whitespace()):
        tokenizer = Tokenizer.from_file(str(path))
        tokenizer.pre_tokenizer = splitter
        tokenizer.save(str(path))
        folder = mix(corpus, 1000, languages=["fra"], subword_tokenizer=path).location
        found.append(train := documents(folder))
        assert [len(row["ids"]) - 1 for row in train] == [
            len(tokenizer.encode(row["text"])) for row in train
        ]
    assert found[0] != found[1]
