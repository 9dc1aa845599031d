"""Both review pages in a real browser."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from fineduck import Corpus
from tests import shortcuts
from tests.fineduck.stages.teach.support import fill
from tests.pages import MARKUP, visiting
from tests.support import rows

PHONE = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True}
GIVEN = "select label from labels order by labelled_at"


@pytest.fixture
def corpus(once, tmp_path):
    with shortcuts.taken(False):
        folder = once("teaching", fill)
    return Corpus(shutil.copytree(folder, tmp_path / "workspace"), workers=1)


@contextmanager
def serving(corpus, *options):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "fineduck",
        "review",
        "-w",
        corpus.folder,
        *options,
    ]
    with (log := corpus.folder.with_name("log")).open("w") as errors:
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True)
    try:
        yield process, process.stdout.readline().split()[1]
    finally:
        process.kill()
        process.communicate()
    assert " torch\n" not in log.read_text()


def after(page, done):
    expect(page.locator("#count")).to_have_text(re.compile(f"^{done} of"))
    page.wait_for_selector('main[aria-busy="false"]')
    return page.locator("#text").text_content()


def assert_fits_a_phone(page):
    assert page.evaluate("[document.body, main].every(each => each.scrollWidth <= 320)")
    for box in (each.bounding_box() for each in page.locator("footer button").all()):
        assert min(box["width"], box["height"]) >= 44 and box["y"] + box["height"] <= 568
    assert (
        page.evaluate("parseFloat(getComputedStyle(document.querySelector('#text p')).fontSize)")
        >= 18
    )


def test_the_served_page_takes_keys_and_taps_and_a_killed_server_loses_no_label(browser, corpus):
    with browser.new_context(**PHONE) as context:
        page = context.new_page()
        with serving(corpus, "--language", "swh", "--reviewer", "Amina") as (process, url):
            page.goto(url)
            page.tap("text=Start")
            texts = [after(page, 0)]
            assert_fits_a_phone(page)
            for done, key in enumerate(["k", "ArrowLeft", "W", "n"], 1):
                page.keyboard.press(key)
                texts.append(after(page, done))
            page.tap("text=Undo")
            assert after(page, 3) == texts[3] and len(set(texts)) == 5
            # The key in K's place on an Arabic keyboard.
            page.dispatch_event("main", "keydown", {"key": "ن", "code": "KeyK"})
            after(page, 4)
            process.kill()
            process.wait()
            page.tap("footer >> text=Drop")
            expect(page.get_by_role("alert")).to_contain_text("not answering")
            assert after(page, 4) == texts[4]
        assert rows(corpus, GIVEN) == [("keep",), ("drop",), ("wrong_language",), ("keep",)]

        with serving(corpus, "--language", "swh", "--reviewer", "Amina") as (_, again):
            assert again != url
            page.goto(again)
            assert after(page, 4) == texts[4]


def test_the_offline_page_survives_a_reload_and_gives_back_its_labels(browser, corpus, tmp_path):
    url = corpus.review_page(tmp_path / "page.html", languages="arb").as_uri()
    with visiting(browser, url, **PHONE) as page:
        page.fill("#name", '=Amina, "A"')
        page.tap("text=Start")
        assert_fits_a_phone(page)
        # It starts with a Latin word.
        first = "each => [getComputedStyle(each).direction, each.parentNode.lang]"
        assert page.eval_on_selector("#text p", first) == ["rtl", "ar-Arab"]
        page.tap("footer >> text=Keep")
        page.dblclick("footer >> text=Drop")
        text = after(page, 2)
        page.reload()
        assert after(page, 2) == text
        for key in "kuwn":
            page.keyboard.press(key)
        expect(page.locator("#thanks")).to_contain_text("last one")
        with page.expect_download() as download:
            page.tap("text=Save the labels file")
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
    assert '"\'=Amina, ""A"""' in path.read_text()
    assert corpus.import_labels(path) == 4
    assert rows(corpus, GIVEN) == [("keep",), ("drop",), ("wrong_language",), ("not_sure",)]
    assert rows(corpus, "select distinct language, is_drawn is null from labels") == [
        ("arb_Arab", False)
    ]


def test_a_documents_text_stays_text(browser, corpus, tmp_path):
    url = corpus.review_page(tmp_path / "page.html", languages="swh", reviewer=MARKUP[:60]).as_uri()
    with visiting(browser, url) as page:
        page.click("text=Start")
        shown = page.evaluate(
            """async () => {
                while (!text.textContent.includes("Andika ")) {
                    document.querySelector("[data-label=not_sure]").click();
                    await new Promise((done) => setTimeout(done));
                }
                return text.textContent;
            }"""
        )
        assert shown == f"{MARKUP} Andika email@example.com au seva 192.0.2.1."
