"""Damages sample files at random and reads them: `python -m tests.extract.fuzzing READER SECONDS`.

A case fails if the reader raises anything but an InputError, stalls, numbers two records alike, or
loses a text whose bytes are still in the file without a word.
"""

import bz2
import csv
import gzip
import io
import json
import lzma
import random
import resource
import signal
import sys
import tempfile
import time
import zipfile
import zlib
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import brotli
import pyarrow as pa
import pyarrow.parquet as pq
import zstandard

from fineduck.extract import InputError
from fineduck.stages.ingest.extract_batch import Plan, extract_batch
from tests.extract import makers
from tests.extract.support import FRENCH, members, records
from tests.support import page

MEMORY_BYTES, CASE_CPU_SECONDS = 2 << 30, 10
TEXTS = [text.split("\n")[0][:120].strip() + " fin." for text in FRENCH]
TOKENS = [
    *(
        b'"',
        b"\\",
        b"\n",
        b"\r\n\r\n",
        b"\t",
        b",",
        b"[",
        b"{",
        b"]",
        b"}",
        b"\0" * 512,
        b"\xff" * 8,
    ),
    *(b"9" * 30, b"-1", b"\xef\xbb\xbf", b"\xff\xfe", b"WARC/1.0\r\n", b"PK\x03\x04", b"[" * 3000),
]


@dataclass
class Sample:
    """`units` are the bytes that hold each text. Without them, any change may cost any text."""

    name: str
    content: bytes
    units: list[bytes] | None = None
    options: dict = field(default_factory=dict)
    # Whether it has checksums, so that no change may cost a text unnoticed.
    is_sealed: bool = False


def joined(name, units, start=b"", between=b"", end=b"", **options):
    return Sample(name, start + between.join(units) + end, units, options)


def sealed(name, content):
    return Sample(name, content, is_sealed=True)


def archives():
    plain = members(TEXTS, gzip=False)
    bodies = [b"HTTP/1.0 200 OK\r\n\r\n" + page(text).encode() for text in TEXTS]
    arc = [
        b"http://a.example/ 192.0.2.1 20050102030405 text/html %d\n%b\n" % (len(b), b)
        for b in bodies
    ]
    framed = zstandard.ZstdCompressor(write_checksum=True).compress
    return [
        joined("a.warc", plain),
        joined("a.warc.gz", members(TEXTS)),
        joined("a.warc.zst", list(map(framed, plain))),
        sealed("a.warc.xz", lzma.compress(b"".join(plain))),
        sealed("a.warc.bz2", bz2.compress(b"".join(plain))),
        joined("a.arc", arc, b"filedesc://a.arc 0.0.0.0 20050102030405 text/plain 0\n"),
    ]


def responses():
    packers = {
        "gzip": gzip.compress,
        "deflate": zlib.compress,
        "br": brotli.compress,
        "zstd": zstandard.compress,
    }
    found = []
    for name, pack in packers.items():
        body = pack(page("\n".join(TEXTS)).encode())
        head = (
            b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Encoding: %b\r\n"
            % name.encode()
        )
        chunked = b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%b\r\n0\r\n\r\n" % (len(body), body)
        found += [Sample("response", head + rest) for rest in (b"\r\n" + body, chunked)]
    return found


def json_files():
    rows = [
        {"id": at, "text": text, "meta": '{"url": "http://a.example/"}'}
        for at, text in enumerate(TEXTS)
    ]
    lines = [json.dumps(row).encode() for row in rows]
    columns = {name: {str(at): row[name] for at, row in enumerate(rows)} for name in rows[0]}
    split = {"columns": list(rows[0]), "data": [list(row.values()) for row in rows]}
    return [
        joined("a.jsonl", [b"\n" + line + b"\n" for line in lines]),
        joined("a.json", lines, b"[", b",\n", b"]"),
        sealed("a.json.gz", gzip.compress(json.dumps(rows, indent=1).encode())),
        Sample("a.json", json.dumps(rows, ensure_ascii=False).encode("utf-16")),
        *(Sample("a.json", json.dumps(each).encode()) for each in (columns, split, {"data": rows})),
    ]


def delimited():
    def written(delimiter, quoting):
        text = io.StringIO()
        rows = [
            ("id", "date", "text"),
            *((at, "2024-05-18", each) for at, each in enumerate(TEXTS)),
        ]
        csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
        return text.getvalue()

    tabs = [f"\n{at}\t{text}\n".encode() for at, text in enumerate(TEXTS)]
    return [
        Sample("a.csv", written(",", csv.QUOTE_ALL).encode()),
        Sample(
            "a.csv",
            written(";", csv.QUOTE_MINIMAL).encode("cp1252"),
            options={"encoding": "cp1252"},
        ),
        Sample("a.txt", written("\t", csv.QUOTE_MINIMAL).encode("utf-16")),
        sealed("a.csv.gz", gzip.compress(written(",", csv.QUOTE_MINIMAL).encode())),
        joined("a.tsv", tabs, b"id\ttext"),
    ]


def text_files():
    units = [text.encode() for text in TEXTS]
    return [
        joined("a.txt", units, between=b"\r\n\r\n", split_text="blank-lines"),
        joined("a.txt", units, between=b"\n", split_text="lines"),
        joined("a.txt", units, between=b"<|end|>", split_text="at:<|end|>"),
        joined("a.txt", units, between=b"\n%\n", split_text="line:%"),
        Sample("a.txt", "\n".join(TEXTS).encode("utf-16")),
        Sample("a.txt.xz", lzma.compress(b"\n".join(units)), None, {"split_text": "lines"}, True),
    ]


