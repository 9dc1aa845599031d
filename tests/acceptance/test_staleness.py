"""Whatever changes, the next run gives every output that a run from nothing gives.

One workspace goes through all the changes, in a seeded order, and back after each. Another goes
through the upgrades of a copy of fineduck, each in a new process.
"""

import hashlib
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
import tomlkit

from benchmarks.checkout import copy_checkout
from fineduck import Corpus
from tests import shortcuts
from tests.acceptance import changes
from tests.acceptance.upgrades import UPGRADES
from tests.support import ROOT

CHANGES = changes.changes()
SEED = int(os.environ.get("FINEDUCK_TEST_SEED", 0))
ORDER = random.Random(SEED).sample(sorted(CHANGES), len(CHANGES))
UPGRADE_ORDER = random.Random(SEED).sample(sorted(UPGRADES), len(UPGRADES))
# A migration, and an export to another folder, must give the same outputs as before.
WITHOUT_EFFECT = {"setting format", "setting export.output"}


def nested(flat):
    tree = {}
    for name, value in flat.items():
        *above, last = name.split(".")
        table = tree
        for part in above:
            table = table.setdefault(part, {})
        table[last] = value
    return tree


class Project:
    """`given/` holds the user's files, and `used/` and `fresh/` a workspace each."""

    def __init__(self, top):
        self.top, self.written = top, {}

    def lay_out(self, side, step):
        """Write only what differs. A changed file keeps its time of modification."""
        chosen = (
            {"format": changes.settings.FORMAT}
            | changes.base()["settings"]
            | step.get("settings", {})
        )
        files = changes.base()["files"] | step.get("files", {})
        files["workspace/fineduck.toml"] = tomlkit.dumps(nested(chosen))
        wanted = {
            self.top / (side if name.startswith("workspace") else "") / name: content
            for name, content in files.items()
        }
        for path in [each for each in self.written if each not in wanted]:
            if not path.is_relative_to(self.top / {"used": "fresh", "fresh": "used"}[side]):
                del self.written[path]
                path.unlink(missing_ok=True)
                # A workspace keeps an input's documents until it is told otherwise.
                if path.parent == self.top / "given/in":
                    Corpus(self.top / "used/workspace").forget(path)
        for path, content in wanted.items():
            data = content.encode() if isinstance(content, str) else content
            if not path.exists() or path.read_bytes() != data:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
                os.utime(path, (1e9, 1e9))
        self.written |= wanted

    def run(self, side, step):
        if side == "fresh":
            shutil.rmtree(self.top / side, ignore_errors=True)
        self.lay_out(side, step)
        corpus, given = Corpus(self.top / side / "workspace", workers=1), self.top / "given"
        inputs = [given / name for name in ("in", "more", "pages.warc.gz")]
        location = corpus.run(*inputs, references=f"fra_Latn={given / 'reference.jsonl'}")
        corpus.mix(5000, unimax=True, validation_tokens=0)
        return outputs(corpus.folder, location)


def outputs(workspace, location):
    """Return a digest of each view's rows, and of each file that is meant for others."""
    found = {"report.html": hashlib.sha256((workspace / "report.html").read_bytes()).hexdigest()}
    for name, top in {"corpus": location, "mix": workspace / "mix"}.items():
        for folder, _, files in os.walk(top):
            # A manifest names the workspace that wrote it.
            for path in (os.path.join(folder, each) for each in files if each[0] != "."):
                with open(path, "rb") as file:
                    digest = hashlib.sha256(file.read()).hexdigest()
                found[f"{name}/{os.path.relpath(path, top)}"] = digest
    with duckdb.connect(workspace / "warehouse.duckdb", read_only=True) as connection:
        stored = [path.name for path in (workspace / "tables").glob("*/")]
        for table in [*stored, "documents", "signals", "skipped_records", "workspace.signals"]:
            summed = f"select count(*), sum(hash(each)) from {table} as each"
            found[table] = connection.execute(summed).fetchone()
    return found


def differing(first, second):
    return sorted(name for name in first | second if first.get(name) != second.get(name))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    with shortcuts.taken(with_warehouse=True):
        made = Project(tmp_path_factory.mktemp("changes"))
        made.original = made.run("used", {})
    return made


def test_every_setting_and_seed_has_a_change():
    assert all(steps() for steps in CHANGES.values())
    assert {"setting export.subword_tokenizer", "seed rules"} < CHANGES.keys()


@pytest.mark.cases("change", reduced=ORDER[:12], full=ORDER)
def test_after_a_change_every_output_is_that_of_a_fresh_run(project, change):
    seen = [project.original]
    with shortcuts.taken(with_warehouse=True):
        try:
            for step in CHANGES[change]():
                seen.append(project.run("used", step))
                assert differing(seen[-1], project.run("fresh", step)) == []
        finally:
            restored = project.run("used", {})
    assert differing(restored, project.original) == []
    assert bool(differing(*seen[-2:])) == (change not in WITHOUT_EFFECT)


class Install:
    """A copy of fineduck, and a project that it runs."""

    def __init__(self, top):
        self.code, self.top = top / "code", top / "project"
        copy_checkout(self.code)
        (self.outputs,) = self.run("used")

    def run(self, *sides):
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__, self.top, *sides],
            env=os.environ | {"PYTHONPATH": f"{self.code}{os.pathsep}{ROOT}"},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    return Install(tmp_path_factory.mktemp("upgrades"))


@pytest.mark.cases("upgrade", reduced=UPGRADE_ORDER[:2], full=UPGRADE_ORDER)
def test_after_an_upgrade_every_output_is_that_of_a_fresh_run(install, upgrade):
    UPGRADES[upgrade](install.code)
    before, (install.outputs, fresh) = install.outputs, install.run("used", "fresh")
    assert differing(install.outputs, fresh) == []
    assert differing(install.outputs, before) != []


if __name__ == "__main__":
    with shortcuts.taken(with_warehouse=True):
        step, upgraded = {"settings": {"extractor": "builtin"}}, Project(Path(sys.argv[1]))
        print(json.dumps([upgraded.run(side, step) for side in sys.argv[2:]]))
