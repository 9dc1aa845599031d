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
_README_OR_LICENCE = re.compile(r"(?:^|/)(?:readme|licen[sc]e)\b[^/]*$", re.IGNORECASE)
# The metadata that `datasets` and datatrove write beside the rows, and cache files that repeat
# them.
_DATASET_METADATA = re.compile(
    r"(?:^|/)(?:(?:dataset_infos?|dataset_dict|state|stats|manifest|datapackage(?:-digest)?)\.json"
    r"|(?:cache-\w+|indices)\.arrow)$"
)
# The folder in which a browser keeps a saved page's pictures, scripts and frames.
_ASSETS = re.compile(
    r"[_.-](?:files?|Dateien|fichiers|bestanden|archivos|filer|tiedostot|pliki|soubory|elemei"
    r"|ficheiros|arquivos|dosyalar|datoteke|fitxers|failid|fails|bylos|fajlovi|fitxategiak)/",
    re.IGNORECASE,
)
# The archive in which Browsertrix stores the text of each page.
_TEXT_ARCHIVE = re.compile(r"(?:^|/)archive/(?:[^/]*[-_])?text(?:-[^/]*)?\.warc(?:\.gz)?$")
_PAGE_LIST = re.compile(r"(?:^|/)pages/(?:pages|extraPages)\.jsonl$")


@dataclass(frozen=True)
class Choice:
    """A folder's files, sorted by what is done with them.

    Each of `data` is an input of its own, `documents` are one document each, and `others` are not
    read. `optional` are those of `data` that may hold no texts, such as a JSON file of settings.
    `mixed` names two shards from different saves of one data set, if there are such.
    """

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
    """Return the folder that holds an EPUB within a ZIP file, or None if it is no EPUB.

    That is "" in a proper EPUB, and a name in one whose folder was zipped by hand.
    """
    if BOOK_INDEX in (shown := [name.casefold() for name in names if not is_hidden(name)]):
        return ""
    root = next(
        (name.removesuffix(BOOK_INDEX) for name in shown if name.endswith(f"/{BOOK_INDEX}")), None
    )
    return root if root and all(name.startswith(root) for name in shown) else None


def depends_on_others(name: str) -> bool:
    """Whether the other names in its folder decide if this file is read."""
    return bool(_README_OR_LICENCE.search(name) or _ASSETS.search(name) or _PAGE_LIST.search(name))


def choose(names: Collection[str], read_small: saved_datasets.ReadSmall | None = None) -> Choice:
    suffixes = {name: suffix_of(name) for name in names if not is_hidden(name)}
    stale, mixed = saved_datasets.stale(suffixes, read_small)
    skipped = stale | derived_files(list(suffixes)) | _assets(suffixes) | _wacz_listings(suffixes)
    read = {
        name: suffix
        for name, suffix in suffixes.items()
        if suffix and name not in skipped and not _DATASET_METADATA.search(name)
    }
    data = [name for name, suffix in read.items() if suffix not in DOCUMENTS]
    # A data set's README and licence are not among its documents.
    documents = [
        name
        for name, suffix in read.items()
        if suffix in DOCUMENTS and not (data and _README_OR_LICENCE.search(name))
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


def _wacz_listings(names: Collection[str]) -> set[str]:
    """Return a WACZ file's page lists, indexes and logs, which repeat what its archives hold."""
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
    # A crawler's working folder has the page lists too, but no datapackage.json.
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
