"""Reads the examples in docs/, so that tests can run them."""

import re

from tests.support import ROOT


def sections(page, *headings):
    """Return the text under these second-level headings of a page."""
    parts = (ROOT / f"docs/{page}.md").read_text("utf-8").split("\n## ")[1:]
    by_heading = dict(part.split("\n", 1) for part in parts)
    return "\n".join(by_heading[heading] for heading in headings)


def blocks(text, language):
    return re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)
