"""`--learn-language`, and what is said of languages that the identifier lacks."""

import json

import polars as pl
import pytest

from fineduck import Corpus, demo
from fineduck.store.shards import lessons
from fineduck.store.workspace import Workspace
from tests.support import articles, cli, error_of, rows, write_jsonl
from tests.udfs.language.support import identified, invented, labels, tiny_identifier

FOUND = "select id, language from documents order by id"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = {"new": invented()[3], "swh": articles("swh_Latn")[3], "eng": articles("eng_Latn")[0]}
    write_jsonl(
        tmp_path / "crawl.jsonl", [{"id": key, "text": text} for key, text in texts.items()]
    )
    (tmp_path / "seed.txt").write_text("\n".join(invented()[:3]))
    return tmp_path


def ingest(*options):
    return cli("ingest", "crawl.jsonl", "--workers", 1, *options)


def found():
    return dict(rows(Corpus(), FOUND))


def test_a_language_is_learned_remembered_and_forgotten(folder):
    ingest()
    before = {"eng": "eng_Latn", "new": "und_Latn", "swh": "swh_Latn"}
    assert found() == before

    result = ingest("--learn-language", "qaa_Latn=seed.txt")
    assert found() == before | {"new": "qaa_Latn"}
    assert "Learning qaa_Latn" in result.stderr and "little text" in result.stderr
    assert (
        "qaa_Latn, as learned: 1 document, 1 of them with a score of 0.9 or more" in result.stdout
    )
    (listed,) = json.loads(cli("known-languages", "qaa_Latn", "--format", "json").stdout)
    assert listed["sources"] == ["learned"] and listed["characters"] > 1500

    # The workspace has its own copy, and the ledger one of that.
    (folder / "seed.txt").unlink()
    (folder / "workspace/.state/lessons.json").write_text("{")
    write_jsonl(folder / "more.jsonl", [{"id": "more", "text": invented()[3][:400]}])
    assert "Learning" not in cli("ingest", "more.jsonl").stderr
    assert found()["more"] == "qaa_Latn"
    assert rows(Corpus(), "select identify_language(?).language", invented()[3]) == [("qaa_Latn",)]

    cli("ingest", "--learn-language", "qaa_Latn=none")
    assert found() == before | {"more": "und_Latn"} and not Workspace().settings.learn_language


@pytest.mark.unabridged
def test_workers_learn_it_too_and_a_changed_file_is_read_again(folder):
    cli("ingest", "crawl.jsonl", "--workers", 2, "--learn-language", "qaa_Latn=seed.txt")
    assert found()["new"] == "qaa_Latn"
    (folder / "seed.txt").write_text("\n".join(invented()[:3])[::-1])
    ingest()
    assert found()["new"] == "und_Latn"


def test_foreign_passages_and_rows_are_not_learned(folder):
    records = [
        {"text": text, "language": "qaa_Latn"}
        for text in [*invented()[:3], articles("eng_Latn")[0]]
    ]
    records += [{"text": text, "language": "sw"} for text in articles("swh_Latn")]
    write_jsonl(folder / "mixed.jsonl", records)
    assert "in other languages" in ingest("--learn-language", "qaa_Latn=mixed.jsonl").stderr
    assert found() == {"eng": "eng_Latn", "new": "qaa_Latn", "swh": "swh_Latn"}
    assert "none labelled qab_Latn" in error_of(ingest("--learn-language", "qab_Latn=mixed.jsonl"))


def test_a_bilingual_text_teaches_no_english(folder):
    (folder / "both.txt").write_text("\n".join([*invented()[:3], *articles("eng_Latn")]))
    ingest("--learn-language", "qaa_Latn=both.txt")
    ((_, text),) = lessons.of(Workspace())
    assert found()["new"] == "qaa_Latn" and text.count(" the ") < 10


def test_a_second_path_adds_to_the_first_and_any_spelling_forgets_both(folder):
    (folder / "more").write_text(invented()[3][:200])
    ingest("--learn-language", "qaa_latn=seed.txt", "--learn-language", "QAA_Latn=more")
    assert len(Workspace().settings.learn_language["qaa_Latn"]) == 2
    settings = folder / "workspace/fineduck.toml"
    settings.write_text(settings.read_text().replace("qaa_Latn", "qaa-latn"))
    Corpus().ingest(settings={"learn_language": {"qaa_Latn": None}})
    assert found()["new"] == "und_Latn"
    assert "nothing to forget" in ingest("--learn-language", "qab_Latn=none").stderr


