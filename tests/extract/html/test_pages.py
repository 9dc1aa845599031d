import gzip
import random
import zlib

import brotli
import pytest
import zstandard

from fineduck.extract import limits
from tests.extract.support import FRENCH, results, saved
from tests.support import articles, page, rows, warc_record, write_jsonl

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
        cut = result_of(body[: at + 1], headers=headers)
        assert len(cut) > 150 and THAI.startswith(cut)
    assert result_of(body[:at] + b"\xff" + body[at:], headers=UTF8) == THAI


def test_transfer_and_content_encodings(result_of):
    packed = gzip.compress(page(FRENCH[0]).encode())
    chunked = b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed)
    headers = HTML | {"Content-Encoding": "gzip"}
    assert result_of(packed, headers=headers) == FRENCH[0]
    assert result_of(chunked, headers=headers | {"Transfer-Encoding": "chunked"}) == FRENCH[0]
    assert result_of(page(FRENCH[0]), headers=headers) == FRENCH[0]
    assert result_of(gzip.compress(bytes(40 << 20), 1), headers=headers) == "<record_too_large>"


def raw_deflate(data):
    return zlib.compress(data)[2:-4]


PACKERS = {
    "gzip": gzip.compress,
    "X-GZIP": gzip.compress,
    "deflate": zlib.compress,
    "Deflate": raw_deflate,
    "br": brotli.compress,
    "zstd": zstandard.compress,
    "gzip, br": lambda data: brotli.compress(gzip.compress(data)),
    "identity": gzip.compress,
    "utf-8": bytes,
}


@pytest.mark.parametrize("encoding", PACKERS)
def test_every_content_encoding_gives_the_page(result_of, encoding):
    body, headers = page(FRENCH[0]).encode(), HTML | {"Content-Encoding": encoding}
    assert result_of(PACKERS[encoding](body), headers=headers) == FRENCH[0]
    assert result_of(body, headers=headers) == FRENCH[0]


@pytest.mark.parametrize("encoding", ["gzip", "deflate", "br", "zstd"])
def test_a_body_that_expands_past_the_limit(result_of, encoding, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_BYTES", 1 << 20)
    body = PACKERS[encoding](bytes(3 << 20))
    assert result_of(body, headers={"Content-Encoding": encoding}) == "<record_too_large>"


def test_compressed_bytes_are_never_text(result_of):
    noise = random.Random(0).randbytes(3000)
    assert result_of(noise, headers={"Content-Encoding": "dcb"}) == "<unknown_encoding: dcb>"
    assert result_of(noise, headers={"Content-Encoding": "gzip"}) == "<damaged>"
    assert result_of(noise) == "<not_html: application/octet-stream>"


def framed(block, kind="response", *fields):
    head = ["WARC/1.0", f"WARC-Type: {kind}", *fields, f"Content-Length: {len(block)}", "", ""]
    return "\r\n".join(head).encode() + block + b"\r\n\r\n"


def test_a_cut_page_is_marked_and_loses_its_unfinished_line(corpus, tmp_path):
    lines = FRENCH[0].split("\n")
    whole, ok = page(FRENCH[0]).encode(), b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
    cut = whole[:-90]
    padded = b"<!--".ljust(limits.MIB - len(cut) - 3) + b"-->" + cut
    packer = zlib.compressobj(wbits=31)
    cut_gzip = packer.compress(cut) + packer.flush(zlib.Z_SYNC_FLUSH)
    cases = [
        framed(ok + b"\r\n" + cut, "response", "WARC-Truncated: length"),
        framed(ok + b"\r\n" + cut, "response", "WARC-Segment-Number: 1"),
        framed(ok + b"Content-Length: %d\r\n\r\n" % len(whole) + cut),
        framed(ok + b"Content-Encoding: gzip\r\n\r\n" + cut_gzip),
        framed(ok + b"Transfer-Encoding: chunked\r\n\r\n%x\r\n" % len(whole) + cut),
        framed(ok + b"\r\n" + padded),
        framed(
            FRENCH[0][:-9].encode(),
            "conversion",
            "Content-Type: text/plain",
            "WARC-Truncated: time",
        ),
    ]
    sound = [framed(ok + b"\r\n" + whole), framed(ok + b"Content-Length: 99999\r\n\r\n" + whole)]
    nothing = framed(ok + b"\r\n" + whole[:60], "response", "WARC-Truncated: disconnect")
    corpus.ingest(saved(tmp_path / "a.warc", b"".join([*cases, *sound, nothing])))
    assert rows(corpus, "select text, truncated from documents order by position") == [
        *[("\n".join(lines[:-1]), True)] * len(cases),
        *[(FRENCH[0], False)] * len(sound),
    ]
    assert rows(corpus, "select reason from skipped_records") == [("truncated",)]


@pytest.mark.parametrize("text", [RUSSIAN, THAI, FRENCH[2]], ids=["ru", "th", "fr"])
@pytest.mark.parametrize("said", ["iso-8859-1", "windows-1252"])
def test_utf8_that_is_sent_as_another_encoding_is_repaired(result_of, text, said):
    assert result_of(page(text), headers={"Content-Type": f"text/html; charset={said}"}) == text


@pytest.mark.parametrize(
    ("text", "real", "said"),
    [
        (FRENCH[1], "cp1252", "utf-8"),
        ("We stopped at a small café by the harbour. It was raining. " * 20, "cp1252", "utf-8"),
        (RUSSIAN, "cp1251", "utf-8"),
        (RUSSIAN, "cp1251", "iso-8859-1"),
        (RUSSIAN, "koi8-r", "windows-1252"),
        (articles("cmn_Hani")[0], "gbk", "iso-8859-1"),
    ],
    ids=lambda value: value[:12].encode("ascii", "ignore").decode(),
)
def test_what_cannot_be_repaired_is_skipped_by_name(result_of, text, real, said):
    body = page(text).encode(real, "ignore")
    assert (
        result_of(body, headers={"Content-Type": f"text/html; charset={said}"}) == "<garbled_text>"
    )


@pytest.mark.parametrize("only", [[], ["rus_Cyrl"]])
def test_mojibake_is_repaired_before_it_is_identified(corpus, tmp_path, only):
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": RUSSIAN.encode().decode("latin-1")}])
    corpus.ingest(path, settings={"only_language": only})
    assert rows(corpus, "select language, text from documents") == [("rus_Cyrl", RUSSIAN)]


def test_a_page_that_stalls_its_parser_is_skipped(result_of, monkeypatch):
    assert result_of(page(FRENCH[0])) == FRENCH[0]
    monkeypatch.setattr(limits, "PAGE_CPU_SECONDS", 0.2)
    assert result_of("<table>" + "<tr><td>a b</td></tr>" * 19_000) == "<extractor_timeout>"


def test_a_text_past_the_limit_is_skipped(result_of, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_CHARACTERS", 100)
    assert result_of(page(FRENCH[0])) == "<text_too_long>"


@pytest.mark.parametrize("extractor", ["trafilatura", "resiliparse", "builtin"])
def test_zero_width_spaces_leave_the_words_as_they_are(corpus, tmp_path, extractor):
    words = ["ฉัน", "ชอบ", "กิน", "ข้าว", "ที่", "โรงเรียน"] * 30
    record = warc_record("https://example.org/", page("\u200b".join(words)))
    corpus.ingest(saved(tmp_path / "a.warc.gz", record), settings={"extractor": extractor})
    ((count,),) = rows(corpus, "select words from workspace.signals")
    assert 0.8 * len(words) <= count <= len(words)
