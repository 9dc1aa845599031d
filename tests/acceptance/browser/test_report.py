"""The report in headless Chromium.

Every visit ends by checking that the console is clean, that no request left the page, and that
no script of a document's ran.
"""

import json
import re
import shlex
import shutil
import time

import polars as pl
import pytest

from benchmarks import data as real
from fineduck import Corpus
from tests import pages
from tests.pages import drawn, opened, visiting
from tests.support import cli, rows

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True}


@pytest.fixture(scope="module")
def awkward(once):
    return Corpus(once("awkward", pages.fill_awkward))


@pytest.fixture(scope="module")
def demo(built, tmp_path_factory):
    return built.report(tmp_path_factory.mktemp("copy") / "report.html")


@pytest.fixture(scope="module")
def many(built, tmp_path_factory):
    return pages.copied_languages(built, tmp_path_factory.mktemp("many") / "report.html", 500)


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
        path = corpus.report()
    else:
        path, languages = request.getfixturevalue("demo"), ["eng_Latn", "und_Latn"]
    shown = pages.sections(path)

    with visiting(browser, path.as_uri()) as page:
        charts = drawn(page, "overview")
        page.locator(".composition").get_by_text("English").click()
        drawn(page, "eng_Latn")
        for language in languages:
            opened(page, language)
            own = show_all_metrics(page, language)
            metrics = [row["metric"] for row in shown[language].get("histograms", [])]
            assert set(own) - {"pools"} == set(metrics)
            assert ("pools" in own) == ("pools" in shown[language])
            assert not re.search(r"\b(undefined|NaN|\[object)\b", page.inner_text("main"))
            assert not {"null", "false"} & set(page.inner_text("main").split())
            for origin in page.locator(".origin").all_inner_texts():
                assert re.fullmatch(r"[A-Z][^_=]+\.", origin)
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
        page.press('[data-rule="edu_top_share"] input', "ArrowRight")
        assert "--set edu_top_share=0.55 " in page.inner_text('[data-rule="edu_top_share"]')


def copied(page, command):
    command.get_by_role("button").click()
    command.get_by_text("Copied").wait_for()
    program, *arguments = shlex.split(page.evaluate("navigator.clipboard.readText()"))
    assert program == "fineduck"
    return arguments


def test_a_dragged_threshold_gives_a_command_that_bears_out_its_estimate(browser, built, tmp_path):
    folder = shutil.copytree(built.folder, tmp_path / "Amina's $(corpus) #1 ü")
    path = Corpus(folder).report()
    assert str(tmp_path) not in path.read_text("utf-8")
    url = path.as_uri()
    with visiting(browser, url, permissions=["clipboard-read", "clipboard-write"], **PHONE) as page:
        opened(page, "fra_Latn")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        rule = page.locator('[data-rule="line_punct_ratio"]')
        slider, command = rule.get_by_role("slider"), rule.locator(".command")
        present = command.inner_text()

        slider.press("Home")
        assert "--set line_punct_ratio=off " in command.inner_text()
        slider.tap()
        assert re.search(r"line_punct_ratio=0\.[45]", command.inner_text())
        rule.get_by_text("Reset").click()
        assert command.inner_text() == present

        box = slider.bounding_box()
        page.mouse.move(box["x"] + 40, box["y"] + 15)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"], box["y"] + 15, steps=2)
        page.mouse.up()
        arguments = copied(page, command)
        (totals,) = json.loads(cli(*arguments, "--format", "json").stdout)["languages"]
        after, lost = totals["documents_after"], totals["documents_lost"]
        assert f"would keep about {after} (−{lost}). Estimated from all" in rule.inner_text()
        shapes = page.eval_on_selector(
            '[data-chart="line_punct_ratio"]', "node => node.layout.shapes"
        )
        assert shapes[-1]["x0"] == float(arguments[4].removeprefix("line_punct_ratio="))

        assert cli(*copied(page, page.locator(".example .command").first)).exit_code == 0


