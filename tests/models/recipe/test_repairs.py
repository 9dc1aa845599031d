"""What the repairs cut and leave, and how that is told."""

from itertools import pairwise

import pyarrow.parquet as pq
import pytest

from fineduck import Corpus, FineduckError
from fineduck.udfs.edits.cutting import without
from fineduck.workflows.dbt import bare_session
from fineduck.workflows.pipeline import Pipeline
from tests.models.recipe.repair_pages import (
    ADVERT,
    FOOTER,
    PAGES,
    PASSAGE,
    RECORDS,
)
from tests.models.recipe.support import built, final_texts, two_files
from tests.support import cli, rows

# Each has its lines as given, and as they should be left.


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return built(tmp_path_factory.mktemp("repairs"), RECORDS)


def test_only_what_should_go_is_cut_and_the_original_stays(corpus):
    wanted = {name: "\n".join(left or lines) for name, (_, lines, left) in PAGES.items()}
    assert final_texts(corpus) == wanted
    assert dict(rows(corpus, "select id, text from documents")) == {
        each["id"]: each["text"] for each in RECORDS
    }


def test_rules_duplicates_and_the_export_read_the_repaired_text(corpus):
    query = "select duplicate_of, similarity from verdicts where id = 'later-copy'"
    assert rows(corpus, query) == [("later", 1)]
    left = final_texts(corpus)
    assert dict(rows(corpus, "select id, characters from signals")) == {
        name: len(text) for name, text in left.items()
    }
    exported = pq.read_table(f"{corpus.export()}/data/swh_Latn/train").to_pydict()
    assert {"news0", "menus", "first", "later"} < set(exported["id"])
    assert exported["text"] == [left[name] for name in exported["id"]]


def test_the_funnel_counts_the_words_that_each_repair_cut(corpus):
    words = dict(rows(corpus, "select stage, words from funnel order by stage_order"))
    stages = ["language", "wrapped_lines", "site_lines", "menu_ends", "repeated_passages"]
    assert list(words)[1:9] == ["url", "rights", "adult_content", *stages]
    cut = [words[before] - words[after] for before, after in pairwise(stages)]
    # With full stops: a footer of 8 and an advert, and five sentences of 13. The quoted headline has
    # 5, and each paragraph 39. A menu has 5, or 8 with bars, and the whole page's frame 2 * 12 + 8.
    assert cut == [0, 3 * 9 + 2 * (5 + 39) + 3 * 3 * 39, 4 * 5 + 8 + 3 * 4 + 32, 2 * 65]


def test_explain_shows_what_was_cut_and_why(corpus):
    (found,) = corpus.explain("later")
    assert [(cut.repair, cut.text, cut.kept_in) for cut in found.cuts] == [
        ("repeated_passages", PASSAGE, "https://first.example/first")
    ]
    shown = cli("explain", "news1", "-w", corpus.folder).stdout
    assert (
        f"Cuts lines that the site repeats across its pages.\n    - {ADVERT}\n    - {FOOTER}"
        in shown
    )
    assert "100% like the survivor" in cli("explain", "later-copy", "-w", corpus.folder).stdout


def test_crawls_added_and_forgotten_give_the_rows_of_one_run(corpus, tmp_path, capsys):
    parts = two_files(tmp_path, RECORDS)
    grown = Corpus(tmp_path / "grown", workers=1)
    grown.ingest(parts[0], settings={"lid": "input", "recipe": "fineduck"})
    alone = final_texts(grown)
    assert FOOTER in alone["news0"]
    grown.ingest(parts[1])
    grown.build()
    query = "select signals.* exclude (doc_key), filter_reason from signals join verdicts using (doc_key) order by id"
    assert (final_texts(grown), rows(grown, query)) == (final_texts(corpus), rows(corpus, query))
    capsys.readouterr()
    assert grown.build() == [] and "Repairing" not in capsys.readouterr().err

    grown.forget(parts[1])
    with pytest.raises(FineduckError, match=r"repairs of swh_Latn are older.*fineduck ingest"):
        bare_session(Pipeline(grown.folder)).__enter__()
    grown.build()
    assert final_texts(grown) == alone


@pytest.mark.parametrize(
    ("text", "cut", "left"),
    [
        ("A. B.\nC.", "B.", "A.\nC."),
        ("A.\nB. C.", "B.", "A.\nC."),
        ("A.\n\nB.\n  C.", "B.", "A.\n\nC."),
        ("A.\nB.\n  C.", "B.", "A.\n  C."),
        ("甲。乙。丙。", "乙。", "甲。丙。"),
        ("B.\n", "B.", ""),
    ],
)
def test_a_cut_keeps_the_break_around_it(text, cut, left):
    start = text.index(cut)
    span = {"repair": "one", "first_character": start + 1, "last_character": start + len(cut)}
    assert without(text, [span], ["one"]) == left
