"""The whole job on the demo."""

import random
import shlex

import pyarrow.parquet as pq
import pytest
import xxhash

from fineduck import Corpus, FineduckError, demo
from fineduck.config import improvements
from fineduck.stages.build import invocation
from fineduck.store.workspace import Workspace
from fineduck.workflows.dbt import bare_session
from fineduck.workflows.pipeline import Pipeline
from tests.fineduck.workflows.support import changed, table_rows, written
from tests.support import (
    ROOT,
    articles,
    cli,
    error_of,
    page,
    rows,
    warc_record,
    write_jsonl,
)

pytestmark = pytest.mark.xdist_group("dbt")

PUBLIC = {
    "documents": "doc_key id text url date dump file_path language language_score",
    "signals": "doc_key id language top_2_gram line_punct_ratio",
    "verdicts": "doc_key id language kept filter_reason failed_rules duplicate_of duplicate_of_key "
    "minhash_cluster_size weight split",
    "skipped_records": "file_path position url reason",
    "thresholds": "language rule threshold method source sample_size",
    "stopwords": "language word",
    "rehydration_weights": "language min_cluster_size weight",
    "funnel": "language stage documents words",
    "languages": "language name family tokenizer documents words bytes bible_share wikipedia_share",
}


@pytest.mark.parametrize(("table", "columns"), PUBLIC.items())
def test_public_tables_have_their_columns_and_rows(built, table, columns):
    found = built.arrow(f"from {table}")
    assert set(columns.split()) <= set(found.column_names) and len(found) > 0


@pytest.mark.parametrize("language", demo.texts())
def test_the_demo_keeps_each_languages_articles_and_nothing_else(built, language):
    kept = rows(
        built,
        "select text from documents join verdicts using (doc_key) where kept and documents.language = ?",
        language,
    )
    assert sorted(text for (text,) in kept) == sorted(articles(language))


def test_each_stage_of_the_demo_acts(built):
    reasons = dict(
        rows(built, "select url, filter_reason from documents join verdicts using (doc_key)")
    )
    assert reasons["https://porn.example/fra"] == "blocked_url"
    assert reasons["https://logs.example/ids"] == "no_language"
    assert reasons["https://deals.example/fra"].endswith(("_gram", "_grams"))
    assert reasons["https://shop.example/fra"] is not None
    assert {reason for url, reason in reasons.items() if "mirror" in url or "digest" in url} == {
        "duplicate"
    }
    assert rows(built, "select distinct reason from skipped_records") == [("http_404",)]
    assert rows(
        built,
        "select minhash_cluster_size, weight from verdicts where kept and language = 'fra_Latn' order by all",
    ) == [(1, 1), (1, 1), (2, 3), (3, 3)]


def test_the_export_has_fineweb2s_layout_and_finished_text(built):
    exported = pq.read_table(built.folder / "corpus/data/tha_Thai/train")
    assert exported.column_names[:11] == [
        "text",
        "id",
        "dump",
        "url",
        "date",
        "file_path",
        "language",
        "language_score",
        "language_script",
        "minhash_cluster_size",
        "top_langs",
    ]
    expected = [
        text.replace("redaction@journal.example", "email@example.com")
        for text in articles("tha_Thai")
    ]
    assert sorted(exported["text"].to_pylist()) == sorted(expected) != sorted(articles("tha_Thai"))
    first = exported.to_pylist()[0]
    assert (first["language"], first["language_script"], first["date"]) == (
        "tha",
        "Thai",
        "2024-05-01T12:00:00Z",
    )
    assert first["top_langs"] == f'{{"tha_Thai_score": {first["language_score"]}}}'


def test_rehydration_writes_each_document_weight_times_shuffled(built_copy):
    result = cli("export", "--rehydrate", "-w", built_copy.folder)
    assert result.exit_code == 0 and "repeats nothing in eng_Latn, und_Latn, where" in result.stderr
    neighbours = 0
    for language in demo.texts():
        ids = pq.read_table(built_copy.folder / f"corpus/data/{language}/train")["id"].to_pylist()
        weights = rows(
            built_copy, "select id, weight from verdicts where kept and language = ?", language
        )
        assert sorted(ids) == sorted(name for name, weight in weights for _ in range(weight))
        neighbours += sum(ids[at] == ids[at + 1] for at in range(len(ids) - 1))
    # Unshuffled, there would be 36.
    assert neighbours < 25


