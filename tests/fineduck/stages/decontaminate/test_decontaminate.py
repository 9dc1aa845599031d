"""Benchmark items planted in pages, and the files that people keep such items in."""

import gzip
import json
import random
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fineduck import Corpus, FineduckError
from fineduck.sources.benchmarks.benchmark_items import Item, find_files, read_items
from fineduck.sources.benchmarks.indexing import index_of
from tests import pages
from tests.support import articles, cli, error_of, rows, write_jsonl

FRENCH = {
    "id": "fr-7 <b>'",
    "question": "Quel fleuve traverse la ville d'Orléans avant de rejoindre",
    "choices": ["la mer du Nord près de Dunkerque", "l'océan Atlantique près de Saint-Nazaire"],
    "answer": "B",
}
THAI = {
    "question": "แม่น้ำสายใดไหลผ่านกรุงเทพมหานครก่อนจะออกสู่อ่าวไทยที่จังหวัดสมุทรปราการ",
    "choices": ["แม่น้ำโขง", "แม่น้ำเจ้าพระยา"],
    "answer": 1,
}
# Other case, accents, apostrophes and line breaks. Neither the question nor the answer is long enough.
PLANTED = "QUEL fleuve traverse la ville d’Orleans avant de\nrejoindre… l’océan Atlantique près de Saint Nazaire ?"
GREEK = (
    "Ποιος ποταμός διασχίζει την πόλη της Λάρισας πριν φτάσει στο Αιγαίο πέλαγος κοντά στα Τέμπη;"
)


@pytest.fixture(scope="module")
def planted(once):
    """Ingested first, and decontaminated later."""

    def fill(folder):
        folder.mkdir()
        texts = {f"{label[:3]}{at}": (label, text) for label in ("fra_Latn", "tha_Thai", "swh_Latn")
                 for at, text in enumerate(articles(label))}  # fmt: skip
        texts["fra1"] = ("fra_Latn", f"{texts['fra1'][1]}\n{PLANTED}")
        texts["short"] = ("fra_Latn", PLANTED)
        # Inside a run of letters, where no word boundary can be seen.
        thai = texts["tha2"][1]
        texts["tha2"] = ("tha_Thai", thai[:20] + THAI["question"] + thai[20:])
        crawl = [
            {"id": name, "language": label, "text": text} for name, (label, text) in texts.items()
        ]
        corpus = Corpus(folder / "workspace", workers=1)
        corpus.ingest(write_jsonl(folder / "crawl.jsonl", crawl), settings={"lid": "input"})
        write_jsonl(folder / "rivers.jsonl", [FRENCH, THAI, {"language": "fr", "question": "Où ?"}])
        (folder / "greek.txt").write_text(GREEK, encoding="utf-8")
        (folder / "tiny.csv").write_text("question\nQui a écrit ce roman ?\n", encoding="utf-8")
        files = [
            f"--decontaminate={folder / name}" for name in ("rivers.jsonl", "greek.txt", "tiny.csv")
        ]
        result = cli("export", "-w", corpus.folder, "--workers", 1, *files)
        assert result.exit_code == 0, result.stderr

    return Corpus(once("planted", fill) / "workspace", workers=1)


def test_a_planted_item_is_caught_in_french_and_in_thai(planted):
    caught = "select id, filter_reason from verdicts where list_contains(failed_rules, 'benchmark_overlap')"
    found = dict(rows(planted, caught))
    assert found.pop("short") not in {None, "benchmark_overlap"}
    assert found == {"fra1": "benchmark_overlap", "tha2": "benchmark_overlap"}
    assert (
        "overlaps  rivers.jsonl, fr-7 <b>'" in cli("explain", "-w", planted.folder, "fra1").stdout
    )
    (thai,) = planted.explain("tha2")
    assert thai.benchmark_items == ["rivers.jsonl, line 2"]
    exported = pq.read_table(sorted((planted.folder / "corpus").rglob("*.parquet")))[
        "id"
    ].to_pylist()
    assert len(exported) == 10 and not {"fra1", "tha2"} & set(exported)


def test_the_funnel_the_report_and_what_if_count_it_as_a_rule(planted):
    funnel = "select stage, documents from funnel where language = 'fra_Latn' order by stage_order"
    assert rows(planted, funnel)[-3:-1] == [("precision", 4), ("decontamination", 3)]
    shown = pages.sections(planted.report())["tha_Thai"]
    assert [row["removed"] for row in shown["steps"] if row["step"] == "benchmark_overlap"] == [1]
    # The French item has 17 words, and so five runs of 13.
    for value, gained in [(4, set()), (5, {"fra1"}), ("off", {"fra1"})]:
        prediction = planted.what_if({"benchmark_overlap": value}, languages=["fr"])
        assert {each.id for each in prediction.examples} == gained


