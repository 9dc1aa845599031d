"""A real browser that notes what a page does, and a workspace with awkward things to show."""

import json
import re
import shutil
from contextlib import contextmanager

import duckdb
from playwright.sync_api import sync_playwright

from fineduck import Corpus
from fineduck.stages.report import data, write
from fineduck.store.queries import query
from fineduck.store.shards import score_files
from fineduck.store.workspace import Workspace
from tests.support import articles, need, write_jsonl

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
MARKUP = "</script><script>window.ran = 1</script><img src=x onerror=window.ran=2><!-- {{ 7 * 7 }}"
ADDRESSES = ["amina.juma@mail.example", "amina.juma%40mail.example", "93.184.216.34"]
CONDITION = "url like '%/promo%' or id = '</script><script>window.ran = 3</script>'"
BLOCKED = "Hii ni siri ya ukurasa uliozuiwa."


@contextmanager
def chromium():
    path = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    need(path, "chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@contextmanager
def visiting(browser, url, **options):
    """Open a page; on leaving, require a clean console and no request but the page's own."""
    with browser.new_context(**{"viewport": {"width": 1360, "height": 900}} | options) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        messages, requests = [], []
        page.on("console", lambda message: messages.append(message.text))
        page.on("pageerror", lambda error: messages.append(str(error)))
        page.on("dialog", lambda dialog: (messages.append(dialog.message), dialog.dismiss()))
        context.on("request", lambda request: requests.append(request.url))
        # Should the page ever ask for more, that is noted above and goes nowhere.
        context.route(lambda asked: asked != url, lambda route: route.abort())
        page.goto(url)
        yield page
        assert messages == []
        assert {each for each in requests if not each.startswith(("data:", "blob:"))} == {url}
        assert page.evaluate("window.ran") is None


def drawn(page, view):
    """Wait until the report has drawn this view, and return the names of its charts."""
    page.wait_for_selector(f'main[data-view="{view}"][aria-busy="false"]')
    charts = page.eval_on_selector_all(
        ".chart",
        """nodes => nodes.map(node => [node.dataset.chart,
            [...node.querySelectorAll(".trace path")].some(path => path.getBBox().height > 0)])""",
    )
    assert [name for name, has_marks in charts if not has_marks] == []
    return [name for name, _ in charts]


def opened(page, language):
    page.click(f'nav a[href="#{language}"]')
    return drawn(page, language)


def sections(path):
    """Return the report's data: for the overview and each language, each section's rows as dicts."""
    found = re.findall(
        r'<script type="application/json" id="data-(\w+)">(.*?)</script>', path.read_text("utf-8")
    )
    blocks = {name: json.loads(text) for name, text in found}
    columns = blocks["overview"]["columns"]
    blocks["overview"] = blocks["overview"]["sections"]
    return {
        name: {
            key: [dict(zip(columns[key], row, strict=True)) for row in rows]
            for key, rows in block.items()
        }
        for name, block in blocks.items()
    }


def copied_languages(built, path, count):
    """Write a report of copies of the demo's Arabic under real labels, with stages that the demo lacks."""
    with query.connect(Workspace(built.folder)) as connection:
        read = data.read(connection)
    codes = Workspace(built.folder).seeds.rows("language_codes")
    codes = codes[:count] + [each for each in codes[count:] if each["code"] in {"deu", "nob"}]
    (arabic,) = [row for row in read.overview["languages"] if row[0] == "arb_Arab"]
    read.overview["languages"] = [
        (f"{each['code']}_Arab", f"<b>{each['name']}</b>", each["family"] or "None", *arabic[3:])
        for each in codes
    ]
    read.overview["stages"].append(("own_editor", False, MARKUP))
    read.overview["funnels"] += [
        ("own", name, 1, 1, 1) for name in ("own_editor", "review", "tuned")
    ]
    blocks = {row[0]: read.by_language["arb_Arab"] for row in read.overview["languages"]}
    path.write_text(
        write.render("many", data.Sections(read.columns, read.overview, blocks), []), "utf-8"
    )
    return path


def fill_awkward(folder):
    """Swahili with markup, addresses, a reference and an own rule; Arabic; French with an Edu cut."""
    swahili, arabic, french = map(articles, ["swh_Latn", "arb_Arab", "fra_Latn"])
    opening = f"{MARKUP} Andika {ADDRESSES[0]} au seva {ADDRESSES[2]}.\n"
    pages = [
        ("swh_Latn", f"https://a.example/?to={ADDRESSES[1]}&<script>", opening + swahili[0]),
        ("swh_Latn", f"https://b.example/?to={ADDRESSES[1]}&<script>", opening + swahili[0]),
        ("swh_Latn", "https://a.example/promo", swahili[1]),
        ("swh_Latn", "https://sw.wikipedia.org/wiki/Mvua", swahili[2]),
        ("swh_Latn", f"http://{ADDRESSES[2]}/habari", swahili[3]),
        # The address lies across the place where the excerpt is cut.
        (
            "swh_Latn",
            f"https://c.example/%ff?{ADDRESSES[1]}&{'long' * 50}",
            f"{swahili[3][:345]} {ADDRESSES[0]}.",
        ),
        *[("swh_Latn", f"https://porn.example/{at}", BLOCKED) for at in range(3)],
        *[
            ("arb_Arab", f"https://www.bible.com/{at}", f"BBC {text}")
            for at, text in enumerate(arabic)
        ],
        *[("fra_Latn", None, text) for text in french],
    ]
    folder.mkdir()
    crawl = [dict(zip(["language", "url", "text"], page, strict=True)) for page in pages]
    reference = [{"language": "swh_Latn", "text": text} for text in swahili]
    corpus = Corpus(folder, workers=1)
    corpus.ingest(
        write_jsonl(folder / "crawl.jsonl", crawl),
        references=[write_jsonl(folder / "reference.jsonl", reference)],
        settings={
            "lid": "input",
            "remove_where": {"promotion": CONDITION},
            "thresholds": {"gopher_below_alpha_threshold": "off", "gopher_short_doc": 80},
            "languages": {
                "fra_Latn": {"edu_model": "stand-in", "thresholds": {"edu_top_share": 0.5}}
            },
        },
    )
    scores = corpus.arrow(
        "select doc_key::varchar as doc_key, language, 'edu' as scorer, text_hash, "
        "row_number() over (order by characters) + 0.25::double as value, "
        "'stand-in' as model from workspace.signals where language = 'fra_Latn'"
    )
    scored = score_files.folder(Workspace(folder), "edu", "fra_Latn", "stand-in")
    scored.mkdir(parents=True)
    duckdb.from_arrow(scores).select("* replace (doc_key::uuid as doc_key)").write_parquet(
        str(scored / "0.parquet")
    )
    corpus.build()
    corpus.report()
