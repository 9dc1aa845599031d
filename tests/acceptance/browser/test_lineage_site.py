"""dbt's lineage site in headless Chromium."""

import signal
import socket
import subprocess
import sys
import urllib.error
import urllib.request

import pytest

from fineduck import Corpus
from fineduck.base.errors import FineduckError
from fineduck.base.loopback import LOOPBACK, PageServer
from fineduck.dbt import project
from tests import pages
from tests.pages import visiting
from tests.support import ROOT, cli

GRAPH = "document.getElementById('cy')._cyreg.cy"


@pytest.fixture(scope="module")
def awkward(once):
    return Corpus(once("awkward", pages.fill_awkward))


def wait_until_readable(page, *names):
    """They must lie wholly in view, in letters of 12 pixels or more."""
    page.wait_for_function(
        f"""names => {GRAPH}.nodes().filter(node => {{
            const [box, graph] = [node.renderedBoundingBox(), node.cy()];
            return names.includes(node.data("label")) && node.numericStyle("font-size") * graph.zoom() >= 12
                && box.x1 >= 0 && box.y1 >= 0 && box.x2 <= graph.width() && box.y2 <= graph.height();
        }}).length === names.length""",
        arg=list(names),
        timeout=20_000,
    )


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
    page.wait_for_function(f"() => {GRAPH}.edges(':visible').length > 100")
    nodes = set(page.evaluate(f"{GRAPH}.nodes(':visible').map(node => node.id())"))
    assert nodes >= {
        *(f"model.fineduck.{name}" for name in project.models()),
        *(f"source.fineduck.workspace.{name}" for name in project.nodes("source")),
        "exposure.fineduck.export",
        "exposure.fineduck.report",
        *links,
    }
    wait_until_readable(page, "verdicts")

    selection = page.locator('input[ng-model*="include"]')
    selection.fill("2+thresholds")
    selection.press("Enter")
    page.wait_for_function(f"() => {GRAPH}.nodes().length < {len(nodes)}")
    wait_until_readable(page, "thresholds", "int_derived_thresholds", "int_priors")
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
        socket.create_server((LOOPBACK, 0)) as taken,
        pytest.raises(FineduckError, match="--port"),
    ):
        PageServer("", taken.getsockname()[1])
