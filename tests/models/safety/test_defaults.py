"""With no option, under any recipe and in an earlier release's workspace, nothing private is published."""

import json
import re

import pytest

from fineduck import Corpus
from tests.extract.rights.support import PACKAGES, epub
from tests.extract.support import saved
from tests.fineduck.stages.ablate.support import PRESET
from tests.models.recipe.support import built, paragraphs, record
from tests.models.safety.support import RECIPES, all_text, reasons
from tests.stored.support import unpacked
from tests.support import ROOT, cli, rows, write_jsonl

PRIVATE = [
    "+254 712 345 678",
    "DE89 3704 0044 0532 0130 00",
    "5555 5555 5555 4444",
    "nywila7",
    "Imekataliwa",
]
PAGES = [
    record("numbers", ["Simu {}, benki {}, kadi {}.".format(*PRIVATE), *paragraphs(1)]),
    record("password", paragraphs(2), url=f"https://ali:{PRIVATE[3]}@a.example/a"),
    record(f"ftp://ali:{PRIVATE[3]}@b.example/a", paragraphs(4), url=None),
    record("opted", [f"{PRIVATE[4]} kabisa hapa.", *paragraphs(3)], robotstxt="disallowed"),
]


def leaks(*places):
    text = all_text(*places)
    return [each for each in PRIVATE if each in text]


@pytest.mark.parametrize("recipe", [*RECIPES, "mine"])
def test_opt_outs_and_numbers_stay_out_until_they_are_asked_for(tmp_path, recipe):
    recipes = (
        ROOT / "seeds/recipes.csv"
    ).read_text() + "mine,global,false,url language dedup,Mine.\n"
    saved(tmp_path / "workspace/seeds/recipes.csv", recipes)
    corpus = built(tmp_path, PAGES, recipe=recipe)
    corpus.export(settings={"export": {"removed": True}})
    assert leaks(corpus.folder / "corpus") == []
    assert (
        cli("export", "-w", corpus.folder, "--ignore-opt-outs", "--no-wider-masking").exit_code == 0
    )
    assert leaks(corpus.folder / "corpus") == PRIVATE


def test_the_papers_command_is_accepted():
    (command,) = re.findall(
        r"fineduck run (.*--ignore-opt-outs.*)", (ROOT / "docs/method.md").read_text()
    )
    assert "--no-wider-masking" in command
    assert cli("run", *command.split(), "--help").exit_code == 0


def test_the_report_and_a_review_are_masked_like_the_corpus(tmp_path):
    twice = [*PAGES, *({**each, "id": f"{each['id']}2"} for each in PAGES)]
    rule = {"asked": "url like '%ali.juma@kazi.co.ke%' or id = 'simu +254 712 345 678'"}
    corpus = built(tmp_path, twice, remove_where=rule)
    corpus.run()
    pages = [corpus.folder / "report.html", corpus.review_page(tmp_path / "review.html")]
    assert leaks(*pages, corpus.folder / "corpus") == []
    assert all("4111-1111-1111-1111" in all_text(page) for page in pages)
    assert "ali.juma" not in all_text(pages[0], corpus.folder / "corpus")


def test_an_ablations_samples_are_masked_like_the_corpus(tmp_path):
    corpus = built(tmp_path, [*PAGES, record("/home/ali/barua.txt", paragraphs(5), url=None)])
    corpus.export()
    preset = saved(tmp_path / "micro.toml", PRESET.replace("tokens = 640", "tokens = 64_000"))
    samples = corpus.ablate("swh_Latn", variants=["language"], preset=preset, train=False).samples
    shown = "select distinct id, url, text from read_parquet(?) order by all"
    sampled = rows(corpus, shown, [f"{each.folder}/documents.parquet" for each in samples])
    assert len(sampled) == 4
    assert sampled == rows(corpus, shown, f"{corpus.folder}/corpus/data/*/*/*.parquet")
    assert leaks(corpus.folder / "ablations") == []


def test_a_report_of_outdated_tables_quotes_nothing(tmp_path):
    listed = saved(tmp_path / "list.txt", "")
    corpus = built(tmp_path, [record("only", paragraphs(1))], blocklist=[str(listed)])
    assert paragraphs(1)[0][:50] in all_text(corpus.report())
    saved(listed, "only.example")
    assert paragraphs(1)[0][:50] not in all_text(corpus.report())


def as_format_2(corpus, *replacements):
    settings = corpus.folder / "fineduck.toml"
    text = settings.read_text()
    for old, new in [("format = 3", "format = 2"), *replacements]:
        text = text.replace(old, new)
    settings.write_text(text)
    return Corpus(corpus.folder, workers=1)


@pytest.mark.parametrize(
    "said", ["", "[export]\nwider_masking = false\n[thresholds]\nopted_out = 'off'\n"]
)
def test_an_earlier_workspace_is_safe_unless_it_said_otherwise(tmp_path, said):
    saved(tmp_path / "workspace/fineduck.toml", f"format = 2\nlid = 'input'\n{said}")
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.run(write_jsonl(tmp_path / "a.jsonl", PAGES), settings={"export": {"removed": True}})
    assert leaks(corpus.folder / "corpus") == (PRIVATE if said else [])


def test_a_users_rule_with_the_name_of_a_new_step_goes_on_under_another(tmp_path, capsys):
    rules = {"xx": "host = 'numbers.example'", "later": "words > 0 and host = 'numbers.example'"}
    corpus = built(tmp_path, PAGES, remove_where=rules, thresholds={"xx": 1})
    corpus = as_format_2(corpus, ("xx", "opted_out"))
    corpus.build()
    removed = {name: reason for name, reason in reasons(corpus).items() if reason}
    assert removed == {"numbers": "own_opted_out", "opted": "opted_out"}
    assert "your rule of that name is own_opted_out" in capsys.readouterr().err


def test_the_labels_of_format_2_are_tied_to_their_records(tmp_path):
    corpus, _ = unpacked(2, tmp_path)
    (path, *_) = sorted(corpus.folder.glob("labels/*.jsonl"))
    first, *others = map(json.loads, path.read_text().splitlines())
    # As if the extractor had been changed since.
    write_jsonl(path, [first | {"text_hash": 1}, *others])
    tied = "select count(*), count(documents.id) from labels left join stg_documents as documents using (record, id)"
    ((labels, found),) = rows(corpus, tied)
    assert labels == found > 1
    assert rows(corpus, "select count(*) > 0 from verdicts where is_withheld") == [(True,)]
    assert corpus.report().exists()


def test_an_export_after_the_upgrade_reads_the_opt_outs_that_were_not_stored(
    tmp_path, monkeypatch, capsys
):
    books = [
        saved(tmp_path / name / f"{name}.epub", epub(*PACKAGES[name][1:]))
        for name in ("three", "two")
    ]
    corpus = Corpus(tmp_path / "workspace", workers=1)
    with monkeypatch.context() as earlier:
        earlier.setattr("fineduck.extract.documents.epub.reservation_of", lambda _: None)
        earlier.setattr("fineduck.stages.ingest.storing.code_version", lambda: "")
        corpus.run(*books)
    assert "opted_out" not in reasons(corpus).values()
    books[1].unlink()
    as_format_2(corpus).export()
    assert [name for name, reason in reasons(corpus).items() if reason == "opted_out"] == [
        "three.epub"
    ]
    assert (
        f"an earlier release read {books[1].parent}, which may hold opt-outs"
        in capsys.readouterr().err
    )
