"""More crawls and more machines give the rows of one run on one machine."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from benchmarks import data
from fineduck import Corpus
from fineduck.dbt import project
from fineduck.scorers.edu.models import Head
from fineduck.scorers.tuned.model import Filter
from fineduck.udfs.features import traits
from tests import many_features, ray_cluster
from tests.extract.support import exported, members, saved
from tests.support import cli_process, need_extra, rows

pytestmark = pytest.mark.starts_first

TABLES = ["documents", "skipped_records", "signals", "repairs", *project.built_tables()]


def write_crawls(folder, full_size):
    """Crawl A has all the languages. B has a few, with pages of its own and copies of A's."""
    for language in ("fra_Latn", "swh_Latn", "eng_Latn", "tur_Latn"):
        texts = data.web_documents([language], 60)["text"].to_list()
        if language == "tur_Latn":
            texts = [f"{text}\nBu sitedeki bütün yazıların hakları saklıdır." for text in texts]
        saved(folder / f"a/{language}.warc.gz", b"".join(members(texts[:40] + texts[:5], "a.test")))
        if language in {"swh_Latn", "eng_Latn"}:
            reprints = [f"{text}\nhttps://b.test" for text in texts[:20]]
            pages = members(reprints + texts[40:], "b.test")
            saved(folder / f"b/{language}.warc.gz", b"".join(pages))
    for number, archive in enumerate(data.archives() if full_size else []):
        shutil.copy(archive, folder / ("b" if number == 6 else "a"))
    weights = np.random.default_rng(0).normal(size=1 << 20).astype(np.float32)
    arrays = {"weights": weights, "rarities": np.ones_like(weights), "bias": np.float32([2])}
    Head({"kind": "ngrams"}, arrays).write(folder / "edu.safetensors")
    # As an earlier release tuned it, without the junk scores.
    names = [name for name in traits.metric_names() if not name.endswith("_score")]
    usual = np.ones((2, len(names)))
    tuned = Filter(
        weights[: traits.WORDING + traits.SHAPES],
        np.zeros(2 * len(names) + 4),
        usual,
        usual,
        names,
        0,
    )
    (folder / "tuned.safetensors").write_bytes(tuned.to_bytes())


def new_workspace(folder, crawls):
    settings = (
        f"edu_model = '{crawls / 'edu.safetensors'}'\n[rehydration]\nmin_documents = 5\n"
        "[languages.fra_Latn.thresholds]\nedu_top_share = 0.5\n"
        f"[languages.eng_Latn]\ntuned_model = '{crawls / 'tuned.safetensors'}'\n"
        "thresholds = { tuned_filter = 0.3, tuned_rescue = 0.4 }\n"
        "[languages.tur_Latn]\nrecipe = 'fineduck'\n"
    )
    return saved(folder / "fineduck.toml", settings).parent


def contents(folder, tables=TABLES):
    corpus = Corpus(folder)
    found = {name: rows(corpus, f"from {name} order by all") for name in tables}
    return found | exported(folder / "corpus") | {"card": (folder / "corpus/README.md").read_text()}


@pytest.fixture(scope="module")
def crawls(shared, once, full_size):
    """The two crawls, and in `together` one local run on both."""

    def fill(folder):
        write_crawls(folder, full_size)
        Corpus(new_workspace(folder / "together", folder)).run(folder / "a", folder / "b")

    return once("crawls", fill)


def differing(found, expected):
    return [
        name for name in found.keys() | expected.keys() if found.get(name) != expected.get(name)
    ]


def assert_same(folder, crawls):
    found, expected = contents(folder), contents(crawls / "together")
    assert differing(found, expected) == []
    filled = ("edu_scores", "int_early_links", "int_late_links", "int_rescues", "repairs")
    assert all(expected[name] for name in filled)
    print(f"{len(found['verdicts']):,} documents; {len(TABLES)} tables and the export are equal")


def files(folder):
    tops = ("documents", "signals", "tables", "corpus/data")
    paths = (path for top in tops for path in (folder / top).rglob("*.parquet"))
    return {path.relative_to(folder): path.stat().st_mtime_ns for path in paths}


