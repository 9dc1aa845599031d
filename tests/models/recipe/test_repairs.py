"""What the repairs cut and leave, and how that is told."""

from itertools import pairwise

import pyarrow.parquet as pq
import pytest

from fineduck import Corpus, FineduckError
from fineduck.udfs.edits.cutting import without
from fineduck.workflows.pipeline import Pipeline
from tests.models.recipe.support import built, final_texts, paragraphs, record, sentences, two_files
from tests.support import cli, rows

FOOTER, ADVERT = "Haki zote zimehifadhiwa na Gazeti la Pwani.", "Tangazo"
MENU = ["Nyumbani", "Habari", "Michezo", "Wasiliana nasi"]
HEADLINE = "Mvua kubwa yanyesha pwani leo"
PASSAGE = " ".join(sentences("passage", 5))
REFRAIN, HEADER = "Tuimbe sote kwa furaha", "Mwaka | Watu"


def verses(seed):
    return [line[:28].strip() for line in sentences(seed, 4)]


def with_passage(seed):
    lines = paragraphs(seed)
    return [*lines[:2], f"{lines[2]} {PASSAGE} {lines[3]}", *lines[4:]]


def song(seed):
    return [*paragraphs(seed, 2), *verses(seed), REFRAIN, *verses(f"{seed}b"), REFRAIN]


def table(seed):
    return [*paragraphs(seed, 3), HEADER, f"2020 | {seed}", *paragraphs(f"{seed}b", 3)]


# Each has its lines as given, and as they should be left.
PAGES = {
    **{
        f"news{at}": ("news", [*own[:3], ADVERT, *own[3:], FOOTER], own)
        for at in range(3)
        for own in [paragraphs(f"news{at}")]
    },
    **{f"pair{at}": ("pair", [*paragraphs(f"pair{at}"), FOOTER], None) for at in range(2)},
    **{
        f"revised{at}": ("wiki", [*paragraphs("wiki"), *paragraphs(f"revised{at}", 1)], None)
        for at in range(5)
    },
    **{f"grown{at}": ("live", paragraphs("live", 3 * at + 3), None) for at in range(5)},
    **{f"mirror{at}": (None, paragraphs("mirror"), None) for at in range(3)},
    **{f"song{at}": ("songs", song(f"song{at}"), None) for at in range(3)},
    **{f"table{at}": ("census", table(at), None) for at in range(3)},
    **{
        f"hymn{at}": (
            None,
            [
                *paragraphs(f"hymn{at}"),
                *(f"{each}," for seed in "abcd" for each in verses(seed)),
                *paragraphs(f"h{at}", 1),
            ],
            None,
        )
        for at in range(2)
    },
    **{
        f"{kind}{at}": (
            kind,
            [*paragraphs(f"{kind}{at}", 3), *lines, *paragraphs(f"{at}{kind}", 3)],
            None,
        )
        for at in range(3)
        for kind, lines in {
            "code": ["```", "import math", "def main():", f"    print({at})", "```"],
            "list": ["Utahitaji:", "- mayai mawili", f"- nyanya {at}", "- chumvi"],
            "talk": [f'"Una miaka {at}?"', '"Hapana."', f'"Basi una {at}0."'],
            "psalm": [f"{REFRAIN}.", *paragraphs(f"psalm {at}", 1), f"{REFRAIN}."],
        }.items()
    },
    **{
        f"edited{at}": ("edits", [*paragraphs("edited", 3), *paragraphs(f"edited{at}", 2)], None)
        for at in range(3)
    },
    **{
        f"tracked?{query}": ("ads", [*paragraphs(query, 4), *paragraphs("tracked", 2)], None)
        for query in ("utm_source=a", "fbclid=1", "rev=2")
    },
    "quoted": ("daily", [HEADLINE, *paragraphs("quoted")], None),
    **{
        f"index{at}": ("daily", [*own, HEADLINE, *paragraphs("quoted", 1)], own)
        for at in range(2)
        for own in [paragraphs(f"index{at}")]
    },
    **{
        f"short {title}": ("brief", [*own, *paragraphs("legal", 3)], own)
        for title in MENU[:3]
        for own in [[title, *paragraphs(title, 1)]]
    },
    "menus": (
        None,
        [*MENU, HEADLINE, *paragraphs("menus"), *MENU],
        [HEADLINE, *paragraphs("menus")],
    ),
    "inner": (None, [*paragraphs("inner", 3), *MENU, *paragraphs("inner b", 3)], None),
    "listed": (None, [*paragraphs("listed"), "Timu zilizoshinda ni hizi:", *MENU], None),
    "poem": (None, [*MENU, *verses("poem")], None),
    "first": (None, with_passage("first"), None),
    **{
        name: (None, with_passage("later"), [*own[:2], f"{own[2]} {own[3]}", *own[4:]])
        for name in ("later", "later-copy")
        for own in [paragraphs("later")]
    },
}
RECORDS = [
    record(name, lines, site, date=f"{1950 + at}-01-01")
    for at, (name, (site, lines, _)) in enumerate(PAGES.items())
]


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
    stages = ["language", "site_lines", "menu_ends", "repeated_passages"]
    assert list(words)[1:7] == ["url", "rights", *stages]
    cut = [words[before] - words[after] for before, after in pairwise(stages)]
    # With full stops: a footer of 8 and an advert, two menus of 5, and five sentences of 13.
    # The quoted headline has 5, and each paragraph 39.
    assert cut == [3 * 9 + 2 * (5 + 39) + 3 * 3 * 39, 2 * 5, 2 * 65]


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
        Pipeline(grown.folder).bare_session().__enter__()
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
