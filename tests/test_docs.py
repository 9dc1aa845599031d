import re

import pytest

from docs import generate
from tests.support import ROOT, rows

MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL]
SOURCE = [
    "benchmarks",
    "docs",
    "examples",
    "extract",
    "fineduck",
    "macros",
    "models",
    "seeds",
    "tests",
    "training",
    "udfs",
]
FENCED = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
# A file that docs/extending.md has the reader write, and the HTTP user agent.
NO_FILES = {"fineduck/scorers/variety.py", "fineduck/VERSION"}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors(page):
    """Return the anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize(("name", "text"), generate.pages().items(), ids=generate.pages())
def test_reference_pages_are_current(name, text):
    assert (generate.FOLDER / name).read_text("utf-8") == text, "run: python docs/generate.py"


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)", prose(page))
    assert [link for link in links if not leads_somewhere(page, link)] == []


@each_page
def test_the_source_paths_that_a_page_names_exist(page):
    code = [*FENCED.findall(page.read_text("utf-8")), *re.findall(r"`([^`]+)`", prose(page))]
    paths = re.findall(rf"(?<![\w/.-])(?:{'|'.join(SOURCE)})/[\w./-]*", " ".join(code))
    assert [path for path in set(paths) - NO_FILES if not (ROOT / path).exists()] == []


def test_the_pages_that_the_source_names_exist():
    files = [ROOT / "Makefile", ROOT / "pyproject.toml"]
    files += [path for folder in SOURCE for path in (ROOT / folder).rglob("*")]
    named = {
        (file.relative_to(ROOT), page)
        for file in files
        if file.suffix in {".py", ".sql", ".yml", ".toml", ".js", ".md"} or file.name == "Makefile"
        for page in re.findall(r"(?<![\w/])docs/[\w/-]+\.md", file.read_text("utf-8"))
    }
    assert named
    assert [(file, page) for file, page in named if not (ROOT / page).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page for page in MANUAL if f"]({page.relative_to(ROOT)})" not in readme] == []


def test_the_example_settings_are_accepted_and_act(built_copy):
    (built_copy.folder / "fineduck.toml").write_text(
        (ROOT / "examples/swahili.toml").read_text("utf-8")
    )
    built_copy.build(["swh_Latn"])
    assert rows(
        built_copy, "select threshold from thresholds where source = 'override' order by all"
    ) == [(30,), (None,)]
