import json
import shutil

import pytest

from fineduck import Corpus, FineduckError, demo
from tests.support import articles, cli, error_of, rows, write_jsonl

SLUG = demo.texts()["fra_Latn"]["articles"][0]["slug"]
ORIGINAL, COPY = (f"https://{site}.example/fra/{SLUG}" for site in ("journal", "digest"))


def shown(corpus, name):
    result = cli("explain", "-w", corpus.folder, name)
    assert result.exit_code == 0
    return result.stdout


def test_a_duplicate_names_its_cluster_and_survivor(built):
    (copy,), (original,) = built.explain(COPY), built.explain(ORIGINAL)
    assert (copy.outcome, copy.filter_reason, copy.weight) == ("removed", "duplicate", None)
    assert (copy.minhash_cluster_size, copy.duplicate_of) == (3, original.id)
    assert [(each.url, each.is_survivor) for each in copy.cluster[:2]] == [
        (ORIGINAL, True),
        (COPY, False),
    ]
    assert (original.outcome, original.split, original.language) == ("kept", "train", "fra_Latn")
    assert [(original.weight,)] == rows(
        built, "select weight from verdicts where id = ?", original.id
    )
    assert original.language_scores["fra_Latn"] == original.language_score > 0.9
    assert f"survivor   {ORIGINAL} (kept)" in shown(built, COPY)


def test_every_result_agrees_with_the_value_and_threshold_beside_it(built):
    query = "select min(doc_key)::varchar, filter_reason from verdicts group by all"
    for key, reason in rows(built, query):
        (document,) = built.explain(key)
        assert [step.step for step in document.steps if step.result == "removed"] == [
            reason
        ] * bool(reason)
        compared = [
            step
            for step in document.steps
            if step.metric and step.result in {"passes", "fails", "removed"}
        ]
        assert len(compared) > 10
        for step in compared:
            is_past = (
                step.value < step.threshold
                if step.direction == "below"
                else step.value > step.threshold
            )
            assert is_past == (step.result != "passes"), step


def test_the_text_sets_each_value_beside_its_threshold_and_origin(built):
    url = "https://library.example/eng"
    ((words,),) = rows(built, "select content_words from signals where url = ?", url)
    lines = [" ".join(line.split()) for line in shown(built, url).splitlines()]
    assert lines[0] == "Removed by top_4_gram: One run of 4 words covers too much of the text."
    assert f"gopher_short_doc FAILS {words} < 50 the English value" in lines
    assert "cluster none: it was removed before deduplication" in lines


def test_a_blocked_page_names_the_list_and_claims_no_later_check(built):
    (document,) = built.explain("https://porn.example/fra")
    assert (document.filter_reason, document.detail) == ("blocked_url", "banned_words lists porn")
    results = {step.step: step.result for step in document.steps}
    assert results["language_score"] == results["duplicate"] == "not_reached"


def test_a_skipped_record_is_explained(built):
    url = "https://journal.example/fra/missing"
    (record,) = built.explain(url)
    assert record.outcome == "skipped"
    assert "404" in record.reason
    assert built.explain(f"demo.warc.gz:{record.position}") == [record]
    assert shown(built, url).startswith(f"Skipped, so it gave no document: {record.reason}")


def test_a_document_is_found_however_it_is_named(built):
    (document,) = built.explain(ORIGINAL)
    for name in [
        document.id,
        document.id.strip("<>"),
        document.doc_key,
        f" http://www.journal.example/fra/{SLUG}/#top ",
        f"demo.warc.gz:{document.position}",
        f"{document.source}:{document.position}",
    ]:
        assert [each.doc_key for each in built.explain(name)] == [document.doc_key], name


@pytest.mark.parametrize("name", ["journal.example/fra", "emo.warc.gz:1", "' or true --", "%", ""])
def test_a_part_of_a_name_finds_nothing(built, name):
    assert "no document or skipped record" in error_of(cli("explain", "-w", built.folder, name))


def test_json_is_an_array_of_what_the_api_gives(built):
    (found,) = json.loads(cli("explain", "-w", built.folder, COPY, "--format", "json").stdout)
    assert found["date"] == "2024-05-03T12:00:00"
    assert found["steps"] == [vars(step) for step in built.explain(COPY)[0].steps]


def test_outdated_tables_are_explained_with_a_warning(built_copy):
    with (built_copy.folder / "fineduck.toml").open("a") as file:
        file.write("\n[languages.fr.thresholds]\nlist_ratio = 0.001\n")
    result = cli("explain", "-w", built_copy.folder, ORIGINAL)
    assert result.stdout.startswith("Kept")
    assert "the tables of fra_Latn are missing or older" in result.stderr
    assert cli("explain", "-w", built_copy.folder, "https://shop.example/rus").stderr == ""

    shutil.rmtree(built_copy.folder / "tables")
    with pytest.raises(FineduckError, match="fineduck build"):
        built_copy.explain(ORIGINAL)


def test_records_that_share_an_id_are_all_shown_as_plain_text(tmp_path):
    name = "it's {{ x }}\x1b[2J"
    records = [
        {"id": name, "text": text, "date": f"2024-01-0{3 - at}", "language": "fra_Latn"}
        for at, text in enumerate(articles("fra_Latn")[:2])
    ]
    corpus = Corpus(tmp_path / "workspace", workers=1)
    path = write_jsonl(
        tmp_path / "in.jsonl", [*records, {"id": name, "text": None, "language": "fr"}]
    )
    corpus.ingest(path, settings={"lid": "input"})
    assert corpus.explain("in.jsonl:3")[0].outcome == "skipped"
    corpus.build()

    assert [each.position for each in corpus.explain(name)] == [2, 1, 3]
    result = cli("explain", "-w", corpus.folder, name, "--limit", "2")
    assert "3 records match" in result.stderr
    assert result.stdout.count("it's {{ x }}\\x1b[2J") == 2
