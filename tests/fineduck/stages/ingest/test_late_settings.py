"""A setting that only the ingest reads gives a fresh run's result, whenever it is given."""

import json

import pytest

from fineduck import Corpus, FineduckError
from fineduck.store.workspace import Workspace
from tests.extract import makers
from tests.extract.support import FRENCH, SWAHILI, exported, members, saved, stored
from tests.support import cli, error_of, rows, warc_record, write_jsonl

STORED = "select doc_key, id, text, url, date, dump, declared_language from workspace.documents order by all"


def table(path, texts=FRENCH):
    own = (
        {
            "text": text,
            "summary": text[:300],
            "link": f"https://site{at}.example/{path.stem}",
            "key": f"k{at}",
            "seen": "2024-05-18",
            "batch": "spring",
            "tongue": "fr",
            "meta": {"page": f"https://inner.example/{at}"},
        }
        for at, text in enumerate(texts)
    )
    return write_jsonl(path, own)


@pytest.mark.parametrize("command", ["run", "build", "export"])
def test_a_late_url_column_lets_the_blocklist_block(corpus, tmp_path, command):
    listed = saved(tmp_path / "list.txt", "site0.example\n")
    cli("run", table(tmp_path / "a.jsonl"), "--blocklist", listed, "--workers", 1)
    if command == "run":
        result = cli("run", "--url-column", "link", "--workers", 1)
    else:
        with (corpus.folder / "fineduck.toml").open("a") as file:
            file.write('\n[columns]\nurl = "link"\n')
        result = cli(command, "--workers", 1)
    assert result.exit_code == 0
    assert rows(corpus, "select count(*) from verdicts where filter_reason = 'blocked_url'") == [
        (1,)
    ]
    assert "Reading" not in cli("export", "--workers", 1).stderr
    found = exported(corpus.folder / "corpus").values()
    assert sorted(row["text"] for each in found for row in each) == sorted(FRENCH[1:])
    assert len(list(corpus.folder.glob("documents/*.parquet"))) == 1 and corpus.check() == []


@pytest.mark.parametrize(
    "columns",
    [
        {"text": "summary"},
        {"id": "Key", "date": "seen"},
        {"dump": "batch"},
        {"language": "tongue"},
        {"url": "page"},
        {"url": "meta.page"},
    ],
    ids=str,
)
def test_each_column_can_be_named_late_and_taken_back(corpus, tmp_path, columns):
    paths = [table(tmp_path / f"{at}.jsonl", [text]) for at, text in enumerate(FRENCH + SWAHILI)]
    fresh = Corpus(tmp_path / "fresh", workers=1)
    fresh.ingest(paths, settings={"columns": columns})
    corpus.ingest(paths)
    before = rows(corpus, STORED)
    corpus.ingest(settings={"columns": columns})
    assert before != rows(corpus, STORED) == rows(fresh, STORED)
    corpus.ingest(settings={"columns": dict.fromkeys(columns)})
    assert rows(corpus, STORED) == before


def test_a_build_applies_the_date_order_and_archived_pdfs(corpus, tmp_path):
    pdf = warc_record(
        "https://example.org/a.pdf",
        makers.typeset(FRENCH[1].split("\n")),
        headers={"Content-Type": "application/pdf"},
    )
    paths = [
        write_jsonl(tmp_path / "a.jsonl", [{"text": FRENCH[0], "date": "01/02/2024"}]),
        saved(tmp_path / "a.warc.gz", pdf),
    ]
    later = {"date_order": "mdy", "archived_pdfs": True}
    fresh = Corpus(tmp_path / "fresh", workers=1)
    fresh.ingest(paths, settings=later)
    corpus.ingest(paths, settings={"date_order": "dmy"})
    corpus.build(settings=later)
    assert rows(corpus, STORED) == rows(fresh, STORED) and len(rows(corpus, "from verdicts")) == 2


def test_an_option_without_inputs_is_for_them_all(corpus, tmp_path):
    corpus.ingest(saved(tmp_path / "a.txt", "un\n\ndeux"))
    assert cli("ingest", "--split-text", "blank-lines", "--dump", "spring").exit_code == 0
    assert (stored(corpus), stored(corpus, "dump")) == (["deux", "un"], ["spring"] * 2)


def test_an_input_that_is_gone_stops_the_export_only_if_the_setting_bears_on_it(corpus, tmp_path):
    others = [
        saved(tmp_path / "a.warc.gz", b"".join(members(SWAHILI[:1]))),
        write_jsonl(tmp_path / "b.jsonl", [{"text": SWAHILI[1], "stars": 3}]),
    ]
    corpus.ingest(others, path := table(tmp_path / "a.jsonl"))
    for each in (*others, path):
        each.unlink()
    with pytest.raises(FineduckError, match=r"need .*a\.jsonl read again, but it is gone"):
        corpus.export(settings={"columns": {"url": "link"}})
    assert not (corpus.folder / "corpus").exists()
    assert "link" not in (corpus.folder / "fineduck.toml").read_text()

    table(path)
    corpus.build(settings={"columns": {"url": "link"}, "date_order": "dmy"})
    assert rows(corpus, "select count(url), count(*) from documents") == [(5, 6)]


def test_a_misspelled_column_is_refused(corpus, tmp_path):
    corpus.ingest(table(tmp_path / "a.jsonl"))
    for name in ("lnik", "meta.lnik"):
        assert f"no input has a column '{name}'" in error_of(cli("ingest", "--url-column", name))
    assert "no column 'lnik'" in error_of(
        cli("ingest", tmp_path / "a.jsonl", "--url-column", "lnik")
    )
    assert "lnik" not in (corpus.folder / "fineduck.toml").read_text()


def test_an_order_that_comes_with_one_input_leaves_another_its_own(corpus, tmp_path):
    def months():
        corpus.ingest()
        return [month for (month,) in rows(corpus, "select month(date) from documents order by id")]

    for name, order in (("a", "dmy"), ("b", "mdy")):
        row = {"id": name, "text": name, "date": "01/02/2024"}
        corpus.ingest(
            write_jsonl(tmp_path / f"{name}.jsonl", [row]), settings={"date_order": order}
        )
    assert months() == [2, 1]
    corpus.forget(tmp_path / "b.jsonl")
    assert months() == [2]
    corpus.ingest(settings={"date_order": "mdy"})
    assert months() == [1]


@pytest.mark.parametrize("first", [{}, {"url": "key"}])
def test_a_column_that_an_earlier_release_only_saved_is_applied(corpus, tmp_path, first):
    corpus.ingest(table(tmp_path / "a.jsonl"), settings={"columns": first})
    workspace = Workspace(corpus.folder)
    with workspace.lock():
        (path,) = workspace.documents.glob("inputs/*.json")
        file = json.loads(path.read_text())
        for entry in file["inputs"].values():
            del entry["settings"]
        workspace.ledger.write_json(path, file)
        workspace.change({"format": 2, "columns": {"url": "link"}})
        workspace.save_settings()
    corpus.build()
    assert stored(corpus, "url") == [f"https://site{at}.example/a" for at in range(4)]