def _files():
    names = ["a.txt", "d" * 120 + "/é.jsonl", "c.warc.gz", "x_files/d.txt"]
    contents = [TEXTS[0], json.dumps({"text": TEXTS[1]}), members(TEXTS)[2], TEXTS[3]]
    return dict(zip(names, contents, strict=True))


def zip_files():
    methods = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
    found = [sealed("a.zip", makers.zipped(_files(), method)) for method in methods]
    return [*found, sealed("a.zip", makers.zipped({"b.zip": found[0].content}))]


def tar_files():
    plain = makers.tarred(_files())
    units = [makers.tarred({name: each}).rstrip(b"\0") for name, each in _files().items()]
    return [
        Sample("a.tar", plain, units),
        Sample("a.tar", makers.tarred(_files(), format=1)),
        sealed("a.tgz", gzip.compress(plain)),
        sealed("a.tar.xz", lzma.compress(plain)),
    ]


def columnar():
    columns = {
        "text": TEXTS,
        "meta": [{"url": "http://a.example/"}] * 4,
        "date": pa.array([1] * 4, pa.timestamp("s")),
    }
    pq.write_table(pa.table(columns), parquet := io.BytesIO())
    return [
        Sample("a.arrow", makers.arrow(columns)),
        Sample("a.feather", makers.arrow(columns, pa.ipc.new_file, compression="lz4")),
        Sample("a.parquet", parquet.getvalue()),
    ]


def pdf_files():
    head = "Revue, page {}".format
    return [
        Sample("a.pdf", makers.typeset(TEXTS * 3, head=head, pageCompression=each))
        for each in (0, 1)
    ]


def epub_files():
    files = makers.epub_files(list(map(makers.chapter, TEXTS)))
    return [
        sealed("a.epub", makers.zipped(files)),
        *(Sample(f"inside {name}", files[name].encode()) for name in files),
    ]


READERS = {
    each.__name__: each
    for each in (
        *(archives, responses, json_files, delimited, text_files),
        *(zip_files, tar_files, columnar, pdf_files, epub_files),
    )
}


def damaged(content, generator):
    data = bytearray(content)
    for _ in range(generator.choice([1, 1, 1, 2, 4, 16])):
        at, length = generator.randrange(len(data) + 1), 1 << generator.randrange(9)
        other = generator.randrange(len(data) + 1)
        match generator.randrange(8):
            case 0:
                del data[at:]
            case 1:
                del data[at : at + length]
            case 2:
                data[at:at] = generator.randbytes(length)
            case 3:
                data[at:at] = data[other : other + length]
            case 4:
                data[at : at + generator.randrange(2)] = generator.choice(TOKENS)
            case 5:
                data[at : at + 4] = generator.choice([b"\xff\xff\xff\x7f", b"\xff" * 4, bytes(4)])
            case _:
                data[at : at + 1] = generator.randbytes(1)
    return bytes(data)


def _framed(name, content):
    """Damage goes inside the framing, which would otherwise stop most of it."""
    if name == "response":
        head = b"WARC/1.0\r\nWARC-Type: response\r\nContent-Length: %d\r\n\r\n" % len(content)
        return "a.warc", head + content + b"\r\n\r\n"
    if name.startswith("inside "):
        files = makers.epub_files(list(map(makers.chapter, TEXTS)))
        return "a.epub", makers.zipped(files | {name.removeprefix("inside "): content})
    return name, content


def check(sample, content, folder):
    """Return how the file was taken: whole, with a loss that was reported, or refused."""
    name, framed = _framed(sample.name, content)
    (path := Path(folder) / name).write_bytes(framed)
    notes = []
    try:
        found = records(path, note=notes.append, **sample.options)
    except InputError as error:
        assert name in str(error), error
        return "refused"
    positions = [record.position for record in found]
    assert positions == sorted(set(positions)), positions
    outcomes = extract_batch(Plan("resiliparse"), found)
    assert all((text is None) != (reason is None) for text, reason, *_ in outcomes)
    assert not any("extractor_" in (reason or "") for _, reason, *_ in outcomes), outcomes
    # An ingest warns of an input without records.
    if notes or not found or any(each.reason or each.truncated for each in outcomes):
        return "reported"
    given = "\n".join(text for text, *_ in outcomes)
    for at, text in enumerate(TEXTS):
        is_owed = (
            sample.is_sealed
            or content == sample.content
            or (sample.units and sample.units[at] in content)
        )
        assert text in given or not is_owed, f"text {at} is lost"
    return "whole"


def fuzz(reader, cases):
    """Yield how each case was taken. A case is named by its number, which is its seed."""
    samples = READERS[reader]()
    with tempfile.TemporaryDirectory() as folder:
        assert all(check(each, each.content, folder) == "whole" for each in samples)
        for case in cases:
            generator = random.Random(f"{reader} {case}")
            sample = generator.choice(samples)
            start = time.process_time()
            try:
                yield check(sample, damaged(sample.content, generator), folder)
                assert time.process_time() - start < CASE_CPU_SECONDS, "too slow"
            except Exception as error:
                error.add_note(f"{reader}, case {case}, {sample.name}")
                raise


def main(reader, seconds, first=0):
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    taken, end = {}, time.monotonic() + float(seconds)
    for result in fuzz(reader, count(int(first))):
        signal.alarm(10 * CASE_CPU_SECONDS)  # a hang ends the process
        taken[result] = taken.get(result, 0) + 1
        if time.monotonic() > end:
            break
    print(f"{reader}: {sum(taken.values()):,} cases", dict(sorted(taken.items())))


if __name__ == "__main__":
    main(*sys.argv[1:])
