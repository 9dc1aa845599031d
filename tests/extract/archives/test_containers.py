"""ZIP, tar and WACZ files, and folders, which follow the same rules."""

import bz2
import gzip
import json
import lzma
import tarfile
import zipfile

import pyarrow as pa
import pytest
import zstandard

from fineduck.extract import InputError, limits
from tests.extract import makers
from tests.extract.support import FRENCH, SWAHILI, members, records, results, saved
from tests.support import page, rows

FILES = {
    "set/README.md": "# A card",
    "set/été/a.txt": FRENCH[0],
    "set/" + "long/" * 30 + "b.JSONL.gz": gzip.compress(json.dumps({"text": FRENCH[1]}).encode()),
    "set/c.warc.gz": members(FRENCH)[2],
    "set/d.arrow": makers.arrow({"text": FRENCH[3:]}, pa.ipc.new_file),
    "set/Page_fichiers/frame.html": page("An advertisement " * 30),
    "set/Page_fichiers/config.json": '{\n "a": 1\n}',
    "set/Page.html": page(SWAHILI[0]),
    "set/e.pdf": makers.typeset(SWAHILI[1].split("\n")),
    "set/f.epub": makers.zipped(makers.epub_files([makers.chapter(SWAHILI[2])])),
    "set/g.zip": makers.zipped({"h.txt": SWAHILI[3]}),
    "set/logo.png": b"\x89PNG",
    "set/.hidden.txt": "hidden",
    "__MACOSX/set/._a.txt": b"\0\5\x16\7",
}
PACKED = {
    "stored.zip": lambda: makers.zipped(FILES, zipfile.ZIP_STORED),
    "deflated.ZIP": lambda: makers.zipped(FILES),
    "bzip2.zip": lambda: makers.zipped(FILES, zipfile.ZIP_BZIP2),
    "lzma.zip": lambda: makers.zipped(FILES, zipfile.ZIP_LZMA),
    "windows.zip": lambda: makers.zipped(
        {name.replace("/", "\\"): each for name, each in FILES.items()}
    ),
    "download": lambda: makers.zipped(FILES),
    "pax.tar": lambda: makers.tarred(FILES),
    "gnu.tar": lambda: makers.tarred(FILES, tarfile.GNU_FORMAT),
    "dotted.tgz": lambda: gzip.compress(
        makers.tarred({f"./{name}": each for name, each in FILES.items()})
    ),
    "a.tar.bz2": lambda: bz2.compress(makers.tarred(FILES)),
    "a.tar.xz": lambda: lzma.compress(makers.tarred(FILES)),
    "a.tar.zst": lambda: zstandard.compress(makers.tarred(FILES)),
    "joined.tar": lambda: b"".join(makers.tarred({name: each}) for name, each in FILES.items()),
}
TEXTS = {f"{at}.txt": text for at, text in enumerate(FRENCH)}


@pytest.mark.parametrize("name", PACKED)
def test_a_container_gives_what_its_folder_would(tmp_path, name):
    path, notes = saved(tmp_path / name, PACKED[name]()), []
    assert sorted(results(path)) == sorted(FRENCH + SWAHILI)
    found = records(path, note=notes.append)
    assert [record.position for record in found] == list(range(1, 9))
    assert (found[0].id, found[0].file_path) == ("set/été/a.txt", f"{path}/set/été/a.txt")
    assert len(notes) == 1 and "Passing over 4 other file(s)" in notes[0]


def test_the_folder_itself(tmp_path):
    for name, content in FILES.items():
        saved(tmp_path / name, content)
    assert sorted(results(tmp_path)) == sorted(FRENCH + SWAHILI)


def test_a_name_in_utf8_without_the_flag(tmp_path):
    content = makers.zipped({"XXtXX.txt": FRENCH[0]}).replace(b"XXtXX", "été".encode())
    assert records(saved(tmp_path / "a.zip", content))[0].id == "été.txt"


@pytest.mark.parametrize("name", ["a.wacz", "a.zip"])
def test_a_wacz_gives_each_page_once(tmp_path, name):
    listed = [{"format": "json-pages-1.0"}, *({"url": "u", "text": text} for text in FRENCH)]
    files = {
        "pages/pages.jsonl": "\n".join(map(json.dumps, listed)),
        "indexes/index.cdx.gz": gzip.compress(b"org,example)/ 2024 {}"),
        "archive/data.warc.gz": b"".join(members(FRENCH)),
        "datapackage.json": "{}",
        "datapackage-digest.json": "{}",
    }
    assert results(saved(tmp_path / name, makers.zipped(files, zipfile.ZIP_STORED))) == FRENCH


def with_field(content, offset, value):
    """Change a field of the second member, in its header and in the index."""
    data = bytearray(content)
    for mark, shift in ((b"PK\x03\x04", 0), (b"PK\x01\x02", 2)):
        data[data.index(mark, data.index(mark) + 1) + offset + shift] = value
    return bytes(data)


