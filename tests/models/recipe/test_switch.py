"""One remembered switch, what-if for it, and the warning of a rule that takes too much."""

import re
import shlex

import pytest

from fineduck import Corpus, FineduckError
from fineduck.config import improvements
from fineduck.store.queries import recipes
from fineduck.store.workspace import Workspace
from tests.models.recipe.repair_pages import ADVERT, FOOTER, MENU, RECORDS
from tests.models.recipe.support import built, final_texts, paragraphs, record
from tests.support import ROOT, articles, cli, page, rows, warc_record, write_jsonl

KEPT = "select sum(documents), sum(words) from languages"


def settings_of(tmp_path, text):
    (tmp_path / "fineduck.toml").write_text(text)
    return Workspace(tmp_path).settings


@pytest.mark.parametrize(
    ("text", "extractor", "english"),
    [
        ("", "trafilatura", "fineweb"),
        ('recipe = "fineweb2"', "trafilatura", "fineweb"),
        ('recipe = "fineduck"', "builtin", "fineduck"),
        ('recipe = "fineduck"\nextractor = "trafilatura"', "trafilatura", "fineduck"),
        ('recipe = "fineduck"\n[languages.en]\nrecipe = "fineweb"', "builtin", "fineweb"),
    ],
)
def test_the_recipe_brings_its_extractor_unless_one_is_named(tmp_path, text, extractor, english):
    assert settings_of(tmp_path, text).extractor == extractor
    assert recipes.of(Workspace(tmp_path))("eng_Latn").name == english


@pytest.mark.parametrize(
    ("text", "french", "others"),
    [
        ("", {"opted_out": 1}, {"opted_out": 1}),
        (
            '[thresholds]\nopted_out = "off"\n[languages.fr.thresholds]\nsite_lines = 5',
            {"site_lines": 5},
            {},
        ),
        # A condition keeps its name, and its switch turns no repair on.
        (
            '[remove_where]\nmenu_ends = "words < 5"\n[thresholds]\nmenu_ends = 1',
            {"opted_out": 1},
            {"opted_out": 1},
        ),
    ],
)
def test_improvements_are_known_for_any_language_before_a_build(tmp_path, text, french, others):
    settings_of(tmp_path, text)
    recipe_of = recipes.of(Workspace(tmp_path))
    assert recipe_of("fra_Latn").improvements == french
    assert (recipe_of("tha_Thai").name, recipe_of("tha_Thai").improvements) == ("fineweb2", others)


def test_it_works_where_the_built_in_extractor_cannot(tmp_path, monkeypatch):
    monkeypatch.setattr(improvements, "find_spec", lambda _: None)
    assert settings_of(tmp_path, 'recipe = "fineduck"').extractor == "trafilatura"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('recipe = "finduck"', "unknown recipe 'finduck'.*fineduck"),
        ("[thresholds]\nsite_lines = 1", "site_lines is 1. Give a whole number from 2"),
        ("[thresholds]\nmenu_ends = 2.5", "whole number"),
        ("[thresholds]\nduplicate_check = 80", "from 0 to 1"),
    ],
)
def test_bad_settings_are_refused(tmp_path, text, message):
    with pytest.raises(FineduckError, match=message):
        settings_of(tmp_path, text)


@pytest.mark.parametrize("seed", ["rules", "recipes", "recipe_rules"])
def test_a_seed_from_before_the_recipe_serves_the_others_and_says_what_it_lacks(tmp_path, seed):
    lines = (ROOT / f"seeds/{seed}.csv").read_text().splitlines(keepends=True)
    (tmp_path / "seeds").mkdir()
    older = (line for line in lines if not re.match(r"fineduck,|\w+,prose,", line))
    (tmp_path / f"seeds/{seed}.csv").write_text("".join(older))
    assert settings_of(tmp_path, "").recipe == "fineweb2"
    with pytest.raises(FineduckError, match=f"{seed}.csv lacks the rows of the recipe fineduck"):
        settings_of(tmp_path, 'recipe = "fineduck"')


def predicted(corpus, *arguments, **options):
    """Return the totals that what-if gives, having checked that it changes nothing."""
    files = {path: path.read_bytes() for path in corpus.folder.rglob("*") if path.is_file()}
    totals = corpus.what_if(*arguments, **options).languages
    assert files == {path: path.read_bytes() for path in corpus.folder.rglob("*") if path.is_file()}
    return [(sum(row.documents_after for row in totals), sum(row.words_after for row in totals))]


