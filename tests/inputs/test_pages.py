import gzip

import pytest

from extract import limits
from tests.inputs.support import FRENCH, results, saved
from tests.support import articles, page, rows, warc_record

THAI, RUSSIAN = articles("tha_Thai")[0], articles("rus_Cyrl")[0]
HTML = {"Content-Type": "text/html"}
UTF8 = {"Content-Type": "text/html; charset=utf-8"}


@pytest.fixture
def result_of(tmp_path):
    def read(body, status="200 OK", headers=None):
        record = warc_record("https://example.org/", body, status, headers)
        (result,) = results(saved(tmp_path / "a.warc.gz", record))
        return result

    return read


@pytest.mark.parametrize(
    ("body", "status", "content_type", "reason"),
    [
        (page(FRENCH[0]), "404 Not Found", "text/html", "http_404"),
        (page(FRENCH[0]), "301 Moved", "text/html", "redirect_301"),
        (b"%PDF-1.7", "200 OK", "application/pdf", "not_html: application/pdf"),
        (b"%PDF-1.7", "200 OK", "text/html", "not_html: application/pdf"),
        (b"\x89PNG\r\n", "200 OK", "image/png", "not_html: image/png"),
        (b"", "200 OK", "text/html", "no_main_text"),
        ("<table>" + "<tr><td>1</td></tr>" * 50_000, "200 OK", "text/html", "too_many_elements"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_what_is_no_page_is_skipped_with_its_reason(result_of, body, status, content_type, reason):
    assert result_of(body, status, {"Content-Type": content_type}) == f"<{reason}>"


def test_encodings(result_of):
    legacy = {"Content-Type": "text/html; charset=windows-874"}
    assert result_of(page(THAI).encode("cp874"), headers=legacy) == THAI
    assert result_of(page(RUSSIAN).encode("cp1251"), headers=HTML) == RUSSIAN
    assert result_of(page(RUSSIAN).encode("utf-16"), headers=HTML) == RUSSIAN


def test_thai_with_a_cut_character_or_a_stray_byte(result_of):
    body = page(THAI).encode()
    at = len(page(THAI)[:200].encode())
    for headers in (UTF8, HTML):
        cut = result_of(body[: at + 1], headers=headers).rstrip("\ufffd")
        assert len(cut) > 150 and THAI.startswith(cut)
    assert result_of(body[:at] + b"\xff" + body[at:], headers=UTF8).replace("\ufffd", "") == THAI


def test_transfer_and_content_encodings(result_of):
    packed = gzip.compress(page(FRENCH[0]).encode())
    chunked = b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed)
    headers = HTML | {"Content-Encoding": "gzip"}
    assert result_of(packed, headers=headers) == FRENCH[0]
    assert result_of(chunked, headers=headers | {"Transfer-Encoding": "chunked"}) == FRENCH[0]
    assert result_of(page(FRENCH[0]), headers=headers) == FRENCH[0]
    assert result_of(gzip.compress(bytes(40 << 20), 1), headers=headers) == "<record_too_large>"


def test_a_page_that_stalls_its_parser_is_skipped(result_of, monkeypatch):
    assert result_of(page(FRENCH[0])) == FRENCH[0]
    monkeypatch.setattr(limits, "PAGE_CPU_SECONDS", 0.2)
    assert result_of("<table>" + "<tr><td>a b</td></tr>" * 19_000) == "<extractor_timeout>"


def test_a_text_past_the_limit_is_skipped(result_of, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_CHARACTERS", 100)
    assert result_of(page(FRENCH[0])) == "<text_too_long>"


@pytest.mark.parametrize("extractor", ["trafilatura", "resiliparse"])
def test_zero_width_spaces_leave_the_words_as_they_are(corpus, tmp_path, extractor):
    words = ["ฉัน", "ชอบ", "กิน", "ข้าว", "ที่", "โรงเรียน"] * 30
    record = warc_record("https://example.org/", page("\u200b".join(words)))
    corpus.ingest(saved(tmp_path / "a.warc.gz", record), settings={"extractor": extractor})
    ((count,),) = rows(corpus, "select words from workspace.signals")
    assert 0.8 * len(words) <= count <= len(words)
