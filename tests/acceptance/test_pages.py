"""The report and the lineage site in headless Chromium.

Every visit ends by checking that the console is clean, that no request left the page, and that
no script of a document's ran.
"""

import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request

import polars as pl
import pytest

from benchmarks import data as real
from fineduck import Corpus
from fineduck.base.errors import FineduckError
from fineduck.config import project
from fineduck.report import data, site, write
from fineduck.workspace import query
from fineduck.workspace.folder import Workspace
from tests import pages
from tests.pages import drawn, opened, visiting
from tests.support import ROOT, cli, rows


@pytest.fixture(scope="module")
def browser():
    with pages.chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def awkward(once):
    return Corpus(once("awkward", pages.fill_awkward))


def show_all_metrics(page, language):
    if page.is_visible("button.wide"):
        page.click("button.wide")
    return drawn(page, language)


def test_every_chart_is_drawn(browser, request, full_size, tmp_path):
    if full_size:
        request.getfixturevalue("shared")
        corpus = Corpus(tmp_path / "pages")
        corpus.ingest(*real.archives())
        corpus.build()
        languages = [label for (label,) in rows(corpus, "select language from languages")]
    else:
        corpus, languages = request.getfixturevalue("built"), ["eng_Latn", "und_Latn"]
    path = corpus.report(tmp_path / "report.html")
    shown = pages.sections(path)

    with visiting(browser, path.as_uri()) as page:
        charts = drawn(page, "overview")
        assert charts == ["funnel", "funnel", "composition"]
        page.locator(".slice").get_by_text("English").click(force=True)
        drawn(page, "eng_Latn")
        for language in languages:
            opened(page, language)
            own = show_all_metrics(page, language)
            metrics = [row["metric"] for row in shown[language]["histograms"]]
            assert set(own) - {"pools"} == {"funnel", *metrics}
            assert ("pools" in own) == ("pools" in shown[language])
            assert not {"undefined", "NaN", "null", "false"} & set(page.inner_text("main").split())
            charts += own
    print(f"\n{len(charts)} charts in {len(languages)} languages; no console message, no request")


def test_documents_stay_text_and_run_in_their_direction(browser, awkward):
    with visiting(browser, (awkward.folder / "report.html").as_uri()) as page:
        drawn(page, "overview")
        opened(page, "swh_Latn")
        assert page.inner_text(".cluster blockquote").startswith(pages.MARKUP)
        assert page.inner_text(".cluster .url").endswith("&<script>")
        assert "'</script><script>window.ran = 3</script>'" in page.inner_text("main")
        assert page.locator("main script, main img").count() == 0

        words = page.locator('[data-chart="content_words"]')
        assert words.locator(".scatterlayer .js-line").count() == 1
        lines = words.evaluate(
            "node => node.layout.shapes.filter(each => each.type == 'line').map(each => each.x0)"
        )
        assert [round(10**place - 1) for place in lines] == [80, 100_000]

        setting = "nodes => nodes.map(node => `${node.lang} ${getComputedStyle(node).direction}`)"
        assert set(page.eval_on_selector_all("blockquote", setting)) == {"sw-Latn ltr"}
        opened(page, "arb_Arab")
        assert page.inner_text("blockquote").startswith("BBC")
        assert set(page.eval_on_selector_all("blockquote, .words", setting)) == {"ar-Arab rtl"}

        assert "score" in opened(page, "fra_Latn")
        assert "keeps the top 50%" in page.inner_text('[data-rule="edu_top_share"]')


def copied_languages(built, path, count):
    """Write a report whose languages are all copies of the demo's Arabic, under real labels."""
    with query.connect(Workspace(built.folder)) as connection:
        sections = data.read(connection)
    codes = Workspace(built.folder).seeds.rows("language_codes")[:count]
    (arabic,) = [row for row in sections.overview["languages"] if row[0] == "arb_Arab"]
    sections.overview["languages"] = [
        (f"{each['code']}_Arab", f"<b>{each['name']}</b>", each["family"] or "None", *arabic[3:])
        for each in codes
    ]
    blocks = {row[0]: sections.by_language["arb_Arab"] for row in sections.overview["languages"]}
    path.write_text(
        write.render("many", data.Sections(sections.columns, sections.overview, blocks), []),
        "utf-8",
    )


def ingest_many_languages(corpus, scratch):
    """Web excerpts in 186 languages, and the Declaration of Human Rights, in parts, in 458."""
    web = pl.read_parquet(real.SHARED / "web" / "hplt2_unlabelled.parquet")
    declarations = pl.read_parquet(real.SHARED / "reference" / "udhr.parquet")
    parts = pl.col("text").str.extract_all(r"(?s).{1,1000}")
    frame = pl.concat(
        [
            web.group_by("language", maintain_order=True).head(10),
            declarations.select("language", parts).explode("text"),
        ],
        how="diagonal",
    )
    frame.select("text", "url", "language").write_parquet(scratch / "all.parquet")
    corpus.ingest(scratch / "all.parquet", settings={"lid": "input"})