def test_a_then_b_gives_the_rows_of_both_and_reads_none_of_a_again(crawls, tmp_path):
    corpus = Corpus(new_workspace(tmp_path, crawls))
    corpus.run(crawls / "a")
    largest = "select max(minhash_cluster_size) from verdicts where language = 'swh_Latn'"
    before, ((size,),) = files(tmp_path), rows(corpus, largest)
    (crawls / "a").rename(tmp_path / "away")
    try:
        corpus.run(crawls / "b")
    finally:
        (tmp_path / "away").rename(crawls / "a")

    assert_same(tmp_path, crawls)
    assert rows(corpus, largest)[0][0] > size
    query = "select distinct language from documents where starts_with(file_path, ?)"
    touched = {language for (language,) in rows(corpus, query, str(crawls / "b"))}
    rewritten = [path for path, time in files(tmp_path).items() if before.get(path, time) != time]
    assert {path.parts[0] for path in rewritten} == {"tables", "corpus"}
    named = {path.stem if path.parts[0] == "tables" else path.parts[2] for path in rewritten}
    assert named - {"_all"} <= touched and "tur_Latn" not in touched


def run_on(cluster, crawls, folder, *options):
    arguments = ["run", crawls / "a", crawls / "b", "-w", new_workspace(folder, crawls), *options]
    command = [sys.executable, "-m", "fineduck", *arguments, "--ray", cluster.address]
    environment = os.environ | ray_cluster.ENVIRONMENT
    with (folder / "log").open("w") as log:
        return subprocess.Popen(command, env=environment, stdout=log, stderr=log)


@pytest.mark.cases(
    "killed_while",
    reduced=[("Building",)],
    full=[("Building",), ("Reading", "Language ID"), ("Scoring", "Exporting"), ()],
    ids=lambda steps: "+".join(steps) or "none",
)
def test_a_ray_cluster_gives_the_rows_of_the_local_run(crawls, tmp_path, killed_while):
    need_extra("ray", "ray")
    with ray_cluster.head_and_two_workers() as cluster:
        options = ["--dedup-parts", "3"] if "Building" in killed_while else []
        run, log = run_on(cluster, crawls, tmp_path, *options), tmp_path / "log"

        def busy_in(step):
            assert run.poll() is None, log.read_text()
            living = [node for node in cluster.nodes if node.poll() is None]
            return step in log.read_text() and next(filter(ray_cluster.Node.is_busy, living), None)

        try:
            for step in killed_while:
                ray_cluster.wait_for(lambda step=step: busy_in(step), step, 600).destroy()
                if step != killed_while[-1]:
                    cluster.add_worker()
            assert run.wait(900) == 0, log.read_text()
        finally:
            run.kill()
        stranger = os.environ | ray_cluster.ENVIRONMENT | {"RAY_AUTH_TOKEN": "0" * 64}
        refused = cli_process("build", "-w", tmp_path, "--ray", cluster.address, env=stranger)
        assert "wants its token" in refused.stderr
    assert_same(tmp_path, crawls)


def test_ray_local_starts_a_cluster_of_its_own(crawls, tmp_path):
    need_extra("ray", "ray")
    folder = shutil.copytree(crawls / "together", tmp_path / "workspace")
    shutil.rmtree(folder / "corpus")
    environment = os.environ | {"RAY_AUTH_TOKEN": ray_cluster.ENVIRONMENT["RAY_AUTH_TOKEN"]}
    result = cli_process("export", "-w", folder, "--ray", "local", env=environment)
    assert result.returncode == 0, result.stderr
    assert_same(folder, crawls)


def test_packs_rights_lessons_labels_and_own_models_give_the_same_rows_on_ray(tmp_path):
    need_extra("ray", "ray")
    commands = [*many_features.write_inputs(tmp_path), ["forget", "small/9.jsonl"], ["export"]]
    added = ["input_columns", "word_list_hits", "page_numbers"]
    environment, found = os.environ | ray_cluster.ENVIRONMENT, {}
    with ray_cluster.head_and_two_workers() as cluster:
        for name, ray in {"local": [], "ray": ["--ray", cluster.address]}.items():
            many_features.write_settings(tmp_path / name)
            for command in commands:
                options = [] if command[0] in {"tune", "forget"} else ray
                done = cli_process(*command, "-w", name, *options, cwd=tmp_path, env=environment)
                assert done.returncode == 0, done.stderr
            found[name] = contents(tmp_path / name, [*TABLES, *added])
    assert all(found["local"][name] for name in (*added, "repairs", "int_rescues"))
    assert differing(found["ray"], found["local"]) == []