@pytest.mark.parametrize("has_parser", [True, False])
def test_the_demo_command_shows_our_recipe_and_what_to_look_at(
    has_parser, tmp_path, monkeypatch, full_size
):
    if not full_size:
        french = {"fra_Latn": demo.texts()["fra_Latn"]}
        monkeypatch.setattr(demo, "texts", lambda: french)
    if not has_parser:
        monkeypatch.setattr(improvements, "find_spec", lambda _: None)
    folder = tmp_path / "the demo"
    result = cli("demo", "-w", folder, "--workers", 1)
    assert "synthetic" in result.stderr and "1 phone number" in result.stderr
    lines = result.stdout.splitlines()
    funnel = {line[:8]: line.split()[1:8] for line in lines}
    assert funnel["fra_Latn"] == ["11", "10", "10", "10", "10", "7", "4"]
    assert funnel["tpi_Latn"] == ["3"] * 7
    assert f"Corpus: {folder / 'corpus'}" in lines
    assert rows(Corpus(folder), "select distinct repair from repairs order by all") == [
        ("repeated_passages",),
        ("site_lines",),
    ]

    commands = [shlex.split(line)[1:] for line in lines if line.startswith("  fineduck ")]
    expected = [
        "Removed by opted_out",
        "- The Valley Gazette depends",
        "% like the survivor",
        "CC-BY-4.0",
        "+1-202-555-0100, or write to email@example.com",
        "blocked_url",
    ]
    for command, sight in list(zip(commands, expected, strict=True))[: None if full_size else 1]:
        assert sight in cli(*command).stdout

    monkeypatch.setattr(invocation, "invoke", None)
    assert cli("demo", "-w", folder, "--workers", 1).stdout == result.stdout


@pytest.mark.unabridged
def test_workers_in_processes_of_their_own_give_what_the_shortcut_gives(built, tmp_path):
    pages = rows(
        built, "select url, text from documents where language in ('hin_Deva', 'tel_Telu')"
    )
    (tmp_path / "a.warc.gz").write_bytes(
        b"".join(warc_record(url, page(text)) for url, text in pages)
    )
    corpus = Corpus(tmp_path / "workspace", workers=2)
    corpus.ingest(tmp_path / "a.warc.gz")
    signals = """select * exclude (doc_key, id, date) from workspace.signals
        where language in ('hin_Deva', 'tel_Telu') order by url"""
    assert rows(corpus, signals) == rows(built, signals) != []


@pytest.mark.unabridged
def test_a_changed_threshold_rebuilds_only_what_follows_it_in_that_language(built, built_copy):
    before = written(built_copy)
    settings = {"languages": {"Swahili": {"thresholds": {"gopher_short_doc": 5000}}}}
    assert built_copy.build(settings=settings) == ["swh_Latn"]
    touched = changed(before, written(built_copy))
    assert {language for _, language in touched} == {"swh_Latn"}
    assert not {"int_early_links", "int_word_hits", "threshold_candidates"} & {
        model for model, _ in touched
    }
    assert rows(built_copy, "select documents from languages where language = 'swh_Latn'") == [(0,)]
    assert rows(
        built_copy,
        "select threshold, source from thresholds where language = 'swh_Latn' and rule = 'gopher_short_doc'",
    ) == [(5000, "override")]

    partial = table_rows(built_copy)
    (built_copy.folder / "tables/built.json").unlink()
    assert len(built_copy.build()) == 11
    assert table_rows(built_copy) == partial
    assert built_copy.build() == []
    # dbt has now built all of these, and the shortcut built the others.
    for name, found in table_rows(built).items():
        others = [[row for row in each if "swh_Latn" not in row] for each in (found, partial[name])]
        assert others[0] == others[1], name


def test_a_new_rule_is_one_row_in_the_workspaces_seed(built_copy):
    seed = (ROOT / "seeds/rules.csv").read_text("utf-8")
    (built_copy.folder / "seeds/rules.csv").write_text(
        seed + "few_lines,gopher,lines,below,4,Under four lines.\n"
    )
    built_copy.build(["fr"])
    assert rows(
        built_copy,
        "select language, count(*) from verdicts where filter_reason = 'few_lines' group by all",
    ) == [("fra_Latn", 4)]


@pytest.mark.unabridged
def test_a_failing_data_test_publishes_and_exports_nothing(built_copy):
    (shard,) = (built_copy.folder / "signals").glob("*.parquet")
    signals = pq.read_table(shard)
    pq.write_table(signals.take([*range(len(signals)), 0]), shard)
    Workspace(built_copy.folder).ledger.adopt([shard])
    (built_copy.folder / "tables/built.json").unlink()
    before = written(built_copy)
    assert "the build failed" in error_of(cli("export", "--rehydrate", "-w", built_copy.folder))
    assert written(built_copy) == before
    assert len(pq.read_table(built_copy.folder / "corpus/data/fra_Latn/train")) == 4