@pytest.mark.parametrize(
    ("offset", "value", "reason"),
    [(6, 1, "encrypted"), (8, 9, "unknown_compression"), (14, 0, "damaged")],
)
def test_a_member_that_cannot_be_read_costs_only_itself(tmp_path, offset, value, reason):
    path = saved(tmp_path / "a.zip", with_field(makers.zipped(TEXTS), offset, value))
    assert results(path) == [FRENCH[0], f"<{reason}>", *FRENCH[2:]]
    assert records(path)[1].file_path == f"{path}/1.txt"


def test_a_cut_or_damaged_tar_is_never_passed_as_whole(tmp_path):
    content = makers.tarred(TEXTS)
    third = content.index(b"2.txt")
    for kept in (third, third + 100, third + 600):
        assert results(saved(tmp_path / "a.tar", content[:kept])) == [*FRENCH[:2], "<truncated>"]
    damaged = content.replace(b"2.txt", b"2.txx")
    assert results(saved(tmp_path / "a.tar", damaged)) == [*FRENCH[:2], "<damaged>", FRENCH[3]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.zip", makers.zipped(TEXTS)[:-40], "cut or damaged ZIP"),
        ("a.zip", makers.zipped({"a.png": b"x"}), "holds no WARC"),
        ("a.tar", makers.tarred({"a.csv": "id,body\n1,a"}), r"a.tar/a.csv has no column 'text'"),
        ("a.docx", makers.zipped({"[Content_Types].xml": "", "a.txt": "x"}), "office document"),
        ("a.7z", b"7z\xbc\xaf\x27\x1c", "7-Zip"),
    ],
    ids=range(5),
)
def test_a_container_with_nothing_to_read_is_refused(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        records(saved(tmp_path / name, content))


@pytest.mark.parametrize("pack", [makers.zipped, makers.tarred])
def test_the_limits_hold_inside(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "RECORD_BYTES", 5000)
    nested = {"a.txt": FRENCH[0]}
    for _ in range(3):
        nested = {"inner.zip": makers.zipped(nested)}
    files = {"big.txt": "x" * 6000, **nested, "ok.txt": FRENCH[1]}
    found = results(saved(tmp_path / "a.bin", pack(files)))
    assert found == ["<record_too_large>", "<nested_too_deep>", FRENCH[1]]


def test_bombs_count_one_by_one_and_together(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BOMB_BYTES", 1 << 20)
    one = {"a.jsonl": b" " * (4 << 20), "b.txt": FRENCH[0]}
    for method in (zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2):
        assert results(saved(tmp_path / "a.zip", makers.zipped(one, method))) == [
            "<decompression_bomb>",
            FRENCH[0],
        ]
    many = makers.zipped({f"{at}.jsonl": b" " * (1 << 19) for at in range(30)})
    assert results(saved(tmp_path / "a.zip", makers.zipped({"b.zip": many}))) == [
        "<decompression_bomb>"
    ]


def test_a_file_without_texts_does_not_refuse_its_folder(corpus, tmp_path, capsys):
    saved(tmp_path / "site/a.html", page(FRENCH[0]))
    saved(tmp_path / "site/assets/config.json", '{\n "a": 1\n}')
    saved(tmp_path / "site/metadata.csv", "file,author\na.html,x\n")
    corpus.ingest(tmp_path / "site")
    assert rows(corpus, "select text from documents") == [(FRENCH[0],)]
    assert "config.json has no column 'text'" in capsys.readouterr().err
    with pytest.raises(Exception, match="no column 'text'"):
        corpus.ingest(tmp_path / "site/metadata.csv")


def test_a_folder_in_a_container_names_its_language(corpus, tmp_path):
    path = saved(tmp_path / "a.zip", makers.zipped({"oci_Latn/a.txt": FRENCH[0]}))
    corpus.ingest(path, settings={"lid": "input"})
    assert rows(corpus, "select language from documents") == [("oci_Latn",)]


def test_a_linked_folder_is_read_once(tmp_path):
    saved(tmp_path / "top/z/a.txt", FRENCH[0])
    saved(tmp_path / "elsewhere/b.txt", FRENCH[1])
    saved(tmp_path / "beside.txt", FRENCH[2])
    links = {
        "top/b": "elsewhere",
        "top/c": "elsewhere",
        "top/a": "top/z",
        "top/z/up": ".",
        "elsewhere/back": "top",
    }
    for link, target in links.items():
        (tmp_path / link).symlink_to(tmp_path / target)
    assert [record.id for record in records(tmp_path / "top")] == ["b/b.txt", "z/a.txt"]


def test_a_copy_of_a_dump_gives_each_page_once(tmp_path):
    for name in ("warc/a.warc.gz", "wet/a.warc.wet.gz", "wat/a.warc.wat.gz", "robotstxt/a.warc.gz"):
        saved(tmp_path / "segments/1" / name, members(FRENCH)[0])
    assert results(tmp_path) == FRENCH[:1]
