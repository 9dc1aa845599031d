"""Which of the files in a folder or container are read, going by their names."""

import posixpath
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from fineduck.extract.archives.dump_folders import derived_files
from fineduck.extract.tables import saved_datasets

PAGES = ("html", "htm", "xhtml", "xhtm")
TEXTS = ("txt", "text", "md")
DOCUMENTS = (*PAGES, *TEXTS, "pdf", "epub")
CONTAINERS = ("zip", "wacz", "tar", "tgz", "tbz2", "tbz", "txz", "tzst")
TABLES = ("jsonl", "ndjson", "json", "csv", "tsv", "parquet", "arrow", "arrows", "feather", "ipc")
ARCHIVES = ("warc", "wet", "wat", "arc")
FORMATS = "WARC, WET, ARC, JSON, JSONL, Parquet, Arrow, CSV, TSV, HTML, PDF, EPUB or text files"
BOOK_INDEX = "meta-inf/container.xml"

_SUFFIX = re.compile(
    rf"\.({'|'.join(DOCUMENTS + CONTAINERS + TABLES + ARCHIVES)})(?:\.(?:gz|zstd?|bz2|xz))?(?:\?.*)?$",
    re.IGNORECASE,
)
_CARD = re.compile(r"(?:^|/)(?:readme|licen[sc]e)\b[^/]*$", re.IGNORECASE)
# What `datasets` and datatrove keep beside the rows. A cache file repeats them.
_DESCRIPTION = re.compile(
    r"(?:^|/)(?:(?:dataset_infos?|dataset_dict|state|stats|manifest|datapackage(?:-digest)?)\.json"
    r"|(?:cache-\w+|indices)\.arrow)$"
)
# The folder in which a browser keeps a saved page's pictures, scripts and frames.
_ASSETS = re.compile(
    r"[_.-](?:files?|Dateien|fichiers|bestanden|archivos|filer|tiedostot|pliki|soubory|elemei"
    r"|ficheiros|arquivos|dosyalar|datoteke|fitxers|failid|fails|bylos|fajlovi|fitxategiak)/",
    re.IGNORECASE,
)
# As Browsertrix names it.
_TEXT_ARCHIVE = re.compile(r"(?:^|/)archive/(?:[^/]*[-_])?text(?:-[^/]*)?\.warc(?:\.gz)?$")
_PAGE_LIST = re.compile(r"(?:^|/)pages/(?:pages|extraPages)\.jsonl$")


@dataclass(frozen=True)
class Choice:
    """`optional` are those of `data` that may prove to be no data, such as a page's settings."""

    data: list[str]
    documents: list[str]
    others: list[str]
    optional: set[str]
    mixed: list[str]

    def notes(self, location: str) -> Iterator[str]:
        if self.others and not re.search(r"(?i)\.wacz$", location):
            count, first = len(self.others), self.others[0]
            yield f"Passing over {count:,} other file(s) in {location}, such as {first}."
        if self.mixed:
            yield (
                f"Warning: {location} has shards of two saves, such as {' and '.join(self.mixed)}. "
                "Both are read. If one is outdated, delete its files."
            )


def suffix_of(name: str) -> str | None:
    return found[1].lower() if (found := _SUFFIX.search(name)) else None


def is_hidden(name: str) -> bool:
    return "/." in f"/{name}" or "__MACOSX" in name


def book_root(names: Collection[str]) -> str | None:
    """Return the folder of an EPUB within its ZIP file. One that was zipped by hand has a name."""
    if BOOK_INDEX in (shown := [name.casefold() for name in names if not is_hidden(name)]):
        return ""
    root = next(
        (name.removesuffix(BOOK_INDEX) for name in shown if name.endswith(f"/{BOOK_INDEX}")), None
    )
    return root if root and all(name.startswith(root) for name in shown) else None


def depends_on_others(name: str) -> bool:
    return bool(_CARD.search(name) or _ASSETS.search(name) or _PAGE_LIST.search(name))


def choose(names: Collection[str], read_small: saved_datasets.ReadSmall | None = None) -> Choice:
    suffixes = {name: suffix_of(name) for name in names if not is_hidden(name)}
    stale, mixed = saved_datasets.stale(suffixes, read_small)
    passed = stale | derived_files(list(suffixes)) | _assets(suffixes) | _beside_a_wacz(suffixes)
    read = {
        name: suffix
        for name, suffix in suffixes.items()
        if suffix and name not in passed and not _DESCRIPTION.search(name)
    }
    data = [name for name, suffix in read.items() if suffix not in DOCUMENTS]
    # A data set's card is no document of it.
    documents = [
        name
        for name, suffix in read.items()
        if suffix in DOCUMENTS and not (data and _CARD.search(name))
    ]
    kinds = {read[name] for name in data}
    optional = {
        name
        for name in data
        if (documents and read[name] not in ARCHIVES)
        or (read[name] in {"json", *CONTAINERS} and len(kinds) > 1)
    }
    others = sorted(suffixes.keys() - {*data, *documents})
    return Choice(data, documents, others, optional, mixed)


def _assets(names: Collection[str]) -> set[str]:
    pages = {name.rpartition(".")[0] for name in names if re.search(r"(?i)\.x?html?$", name)}
    return {
        name
        for name in names
        if any(name[: found.start()] in pages for found in _ASSETS.finditer(name))
    }


def _beside_a_wacz(names: Collection[str]) -> set[str]:
    """A WACZ file lists its pages, with a rough text, beside the archives that hold them."""
    roots = {
        posixpath.dirname(posixpath.dirname(name))
        for name in names
        if re.search(r"(?:^|/)archive/[^/]+\.warc(?:\.gz)?$", name)
    }
    listings = tuple(
        posixpath.join(root, part)
        for root in roots
        if posixpath.join(root, "datapackage.json") in names
        for part in ("pages/", "indexes/", "logs/")
    )
    # The folder that a crawler works in has the lists, and no datapackage.json.
    lists = (name for name in names if _PAGE_LIST.search(name))
    return {name for name in names if name.startswith(listings)} | {
        name for name in lists if posixpath.dirname(posixpath.dirname(name)) in roots
    }


def crawl_archives(paths: Collection[str]) -> set[str]:
    """Return the archives that are read as one input, since one has the texts of the others' pages."""
    folders = {posixpath.dirname(path) for path in paths if _TEXT_ARCHIVE.search(path)}
    return {
        path for path in paths if posixpath.dirname(path) in folders and suffix_of(path) == "warc"
    }


def nothing_in(location: str) -> str:
    return (
        f"{location} holds no {FORMATS}. Check the path. "
        "Files and folders whose names start with a dot are left out."
    )