def test_the_report_says_what_its_names_and_numbers_mean(browser, built, demo):
    with visiting(browser, demo.as_uri()) as page:
        for meaning in page.locator(".explained p > small").all_inner_texts():
            assert re.fullmatch(r"[A-Z].+ .+\.", meaning)
        assert "answered with an error" in page.inner_text('.skipped [data-name="http_404"]')
        assert page.locator(".composition a").all_inner_texts() == [
            name
            for (name,) in rows(
                built, "select name from languages where words > 0 order by words desc, name"
            )
        ]
        table = page.locator("table").last
        assert table.locator("th").nth(3).inner_text() == "Duplicates"
        assert (
            table.locator("tr", has_text="French").locator("td").nth(3).inner_text() == "3 (27.3%)"
        )

        opened(page, "und_Latn")
        assert page.inner_text(".warning").startswith("Nothing is kept. The reason is no_language")
        assert "removes 0" not in page.inner_text("main")

        opened(page, "arb_Arab")
        assert "The build rejected this list" in page.inner_text(".words + .warning")
        assert "documents of the crawl." in page.inner_text('[data-rule="language_score"] .origin')
        assert "removes 2" in page.inner_text('[data-rule="top_3_gram"]')
        assert re.search(r"fails?: another step removes \d", page.inner_text("main"))
        # This copy lies outside its workspace, and cannot know the way there.
        assert page.inner_text(".rule code:has(.workspace)").endswith(" -w ./demo")
        page.get_by_label("Workspace in the commands").fill("/data/my crawl")
        assert set(page.locator(".workspace").all_text_contents()) == {" -w '/data/my crawl'"}


def test_finding_a_language_and_coming_back(browser, many):
    with visiting(browser, many.as_uri()) as page:
        assert page.title() == "Overview · many · fineduck"
        assert "reviewer's labels" in page.inner_text('.funnel [data-name="tuned"]')
        assert "reviewer's label decided" in page.inner_text('.funnel [data-name="review"]')
        assert pages.MARKUP in page.text_content('.funnel [data-name="own_editor"]')

        page.click('th button:text-is("Language")')
        link = page.locator("td a").nth(200)
        link.scroll_into_view_if_needed()
        name, position = link.inner_text(), page.evaluate("scrollY")
        link.click()
        page.wait_for_function("name => document.title.startsWith(name)", arg=name)
        assert page.evaluate("scrollY") == 0
        page.keyboard.press("Tab")
        assert page.locator("main :focus").count() == 1
        page.go_back()
        drawn(page, "overview")
        assert (link.inner_text(), page.evaluate("scrollY")) == (name, position)
        assert page.inner_text(":focus") == name

        for typed in ("bokmal", "BOKMÅL", "nb"):
            page.fill("#search", typed)
            assert page.inner_text("#entries small") == "nob_Arab"
        page.press("#search", "ArrowDown")
        assert page.get_attribute(":focus", "href") == "#nob_Arab"
        page.fill("#search", "zzzz")
        assert "No language" in page.inner_text("nav")

        for asked, title, ending in [
            ("Deutsch", "<b>German</b> (deu_Arab)", "#deu_Arab"),
            ("xyz_Latn", "Language not found", "#xyz_Latn"),
            ("German", "<b>German</b> (deu_Arab)", "#deu_Arab"),
            ("%ff<img src=x>", "Language not found", "x%3E"),
        ]:
            page.evaluate("asked => { location.hash = asked }", asked)
            page.wait_for_function("title => document.title.startsWith(title)", arg=title)
            assert page.evaluate("location.href").endswith(ending)
        assert "This report has no language “%ff" in page.inner_text("main")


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
        path = request.getfixturevalue("many")
    listed = pages.sections(path)["overview"]["languages"]
    last = listed[-1]

    start = time.perf_counter()
    with visiting(browser, path.as_uri()) as page:
        assert len(drawn(page, "overview")) <= 3
        loading = time.perf_counter() - start
        table = page.locator("table").last
        assert table.locator("tbody tr").count() == len(listed) >= 480
        page.click('th button:text-is("Extracted")')
        counts = [
            int(text.replace(",", ""))
            for text in table.locator("td:nth-child(3)").all_inner_texts()
        ]
        assert counts == sorted((row["extracted_documents"] for row in listed), reverse=True)
        assert page.locator(".composition .bar").count() <= 11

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
