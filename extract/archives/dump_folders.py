"""Files to skip in a copy of a Common Crawl dump, which has each page as WARC, WET and WAT."""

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
    """Return the names, relative to a folder, of files that would repeat pages or give none.

    A WET file is read unless the WARC file that it was made from is there too.
    """
    skipped, listed, originals, extracts = set(), set(), set(), {}
    for name in names:
        *folders, file = name.split("/")
        if _LISTING.fullmatch(file):
            listed.add(posixpath.dirname(name))
            skipped.add(name)
        elif archive := _ARCHIVE.fullmatch(file):
            kind = archive["kind"].lower()
            origin = (*(each for each in folders if each.lower() not in _BY_KIND), archive["stem"])
            if kind == "wat" or _WITHOUT_PAGES.intersection(folders):
                skipped.add(name)
            elif kind == "wet":
                extracts[name] = origin
            else:
                originals.add(origin)
    skipped.update(name for name, origin in extracts.items() if origin in originals)
    # The index.html beside the lists of paths describes the dump.
    return skipped | {posixpath.join(folder, "index.html") for folder in listed}.intersection(names)


def robots_archives(names: Collection[str]) -> list[str]:
    """Return the archives of robots.txt files, if the folder is a copy of a dump and nothing else."""
    others = (name for name in names if not _ARCHIVE.fullmatch(name))
    if not derived_files(names).issuperset(others):
        return []
    return [name for name in names if "robotstxt" in name.split("/")[:-1]]
