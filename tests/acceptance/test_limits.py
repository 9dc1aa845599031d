"""Huge input is refused quickly, and much input takes no more memory than little."""

import json
import multiprocessing
import re
import resource
import sys
import zlib
from itertools import islice
from pathlib import Path

import pytest
import zstandard
from warcio import ArchiveIterator

from fineduck import Corpus
from fineduck.base.workers import Workers
from fineduck.stages.ingest.inputs import Request
from fineduck.stages.ingest.run import extract, measure, plan
from fineduck.store.executor import LocalExecutor
from fineduck.store.workspace import Workspace
from tests.extract.support import FRENCH, members, results, saved, stored
from tests.support import cli_process, need, rows, warc_record

pytestmark = pytest.mark.starts_first

MIB, GIB = 1 << 20, 1 << 30
ROWS = [json.dumps({"text": text}).encode() + b"\n" for text in FRENCH]


def gzip_bomb(start, filling, size):
    """After a full flush every block is the same, so one is compressed and then repeated."""
    packer = zlib.compressobj(wbits=31)
    head = packer.compress(start) + packer.flush(zlib.Z_FULL_FLUSH)
    block = packer.compress(filling * (MIB // len(filling))) + packer.flush(zlib.Z_FULL_FLUSH)
    return head + block * (size // MIB)


def write_inputs(folder):
    first, last = members(FRENCH[:2])
    head = b"WARC/1.0\r\nWARC-Type: response\r\nContent-Length: %d\r\n\r\n" % (10 * GIB)
    saved(folder / "bomb.warc.gz", first + gzip_bomb(head, b"a", 10 * GIB) + last)
    saved(folder / "bomb.jsonl.zst", zstandard.compress(b"a" * (16 * MIB)) * 640)
    with (folder / "line.jsonl").open("wb") as file:
        file.write(ROWS[2] + b'{"text": "')
        file.seek(GIB)
        file.write(b'"}\n' + ROWS[3])


def cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def test_bombs_and_a_1_gb_line_under_a_2_gb_cap(tmp_path):
    need(sys.platform == "linux", "the memory cap is Linux's")
    write_inputs(tmp_path / "inputs")
    start = cpu_seconds()
    result = cli_process(
        *("ingest", tmp_path / "inputs", "-w", tmp_path / "workspace", "--workers", 1),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2 * GIB, 2 * GIB)),
    )
    seconds = cpu_seconds() - start
    assert result.returncode == 0, result.stderr
    corpus = Corpus(tmp_path / "workspace")
    assert stored(corpus) == sorted(FRENCH)
    assert rows(
        corpus, "select parse_filename(file_path), reason from skipped_records order by 1"
    ) == [
        ("bomb.jsonl.zst", "decompression_bomb"),
        ("bomb.warc.gz", "decompression_bomb"),
        ("line.jsonl", "record_too_large"),
    ]
    print(f"Two 10 GiB bombs and a 1 GiB line: {seconds:.1f} CPU seconds for the whole ingest")
    assert seconds < 45


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("a.jsonl.gz", b"\n"),
        ("a.jsonl.gz", b"{}\n"),
        ("a.warc.gz", b"\r\n"),
    ],
)
def test_a_bomb_of_short_lines_is_refused_before_its_lines_are_read(tmp_path, name, line):
    assert results(saved(tmp_path / name, gzip_bomb(b"", line, GIB))) == ["<decompression_bomb>"]


def write_copy(archives, most, number, path):
    """Each copy's pages differ, or they would be extracted only once."""
    with path.open("wb") as copy:
        for archive in archives:
            with archive.open("rb") as file:
                for record in islice(ArchiveIterator(file), most):
                    if record.rec_type == "response":
                        body = record.content_stream().read().replace(b"</p>", b" %d</p>" % number)
                        url = f"{record.rec_headers['WARC-Target-URI']}#{number}"
                        headers = {"Content-Type": record.http_headers["Content-Type"]}
                        copy.write(
                            warc_record(url, body + b" " * number, headers=headers, gzip=False)
                        )
    return str(path)


def peak_of_a_worker(folder, inputs, extractor):
    workspace = Workspace(folder)
    with workspace.lock(), Workers(1) as workers:
        workspace.change({"extractor": extractor})
        planned = plan(workspace, Request(inputs))
        extract(planned, LocalExecutor(workers))
        measure(planned, LocalExecutor(workers))
        (worker,) = multiprocessing.active_children()
        status = Path(f"/proc/{worker.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) // 1024


def test_ten_times_the_pages_take_a_worker_no_more_memory(shared, tmp_path, full_size):
    need(sys.platform == "linux", "peak memory is read from /proc")
    archives = sorted(shared.glob("warc/pages-*.warc.gz"))[: None if full_size else 1]
    times, most = (10, None) if full_size else (3, 10)
    copies = [write_copy(archives, most, at, tmp_path / f"{at}.warc") for at in range(times)]
    for extractor in ["resiliparse", "trafilatura"] if full_size else ["resiliparse"]:
        once = peak_of_a_worker(tmp_path / f"{extractor}-once", copies[:1], extractor)
        many = peak_of_a_worker(tmp_path / f"{extractor}-many", copies, extractor)
        print(
            f"{extractor}: a worker peaks at {once} MiB, and {many} MiB on {times} times the pages"
        )
        assert many < 1.25 * once
