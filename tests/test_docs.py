import re

import pytest

from docs import generate
from tests.support import ROOT, rows

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(("name", "text"), generate.pages().items(), ids=generate.pages())
def test_reference_pages_are_current(name, text):
    assert (generate.FOLDER / name).read_text("utf-8") == text, "run: python docs/generate.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[2:] if f"docs/{page.name}" not in readme] == []


def test_the_example_settings_are_accepted_and_act(built_copy):
    (built_copy.folder / "fineduck.toml").write_text(
        (ROOT / "examples/swahili.toml").read_text("utf-8")
    )
    built_copy.build(["swh_Latn"])
    assert rows(
        built_copy, "select threshold from thresholds where source = 'override' order by all"
    ) == [(30,), (None,)]
