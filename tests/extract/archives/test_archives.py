import bz2
import gzip
import lzma
import random
from datetime import datetime

import pytest
import zstandard
from warcio import ArchiveIterator

from fineduck.extract import InputError, limits
from fineduck.extract.archives.responses import open_response
from tests.extract.support import FRENCH, members, records, results, saved
from tests.support import page, warc_record

COMPRESSORS = {
    "gz": gzip.compress,
    "zst": zstandard.compress,
    "xz": lzma.compress,
    "bz2": bz2.compress,
}


def test_archives_of_other_tools_give_the_records_that_warcio_finds(shared):
    paths = sorted((shared / "warc" / "formats").iterdir())
    assert len(paths) == 15
    for path in paths:
        with path.open("rb") as file:
            expected = [
                (url, record.content_stream().read())
                for record in ArchiveIterator(file, arc2warc=True)
                if record.rec_type not in {"warcinfo", "request", "metadata"}
                and not (url := record.rec_headers["WARC-Target-URI"]).startswith("metadata:")
            ]
        found = records(path)
        assert [record.url for record in found] == [url for url, _ in expected], path.name
        for record, (_, body) in zip(found, expected, strict=True):
            assert record.date and record.skip_reason in {None, "revisit"}, path.name
            if record.kind != "http":
                assert record.payload == body or record.skip_reason
            elif record.payload.split()[1] == b"200":
                assert open_response(record.payload)[0] == body, path.name


@pytest.mark.parametrize("suffix", ["warc", "warc.gz", "warc.wet", "warc.wet.gz"])
def test_common_crawl_files_give_text_date_and_dump(shared, suffix):
    path = shared / "warc" / "formats" / f"commoncrawl-whirlwind.{suffix}"
    (record,), (text,) = records(path), results(path)
    assert (record.dump, record.date) == ("CC-MAIN-2024-22", datetime(2024, 5, 18, 1, 58, 10))
    assert "Escopete ye un municipio" in text


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_an_archive_may_be_compressed_whole(tmp_path, suffix):
    content = COMPRESSORS[suffix](b"".join(members(FRENCH, gzip=False)))
    assert results(saved(tmp_path / f"a.warc.{suffix}", content)) == FRENCH
    *whole, last = results(saved(tmp_path / "cut.warc", content[:-30]))
    assert (whole, last) == (FRENCH[: len(whole)], "<truncated>")


@pytest.mark.parametrize("is_packed", [True, False])
def test_a_zstd_archive_may_carry_its_dictionary(tmp_path, is_packed):
    plain = members(FRENCH, gzip=False)
    dictionary = zstandard.train_dictionary(4000, plain * 20)
    stored = zstandard.compress(dictionary.as_bytes()) if is_packed else dictionary.as_bytes()
    head = b"\x5d\x2a\x4d\x18" + len(stored).to_bytes(4, "little") + stored
    frames = list(
        map(zstandard.ZstdCompressor(dict_data=dictionary, write_checksum=True).compress, plain)
    )
    assert results(saved(tmp_path / "a.warc.zst", head + b"".join(frames))) == FRENCH
    frames[1] = frames[1][:-5] + b"wrong"
    found = results(saved(tmp_path / "a.warc.zst", head + b"".join(frames)))
    assert found == [FRENCH[0], "<damaged>", *FRENCH[2:]]


@pytest.mark.parametrize("is_gzip", [True, False])
def test_a_cut_record_is_never_passed_as_whole(tmp_path, is_gzip):
    first, last = members(FRENCH[:2], gzip=is_gzip)
    for kept in range(12, len(last) - 12, 7):
        found = records(saved(tmp_path / "a.warc", first + last[:kept]))
        assert [record.skip_reason for record in found] == [None, "truncated"], kept


@pytest.mark.parametrize("is_gzip", [True, False])
def test_a_record_with_a_hole_costs_only_itself(tmp_path, is_gzip):
    first, middle, *rest = members(FRENCH, gzip=is_gzip)
    whole = [
        record.payload for record in records(saved(tmp_path / "a.warc", first + b"".join(rest)))
    ]
    for start in range(20, len(middle) - 60, 11):
        for broken in (middle[:start], middle[:start] + middle[start + 40 :]):
            found = records(saved(tmp_path / "a.warc", first + broken + b"".join(rest)))
            if is_gzip or start > 400:  # a plain header may lose a field and still be one
                assert [each.payload for each in found if not each.skip_reason] == whole, start
                assert sum(bool(each.skip_reason) for each in found) == 1, start
            assert [each.payload for each in found[-2:]] == whole[1:], start


@pytest.mark.parametrize("is_gzip", [True, False])
@pytest.mark.parametrize("place", range(1, 5))
def test_noise_between_records_is_counted(tmp_path, is_gzip, place):
    parts = members(FRENCH, gzip=is_gzip)
    parts.insert(place, random.Random(place).randbytes(3000))
    found = results(saved(tmp_path / "a.warc", b"".join(parts)))
    assert found == [*FRENCH[:place], "<damaged>", *FRENCH[place:]]


def test_a_page_about_the_format_is_no_record(tmp_path):
    record = warc_record("https://example.org/WARC/1.1/", page(FRENCH[0] + " WARC/1.0"), gzip=False)
    assert results(saved(tmp_path / "a.warc", record)) == [FRENCH[0] + " WARC/1.0"]


def test_a_record_past_the_limit_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_BYTES", 20_000)
    content = b"".join(members([FRENCH[0], "see WARC/1.0 " * 3000, FRENCH[1]]))
    assert results(saved(tmp_path / "a.warc.gz", content)) == [
        FRENCH[0],
        "<record_too_large>",
        FRENCH[1],
    ]


def test_arc_files_survive_damage_and_a_cut(tmp_path):
    def arc(url, body):
        return f"{url} 192.0.2.1 20050102030405 text/html {len(body)}\n".encode() + body + b"\n"

    good = arc("http://example.org/", b"HTTP/1.0 200 OK\r\n\r\n" + page(FRENCH[0]).encode())
    content = arc("filedesc://a.arc", b"1 0 Test") + good + b"noise\nmore\n" + good + good[:-50]
    assert results(saved(tmp_path / "a.arc", content)) == [
        FRENCH[0],
        "<damaged>",
        FRENCH[0],
        "<truncated>",
    ]


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.warc.gz", "is named like WARC but is not"), ("a.odd", "no known format")],
)
def test_another_format_is_refused(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        records(saved(tmp_path / name, "<html>Access denied</html>"))
