"""Masking, opt-outs and licences, as the export applies them and the card tells them."""

from fineduck import Corpus
from tests.extract.support import FRENCH, SWAHILI, exported, saved
from tests.fineduck.stages.export.support import data_files, section, table
from tests.support import cli, page, warc_record, write_jsonl

PERSONAL = (
    "\nÉcrivez à anne@courriel.fr ou à luc@courriel.fr, ou téléphonez au +33 6 39 98 12 34."
    "\nLes dons vont sur le compte FR14 2004 1010 0505 0001 3M02 606 de notre association."
)
URL = "https://journal.example/lettre?de=anne@courriel.fr"
BY_SA = '<head><link rel="license" href="https://creativecommons.org/licenses/by-sa/4.0/"></head>'


def run(corpus, command, *options):
    result = cli(command, *options, "-w", corpus.folder, "--workers", 1)
    assert result.exit_code == 0, result.stderr
    return result.stderr


def subsets(corpus):
    return {name.split("/")[1]: rows for name, rows in exported(corpus.folder / "corpus").items()}


def test_one_export_masks_keeps_a_column_and_leaves_out_what_opted_out(tmp_path):
    records = [
        {
            "text": FRENCH[0] + PERSONAL,
            "id": URL,
            "url": URL,
            "scores": [1.5],
            "robotstxt": "allowed",
        },
        {"text": FRENCH[1], "robotstxt": "disallowed"},
    ]
    corpus, path = Corpus(tmp_path / "w", workers=1), write_jsonl(tmp_path / "a.jsonl", records)
    run(
        corpus,
        "run",
        path,
        "--removed",
        "--honour-opt-outs",
        "--wider-masking",
        "--keep-column",
        "Scores",
    )
    ((row,),) = subsets(corpus).values()
    assert row["scores"] == [1.5] and "courriel.fr" not in str(row)
    assert table(corpus, "Personal data")["all"] == [4, 0, 1, 1, 0, 0, 0]
    assert table(corpus, "Opt-outs") == {"robots.txt, as the input reports it": [1, 0, 0]}


def test_what_is_masked_is_counted_once_and_kept_apart_from_removed(tmp_path):
    # Each of the two articles has one e-mail address of its own.
    text = FRENCH[0] + PERSONAL
    records = [
        {"text": text, "id": URL, "url": URL, "date": "2020-01-01"},
        {"text": text, "id": "copy", "date": "2021-01-01"},
        {"text": SWAHILI[0]},
    ]
    corpus = Corpus(tmp_path / "workspace", workers=1)
    said = run(
        corpus, "run", write_jsonl(tmp_path / "a.jsonl", records), "--removed", "--no-wider-masking"
    )
    assert "Masked 4 e-mail addresses in the kept documents, and 3 in the removed ones." in said
    assert table(corpus, "Personal data")["fra_Latn"] == [3, 0, *["not masked"] * 5]
    assert subsets(corpus)["fra_Latn"][0]["url"] == URL

    said = run(corpus, "export", "--wider-masking")
    assert "Masked 5 e-mail addresses, 1 phone number and 1 IBAN in the kept documents" in said
    found = table(corpus, "Personal data")
    assert (found["all"], found["fra_Latn_removed"]) == (
        [5, 0, 1, 1, 0, 0, 0],
        [3, 0, 1, 1, 0, 0, 0],
    )
    (row,) = subsets(corpus)["fra_Latn"]
    assert row["id"] == row["url"] and row["url"].startswith("https://journal.example/lettre?de=")
    assert not any(each in str(row) for each in ("courriel.fr", "39 98 12", "3M02"))


def test_a_change_of_masking_has_every_language_written_again(built_copy):
    corpus, before = built_copy, data_files(built_copy)
    corpus.export(settings={"export": {"wider_masking": True}})
    assert data_files(corpus) == before
    corpus.export(settings={"export": {"wider_masking": False}})
    rewritten = {path.parts[-3] for path, _ in data_files(corpus).items() - before.items()}
    assert rewritten == subsets(corpus).keys()
    assert "swh_Latn" in section(corpus, "Known limits")


def test_opt_outs_and_licences_are_told_and_stay_out_of_the_removed_subsets(tmp_path):
    html = {"Content-Type": "text/html; charset=utf-8"}
    noai = html | {"X-Robots-Tag": "noai"}
    pages = {
        "open": (page(FRENCH[0]).replace("<body>", f"{BY_SA}<body>"), html),
        "plain": (page(FRENCH[1]), html),
        "noai": (page(FRENCH[2]), noai),
        "both": (page(FRENCH[3]), noai | {"TDM-Reservation": "1"}),
        "short": (page(FRENCH[0][:150]), noai),
    }
    records = (
        warc_record(f"https://{name}.example/", body, headers=headers)
        for name, (body, headers) in pages.items()
    )
    corpus = Corpus(tmp_path / "workspace", workers=1)

    def hosts():
        return {
            subset: {row["url"][8:].partition(".")[0] for row in rows}
            for subset, rows in subsets(corpus).items()
        }

    run(
        corpus,
        "run",
        saved(tmp_path / "a.warc.gz", b"".join(records)),
        "--removed",
        "--ignore-opt-outs",
    )
    assert hosts() == {"fra_Latn": pages.keys() - {"short"}, "fra_Latn_removed": {"short"}}
    assert (
        "not applied. No robots.txt file was read. **2 opted-out pages were kept.** The `_removed` subsets may hold"
        in (section(corpus, "Opt-outs"))
    )
    assert table(corpus, "Licences of the documents") == {"CC-BY-SA-4.0": [1], "none declared": [3]}
    assert "licence_name" not in subsets(corpus)["fra_Latn"][0]

    run(corpus, "export", "--honour-opt-outs")
    assert hosts() == {"fra_Latn": {"open", "plain"}}
    assert "3 documents were removed as opted out." in section(corpus, "Opt-outs")
    assert table(corpus, "Opt-outs") == {
        "a noai tag or header": [3, 0, 0],
        "a reservation of text and data mining": [1, 0, 0],
    }

    run(corpus, "export", "--only-open-licences")
    assert hosts() == {"fra_Latn": {"open"}}
    assert subsets(corpus)["fra_Latn"][0]["licence_name"] == "CC-BY-SA-4.0"


def test_an_export_of_one_language_names_the_others_that_are_outdated(built_copy):
    with (built_copy.folder / "fineduck.toml").open("a") as file:
        file.write('\n[remove_where]\nshort = "words < 100"\n')
    result = cli("export", "-w", built_copy.folder, "--workers", 1, "--language", "fr")
    (warning,) = [line for line in result.stderr.splitlines() if "without --language" in line]
    assert "arb_Arab" in warning and "fra_Latn" not in warning


def test_an_export_of_one_language_applies_a_new_robots_txt_to_all(built_copy, tmp_path):
    (robots := tmp_path / "journal.example.txt").write_text("User-agent: *\nDisallow: /\n")
    cli("export", "-w", built_copy.folder, "--workers", 1, "--language", "fr", "--robots", robots)
    urls = [row["url"] for part in exported(built_copy.folder / "corpus").values() for row in part]
    assert urls and not [url for url in urls if "//journal.example" in url]
