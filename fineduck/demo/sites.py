"""The demo's second crawl: a few sites with something to repair, opt-outs, a licence and Tok Pisin."""

import html
import tomllib
from pathlib import Path

from fineduck.demo.archive import markup, writing

ARCHIVE = "demo-sites.warc.gz"
# Tok Pisin needs the built-in identifier, whichever one the workspace had.
SETTINGS = {"recipe": "fineduck", "lid": "builtin"}
SIGHTS = {
    "a page whose site has opted out": "explain kitchen.example/stale-bread",
    "a page that lost the lines which its site repeats": "explain gazette.example/swifts",
    "a near-duplicate, checked against the page that stays": (
        "explain digest.example/eng/dry-stone-walls"
    ),
    "a page in Tok Pisin, with its licence": "explain nius.example/tang-wara",
    "a phone number and an address, as the export masks them": (
        'sql "select finish_document(edited_text, url, language, true).text[-75:] as ending '
        "from documents where url like '%footbridge'\""
    ),
    "why documents were removed": (
        'sql "select filter_reason, sum(documents) from outcomes where filter_reason is not null '
        'group by all order by 2 desc"'
    ),
}


def crawl(folder: Path) -> Path:
    """Write the crawl into the demo's workspace, and return its path."""
    sites = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["sites"]
    with writing(folder / ARCHIVE) as write:
        for site in sites:
            root = f"https://{site['host']}"
            if "robots" in site:
                write(f"{root}/robots.txt", site["robots"], kind="text/plain")
            for page in site["pages"]:
                lines = (page["text"] + site.get("closing", "")).splitlines()
                head = f"<title>{html.escape(page['title'])}</title>{site.get('head', '')}"
                body = markup(lines, site["menu"], head, site.get("footer", ""))
                write(f"{root}/{page['slug']}", body, day=page.get("day", 10))
    return folder / ARCHIVE