def test_500_languages_stay_usable(browser, request, full_size, tmp_path):
    path = tmp_path / "report.html"
    if full_size:
        request.getfixturevalue("shared")
        corpus = Corpus(tmp_path / "many")
        ingest_many_languages(corpus, tmp_path)
        corpus.build()
        corpus.report(path)
    else:
        copied_languages(request.getfixturevalue("built"), path, 500)
    listed = pages.sections(path)["overview"]["languages"]
    last = listed[-1]

    start = time.perf_counter()
    with visiting(browser, path.as_uri()) as page:
        assert len(drawn(page, "overview")) <= 3
        loading = time.perf_counter() - start
        table = page.locator("table").last
        assert table.locator("tbody tr").count() == len(listed) >= 480
        table.get_by_role("button", name="Extracted").click()
        counts = [
            int(text.replace(",", ""))
            for text in table.locator("td:nth-child(3)").all_inner_texts()
        ]
        assert counts == sorted((row["extracted_documents"] for row in listed), reverse=True)
        labels = page.eval_on_selector_all(
            ".slicetext", "nodes => nodes.map(node => node.textContent)"
        )
        assert any(label.startswith(listed[0]["name"]) for label in labels)

        page.fill("#search", last["language"])
        assert page.locator("#entries a:visible").count() == 1
        start = time.perf_counter()
        page.press("#search", "Enter")
        assert len(drawn(page, last["language"])) <= 10
        opening = time.perf_counter() - start
        assert page.inner_text("h1").startswith(last["name"])
    megabytes = path.stat().st_size / 1e6
    print(
        f"\n{len(listed)} languages: {megabytes:.1f} MB, loads in {loading:.1f} s, a language in {opening:.1f} s"
    )
    assert megabytes < 15


def browse_site(page):
    page.get_by_role("link", name="verdicts", exact=True).last.click()
    page.get_by_text("Whether it is in the corpus.").first.wait_for()

    page.evaluate("location.hash = '#!/model/model.fineduck.int_rule_failures'")
    page.get_by_text("Compiled", exact=True).click()
    page.locator("code", has_text="'</script><script>window.ran = 3</script>'").wait_for()

    page.evaluate("location.hash = '#!/overview'")
    page.get_by_text("From a crawl to a corpus").wait_for()
    links = page.eval_on_selector_all(
        "td a", "nodes => nodes.map(node => node.hash.split('/').pop())"
    )
    page.click(".launcher-btn")
    page.wait_for_function(
        "() => document.getElementById('cy')._cyreg.cy.edges(':visible').length > 100"
    )
    nodes = set(
        page.evaluate(
            "document.getElementById('cy')._cyreg.cy.nodes(':visible').map(node => node.id())"
        )
    )
    assert nodes >= {
        *(f"model.fineduck.{name}" for name in project.models()),
        *(f"source.fineduck.workspace.{name}" for name in project.nodes("source")),
        "exposure.fineduck.export",
        "exposure.fineduck.report",
        *links,
    }
    print(f"\n{len(nodes)} nodes in the lineage graph; no console message, no request")


def test_the_site_as_one_file(browser, awkward, tmp_path):
    path = tmp_path / "lineage.html"
    assert cli("docs", "-w", awkward.folder, "--output", path).stdout == f"Docs: {path}\n"
    html = path.read_text("utf-8")
    assert [
        place for place in (awkward.folder, ROOT / "seeds", ROOT / "models") if str(place) in html
    ] == []
    with visiting(browser, path.as_uri()) as page:
        browse_site(page)


@pytest.mark.long
def test_the_site_is_served_on_loopback_until_interrupted(browser, awkward):
    command = [sys.executable, "-m", "fineduck", "docs", "-w", str(awkward.folder)]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        text=True,
        # A job in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            url = process.stdout.readline().removeprefix("Docs: ").strip()
            assert url.startswith("http://127.0.0.1:")
            with visiting(browser, url) as page:
                browse_site(page)
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with pytest.raises(urllib.error.HTTPError, match="404"):
                direct.open(f"{url}fineduck.toml")
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0
        finally:
            process.kill()


def test_a_taken_port_gets_a_remedy():
    with (
        socket.create_server((site.LOOPBACK, 0)) as taken,
        pytest.raises(FineduckError, match="--port"),
    ):
        site.server("", taken.getsockname()[1])