def test_what_if_foretells_the_switch_of_a_workspace_of_pages(tmp_path):
    texts = [f"{text}\n{FOOTER}" for text in articles("swh_Latn")]
    texts[0] = "\n".join(f"“{line}”" for line in texts[0].split("\n"))
    pages = (warc_record(f"https://a.example/{at}", page(text)) for at, text in enumerate(texts))
    (crawl := tmp_path / "a.warc.gz").write_bytes(b"".join(pages))
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(crawl)
    corpus.build()
    before, after = rows(corpus, KEPT), predicted(corpus, recipe="fineduck")
    assert (before[0][0], after[0][0]) == (3, 4)

    assert "Reading 1 input" in cli("build", "--recipe", "fineduck", "-w", corpus.folder).stderr
    assert rows(corpus, KEPT) == after
    assert "Words cut by repairs" in cli("run", "--recipe", "FineDuck", "-w", corpus.folder).stdout
    assert rows(corpus, KEPT) == after
    assert rows(corpus, "select count(extractor_confidence) from signals") == [(4,)]

    crawl.unlink()
    result = cli("what-if", "--recipe", "fineweb2", "-w", corpus.folder)
    assert "is not on this disk" in result.stderr and "Lost to line_punct_ratio" in result.stdout


def test_what_if_finds_a_file_that_a_setting_names_beside_the_workspace(tmp_path):
    hosts = ["a.example", "a.example", "a.example", "b.example"]
    texts = zip(hosts, articles("swh_Latn"), strict=True)
    records = [{"text": text, "url": f"https://{host}/{len(text)}"} for host, text in texts]
    (tmp_path / "block.txt").write_text("b.example\n")
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(
        write_jsonl(tmp_path / "a.jsonl", records), settings={"blocklist": "../block.txt"}
    )
    corpus.build()
    after = predicted(corpus, recipe="fineduck")
    corpus.build(settings={"recipe": "fineduck"})
    assert rows(corpus, KEPT) == after and after[0][0] == 3


def test_each_part_is_turned_off_or_on_alone_as_what_if_says(tmp_path):
    chosen = [each for each in RECORDS if each["id"].startswith(("news", "menus"))]
    corpus = built(tmp_path, chosen)
    before, after = rows(corpus, KEPT), predicted(corpus, {"site_lines": "off"})
    corpus.build(settings={"thresholds": {"site_lines": "off"}})
    texts = final_texts(corpus)
    assert before != after == rows(corpus, KEPT)
    assert ADVERT in texts["news0"] and MENU[0] not in texts["menus"]

    corpus.build(settings={"recipe": "fineweb2", "thresholds": {"site_lines": 3}})
    texts = final_texts(corpus)
    assert ADVERT not in texts["news0"] and MENU[0] in texts["menus"]
    assert rows(corpus, "select count(prose_share) from signals") == [(0,)]
    corpus.build(settings={"remove_where": {"choppy": "prose_share < 0.99"}})
    assert rows(corpus, "select id from verdicts where 'choppy' in failed_rules") == [("menus",)]


def test_a_rule_that_takes_much_of_one_input_is_named_with_a_command(tmp_path):
    def crawl(name, count, ending):
        lines = ([line + ending for line in paragraphs(f"{name}{at}")] for at in range(count))
        records = [record(f"{name}{at}", own) for at, own in enumerate(lines)]
        return write_jsonl(tmp_path / f"{name}.jsonl", records)

    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(crawl("plain", 100, ""), crawl("spaced", 20, " "), settings={"lid": "input"})
    corpus.build()
    query = "select message from warnings where kind = 'harsh_rule'"
    ((message,),) = rows(corpus, query)
    assert re.match(r"line_punct_ratio removes 100% of .*spaced.jsonl, and 0% of", message)
    command = shlex.split(message.partition("with: fineduck ")[2])
    assert re.search(r"documents +100 +\+20", cli(*command, "-w", corpus.folder).stdout)

    corpus.build(settings={"recipe": "fineduck"})
    assert rows(corpus, query) == [] and rows(corpus, KEPT)[0][0] == 120