def test_keeping_a_language_in_another_script_than_it_was_taught_in_gets_a_warning(folder):
    result = ingest("--learn-language", "rus_Latn=seed.txt", "--only-language", "Russian")
    assert "so rus_Latn is discarded" in result.stderr


def test_text_that_reads_as_a_big_language_gets_a_warning(folder):
    (folder / "same.txt").write_text("\n".join(articles("swh_Latn")))
    result = ingest("--learn-language", "qaa_Latn=same.txt")
    assert "if that text is in fact swh_Latn" in result.stderr


def test_a_lesson_changes_no_score_of_an_unrelated_language():
    texts = [articles(language)[0] for language in demo.texts()]
    taught = identified(texts, (("qaa_Latn", " ".join(invented())),))
    for old, new in zip(identified(texts), taught, strict=True):
        assert (new.language, new.language_score) == (
            old.language,
            pytest.approx(old.language_score, abs=0.01),
        )


@pytest.mark.parametrize("label", ["arb_Latn", "min_Arab", "taq_Latn"])
def test_real_languages_are_learned_or_sharpened_from_a_few_pages(shared, label):
    frame = pl.read_parquet(shared / "languages/flores.parquet")
    own, others = frame.filter(language=label)["text"], frame.filter(pl.col("language") != label)
    lessons, rest = ((label, " ".join(own[:15])),), others["text"].gather_every(3)
    assert labels(own[15:]).count(label) < 10 and labels(own[15:], lessons).count(label) >= 13
    assert labels(rest, lessons).count(label) <= labels(rest).count(label) + 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--learn-language seed.txt", "Write it like run_Latn=kirundi.txt"),
        ("--learn-language Klingonese=seed.txt", "unknown language 'Klingonese'"),
        ("--learn-language und_Latn=seed.txt", "from qaa to qtz"),
        ("--learn-language qaa_Cyrl=seed.txt", "is written in Latn, not Cyrl"),
        ("--learn-language qaa_Latn=gone.txt", "gone.txt"),
        ("--learn-language qaa_Latn=short.txt", "too little text"),
        ("--learn-language qaa_Latn=seed.txt --lid input", "Add --lid builtin"),
        ("--learn-language qaa_Latn=table.csv", "(it has: sentence, by). Give a UTF-8 text file"),
        ("--only-language Bavarian", "--learn-language bar_Latn=PATH with a few pages of its text, or --lid glotlid"),
        ("--lid py3langid", "has been removed. Use --lid builtin"),
        ("--only-language wol_Arab", "(only wol_Latn)"),
        ("--only-language Wolof --lid two.bin", "Use --lid builtin,"),
        ("--language Bavarian", "does not know bar_Latn"),
    ],
)  # fmt: skip
def test_a_mistake_is_refused_before_any_work(folder, options, message):
    if "two.bin" in options:
        tiny_identifier(folder / "two.bin", ["fra_Latn", "swh_Latn"])
    (folder / "short.txt").write_text(invented()[0][:300] * 20)
    (folder / "table.csv").write_text("sentence,by\na,b\n")
    assert message in error_of(cli("run", "crawl.jsonl", *options.split()))
    assert not list(folder.glob("workspace/documents/*")) and not Workspace().settings_file.exists()


def test_the_known_languages_are_listed_without_a_workspace(folder):
    listed = {
        row["language"]: row
        for row in json.loads(cli("known-languages", "--format", "json").stdout)
    }
    kirundi = listed[Corpus().known_languages("Kirundi")[0].language]
    assert len(listed) >= 1100 and "kin_Latn" in kirundi["confused_with"]
    assert (
        "unilex" in kirundi["sources"]
        and kirundi["characters"] > 0
        and 0 < kirundi["flores_f1"] <= 1
    )
    assert listed["aai_Latn"]["web_f1"] is None
    assert [
        line.split(",")[0]
        for line in cli("known-languages", "Uzbek", "--format", "csv").stdout.splitlines()
    ] == ["language", "uzn_Cyrl", "uzn_Latn"]
    assert "--learn-language" in error_of(cli("known-languages", "Bavarian"))
    assert not (folder / "workspace").exists()
