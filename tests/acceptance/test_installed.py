"""The tutorial, on the wheel with only its own dependencies, outside the checkout."""

import os
import re
import subprocess
import sys

import platformdirs
import pytest
from huggingface_hub import DatasetCard

from tests.fineduck.stages.mix.support import read_indexed
from tests.support import ROOT, need_extra

pytestmark = pytest.mark.starts_first


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    need_extra("uv", "test")
    folder = tmp_path_factory.mktemp("installed") / "Amina's tools"
    uv = [sys.executable, "-m", "uv", "--quiet"]
    # This builds the source archive, and the wheel from that.
    subprocess.run([*uv, "build", "--out-dir", folder / "dist", ROOT], check=True)
    subprocess.run([*uv, "venv", "--python", sys.executable, folder / "venv"], check=True)
    install = ["pip", "install", "--python", folder / "venv", *folder.glob("dist/*.whl")]
    subprocess.run([*uv, *install], check=True)
    return folder / "venv"


def tutorial(language):
    page = (ROOT / "docs/tutorial.md").read_text("utf-8")
    return re.findall(f"```{language}\n(.*?)```", page, re.DOTALL)


def listing(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


def test_the_wheel_works_from_any_folder_and_writes_nothing_beside_itself(
    venv, tmp_path, full_size
):
    home = tmp_path / 'the "new" user\'s home'
    home.mkdir()
    environment = {
        "HOME": str(home),
        "PATH": f"{venv / 'bin'}{os.pathsep}{os.defpath}",
        "PYTHONPYCACHEPREFIX": str(tmp_path / "bytecode"),
    }
    if not full_size:
        # Kernels are named by what they were made from, so a wheel that differed would make its own.
        cache = platformdirs.user_cache_path("fineduck")
        (home / ".cache/fineduck").mkdir(parents=True)
        (cache / "kernels").mkdir(parents=True, exist_ok=True)
        (home / ".cache/fineduck/kernels").symlink_to(cache / "kernels")
    before = listing(venv)

    def run(command, variables):
        result = subprocess.run(command, cwd=home, env=variables, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
        assert "warnings.warn" not in result.stderr
        return result.stdout

    more = ["fineduck run crawl/", "fineduck docs --output docs.html"]
    more += ["fineduck dbt run -s funnel"] * full_size
    printed = run(["sh", "-e", "-c", "\n".join(tutorial("sh") + more)], environment)
    assert "gopher_short_doc" in printed and ("Completed successfully" in printed or not full_size)
    assert "rehydration_weights" in (home / "docs.html").read_text("utf-8")
    assert listing(venv) == before

    offline = os.environ | {"HF_HOME": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    loaded = run([sys.executable, "-c", *tutorial("python")], offline)
    # The four articles, and the notice that the tutorial's thresholds let in.
    assert loaded.startswith("5 ")
    card = DatasetCard.load(home / "workspace/corpus/README.md")
    assert (card.data.license, card.data.pretty_name) == ("odc-by", "Swahili web text")
    assert "takedown@example.org" in card.text and str(tmp_path) not in str(card)
    assert sum(map(len, read_indexed(home / "workspace/mix/megatron/train/00000"))) == 2000
