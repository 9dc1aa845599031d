"""A copy of a Common Crawl dump holds each page up to three times, and much that is no page."""

import posixpath
import re
from collections.abc import Collection

# A WET or WAT file is named after the archive that it was made from.
_ARCHIVE = re.compile(
    r"(?P<stem>.+?)(?:\.warc)?\.(?P<kind>warc|wet|wat)(?:\.(?:gz|zst|bz2|xz))?", re.IGNORECASE
)
_LISTING = re.compile(r"[\w-]+\.paths(?:\.gz)?")
_WITHOUT_PAGES = {"robotstxt", "crawldiagnostics"}
_BY_KIND = {"warc", "wet", "wat"}


def derived_files(names: Collection[str]) -> set[str]:
    """Return those of a folder's files, named relative to it, that would repeat a page or give none.

    A WET file is the only copy of its pages unless its own archive is there too.
    """
    passed, listed, originals, extracts = set(), set(), set(), {}
    for name in names:
        *folders, file = name.split("/")
        if _LISTING.fullmatch(file):
            listed.add(posixpath.dirname(name))
            passed.add(name)
        elif archive := _ARCHIVE.fullmatch(file):
            kind = archive["kind"].lower()
            origin = (*(each for each in folders if each.lower() not in _BY_KIND), archive["stem"])
            if kind == "wat" or _WITHOUT_PAGES.intersection(folders):
                passed.add(name)
            elif kind == "wet":
                extracts[name] = origin
            else:
                originals.add(origin)
    passed.update(name for name, origin in extracts.items() if origin in originals)
    # Beside the listings lies the dump's own description.
    return passed | {posixpath.join(folder, "index.html") for folder in listed}.intersection(names)


def robots_archives(names: Collection[str]) -> list[str]:
    """Return the archives of robots.txt files, if the folder is a copy of a dump and nothing else."""
    others = (name for name in names if not _ARCHIVE.fullmatch(name))
    if not derived_files(names).issuperset(others):
        return []
    return [name for name in names if "robotstxt" in name.split("/")[:-1]]
