import pytest

from fineduck.extract.archives.dump_folders import derived_files

STEM = "CC-MAIN-20240412101354-20240412131354-00000"


def segment(prefix):
    """Return a segment's archive, and the files made from it or beside it."""
    beside = {
        f"{prefix}wet/{STEM}.warc.wet.gz",
        f"{prefix}wat/{STEM}.warc.wat.gz",
        f"{prefix}robotstxt/{STEM}.warc.gz",
        f"{prefix}crawldiagnostics/{STEM}.warc.gz",
    }
    return f"{prefix}warc/{STEM}.warc.gz", beside


@pytest.mark.parametrize("prefix", ["", "17.1/", "CC-MAIN-2024-18/segments/17.1/"])
def test_of_a_dumps_folder_only_the_archives_stay(prefix):
    archive, beside = segment(prefix)
    assert derived_files([archive, *beside]) == beside


def test_a_dumps_listings_and_description_are_no_pages():
    archive, _ = segment("dump/segments/1/")
    own = {"dump/index.html", "dump/warc.paths.gz", "dump/cc-index-table.paths.gz"}
    assert derived_files([archive, "saved/index.html", *own]) == own


def test_a_wet_file_stays_unless_its_own_archive_is_there():
    names = [
        "1/warc/a.warc.gz",
        "1/wet/a.warc.wet.gz",
        "1/wet/b.warc.wet.gz",
        "2/wet/a.warc.wet.gz",
    ]
    assert derived_files(names) == {"1/wet/a.warc.wet.gz"}
    # An archive of robots.txt files has the name of one with pages.
    names = ["robotstxt/a.warc.gz", "wet/a.warc.wet.gz"]
    assert derived_files(names) == {"robotstxt/a.warc.gz"}


def test_downloads_into_one_folder_are_matched_by_name():
    names = ["a.warc.zst", "a.warc.wet", "a.warc.wat.gz", "b.warc", "b.wet.gz", "c.warc.wet.gz"]
    assert derived_files(names) == {"a.warc.wet", "a.warc.wat.gz", "b.wet.gz"}


def test_other_folders_lose_nothing():
    names = ["index.html", "wet/rain.txt", "wat/temple.html", "robotstxt/a.jsonl", "wat/a.warc.gz"]
    assert derived_files(names) == set()