def test_it_warns_of_what_cannot_match(planted):
    query = "select message, list(language order by language) from warnings where kind = 'benchmark' group by 1"
    everywhere = ["fra_Latn", "swh_Latn", "tha_Thai"]
    assert {message.split(".", 2)[0]: labels for message, labels in rows(planted, query)} == {
        "Nothing in tiny": everywhere,
        "Nothing in greek": everywhere,
        "1 of the 3 items of rivers": ["fra_Latn", "tha_Thai"],
        "No benchmark has items in this language that are long enough to match, so it is hardly decontaminated": [
            "swh_Latn"
        ],
    }


def test_a_bad_file_is_not_remembered_and_a_changed_one_is_read_again(planted, tmp_path):
    folder = shutil.copytree(planted.folder, tmp_path / "workspace")
    settings = (folder / "fineduck.toml").read_text("utf-8")
    (tmp_path / "new.jsonl").write_text('{"question": "a"}\n{"question": \n')
    result = cli("build", "-w", folder, "--decontaminate", tmp_path / "new.jsonl")
    assert "new.jsonl, line 2: invalid_json" in error_of(result)
    assert (folder / "fineduck.toml").read_text("utf-8") == settings

    write_jsonl(tmp_path / "new.jsonl", [{"passage": articles("swh_Latn")[0][:200]}])
    cli("build", "-w", folder, "--decontaminate", "none", "--decontaminate", tmp_path / "new.jsonl")
    removed = "select id from verdicts where filter_reason = 'benchmark_overlap'"
    assert rows(Corpus(folder), removed) == [("swh0",)]


def test_without_benchmarks_there_is_no_such_step(built):
    assert rows(built, "from recipe_steps where stage = 'decontamination'") == []
    assert rows(built, "select count(shared_ngrams) from signals") == [(0,)]


@pytest.mark.parametrize(
    ("alphabet", "separator", "length"), [("abc", " ", 5), ("水火木", "", 10), ("กี่", "", 20)]
)
def test_counts_equal_those_of_plain_sets(alphabet, separator, length):
    generator = random.Random(9)
    items = ["".join(generator.choices(alphabet, k=30)) for _ in range(5)]
    texts = [
        "".join(generator.choices(alphabet, k=20))
        + generator.choice(items)[: generator.randrange(30)]
        for _ in range(200)
    ] + [""]

    def runs(text):
        return {text[at : at + length] for at in range(len(text) - length + 1)}

    owners = {run: at for at, item in reversed(list(enumerate(items))) for run in runs(item)}
    expected = [
        (row, at, count)
        for row, text in enumerate(texts)
        for at in range(len(items))
        if (count := sum(owners.get(run) == at for run in runs(text)))
    ]
    index, _ = index_of([Item("", "", [separator.join(item)]) for item in items], 5)
    assert index.overlaps(pa.array([separator.join(text) for text in texts])).rows() == expected
    assert len(expected) > 50


def test_vowel_signs_count_and_a_calendar_is_no_match():
    days = " ".join(map(str, range(1, 32)))
    index, is_long = index_of([Item("", "", ["कुल " * 13]), Item("", "", [days])], 13)
    assert is_long.tolist() == [True, False]
    assert index.overlaps(pa.array(["केल " * 13, days, "कुल, " * 13]))["row"].to_list() == [2]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.jsonl",
            '\ufeff\r\n{"ID": 4, "Question": "Où, ici ?", "Answer": "Là"}\r\n\r\n'.encode(),
        ),
        (
            "a.json",
            json.dumps([{"id": 4, "question": "Où, ici ?", "answer": "Là"}], indent=1).encode(),
        ),
        ("a.csv", "\ufeffId; Question ;ANSWER;\r\n\r\n4;Où, ici ?;Là;\r\n".encode()),
        ("a.tsv.gz", gzip.compress("id\tquestion\tanswer\n4\tOù, ici ?\tLà".encode())),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_as_people_save_them_give_the_same_item(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_items("a", tmp_path / name) == [Item("a", "4", ["Où, ici ?", "Là", "Où, ici ? Là"])]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", b"\n", "holds no text"),
        ("a.txt", "Où ?".encode("cp1252"), "not UTF-8"),
        ("a.csv", "question\nOù".encode("latin-1"), "line 2: not UTF-8"),
        ("a.csv", b"question\none, two", "line 2: there are more fields"),
        ("a.xlsx", b"PK\x03\x04", "is not JSONL or Parquet"),
    ],
)
def test_an_unusable_file_is_named_with_its_cause(built_copy, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(FineduckError, match=cause):
        built_copy.build(settings={"decontaminate": str(tmp_path / name)})


def test_files_of_one_name_are_told_apart_by_their_folders(tmp_path):
    for name in ("arc/test.jsonl", "piqa/test.jsonl", "piqa/dev.jsonl", "piqa/README.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert list(find_files([tmp_path])) == ["arc/test.jsonl", "dev.jsonl", "piqa/test.jsonl"]