def test_the_test_split_is_about_one_percent_by_text_and_never_repeated(tmp_path, capsys):
    words = " ".join(articles("swh_Latn")).split()
    texts = [" ".join(random.Random(at).sample(words, 70)) + "." for at in range(3000)]
    source = write_jsonl(tmp_path / "a.jsonl", [{"text": text, "language": "sw"} for text in texts])
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.run(source, settings={"lid": "input", "export": {"rehydrate": True}})
    assert "--rehydrate repeats nothing in swh_Latn" in capsys.readouterr().err
    in_test = {
        text
        for (text,) in rows(
            corpus, "select text from documents join verdicts using (doc_key) where split = 'test'"
        )
    }
    assert in_test == {
        text for text in texts if xxhash.xxh3_64_intdigest(text.encode()) < 2**64 / 100
    }
    assert 15 < len(in_test) < 45
    exported = pq.read_table(corpus.folder / "corpus/data/swh_Latn/test")
    assert len(exported) == len(set(exported["id"].to_pylist())) > 0
    assert set(exported["weight"].to_pylist()) == {1}


def test_a_language_that_is_not_there_is_refused_by_name(built_copy):
    with pytest.raises(FineduckError, match="no documents in deu_Latn"):
        built_copy.build(["German"])


@pytest.mark.parametrize("face", ["command", "api"])
def test_a_takedown_at_export_leaves_the_report_too(built_copy, tmp_path, face):
    (path := tmp_path / "takedowns.txt").write_text("shop.example\n")
    assert "shop.example/fra" in built_copy.report().read_text("utf-8")
    if face == "api":
        built_copy.export(["fr"], settings={"blocklist": path})
    else:
        result = cli("export", "--blocklist", path, "--language", "fr", "-w", built_copy.folder)
        assert result.exit_code == 0
    assert "shop.example/fra" not in (built_copy.folder / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    "setting",
    [
        {"languages": {"fr": {"recipe": "fineweb"}}},
        {"languages": {"fr": {"tokenizer": "icu"}}},
        {"dedup": {"bands": 20}},
        {"extractor": "resiliparse"},
    ],
)
def test_bare_dbt_refuses_signals_that_the_settings_outdate(built_copy, setting):
    workspace = Workspace(built_copy.folder)
    workspace.change(setting)
    workspace.save_settings()
    with (
        pytest.raises(FineduckError, match="Run `fineduck ingest`"),
        bare_session(Pipeline(workspace.folder)),
    ):
        pass


def test_the_funnel_counts_edited_words_from_the_editor_on(tmp_path):
    texts = [f"{text}\nWe use cookies on this site." for text in articles("eng_Latn")]
    source = write_jsonl(tmp_path / "a.jsonl", [{"text": text} for text in [*texts, texts[0]]])
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(source)
    corpus.build()
    found = rows(
        corpus,
        "select filter_reason, len(words(text, 'en')), len(words(edited_text, 'en')) "
        "from documents join verdicts using (doc_key, language) where language = 'eng_Latn'",
    )
    assert [row[0] for row in found].count("duplicate") == 1
    funnel = dict(rows(corpus, "select stage, words from funnel where language = 'eng_Latn'"))
    assert funnel["gopher"] == sum(row[1] for row in found)
    assert (
        funnel["c4"]
        == funnel["fineweb"]
        == sum(row[2] for row in found)
        == funnel["gopher"] - 5 * 7
    )
    ((left,),) = rows(
        corpus, "select len(words(edited_text, 'en')) from documents where position = 2"
    )
    assert [(edit.editor, edit.words) for edit in corpus.explain("a.jsonl:2")[0].edits] == [
        ("c4", left)
    ]


def test_a_blocklist_that_can_see_no_url_says_so(tmp_path):
    source = write_jsonl(
        tmp_path / "a.jsonl", [{"text": articles("swh_Latn")[0], "link": "https://a.example"}]
    )
    (tmp_path / "list.txt").write_text("a.example\n")
    result = cli("run", source, "--blocklist", tmp_path / "list.txt", "-w", tmp_path / "workspace")
    assert "No document has a URL" in result.stderr


def test_sql_tells_of_tables_older_than_the_settings(built_copy):
    assert cli("sql", "select 1", "-w", built_copy.folder).stderr == ""
    with (built_copy.folder / "fineduck.toml").open("a") as settings:
        settings.write("\n[languages.fr.thresholds]\nlist_ratio = 0.5\n")
    assert "the tables of fra_Latn are" in cli("sql", "select 1", "-w", built_copy.folder).stderr

    with (built_copy.folder / "fineduck.toml").open("a") as settings:
        settings.write('blocklist = ["a.txt"]\n')
    assert "belongs at the top" in error_of(cli("build", "-w", built_copy.folder))
