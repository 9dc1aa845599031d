"""Work that is split for a cluster gives the rows of the whole."""

import shutil
import socket
from functools import partial

import duckdb
import pytest

from benchmarks import generated
from fineduck import Corpus, FineduckError
from fineduck.stages.build import band_parts
from fineduck.stages.export import run as export
from fineduck.store.executor import InTurn, balanced
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace
from tests.extract.support import exported
from tests.support import need_extra, rows

EDGES = "select scope, doc_key::varchar, anchor_key::varchar from ({}) order by all"


@pytest.fixture(scope="module")
def unsplit(once):
    def fill(folder):
        generated.generate(folder, 6000, shard_documents=1000)
        Corpus(folder).export()

    return once("generated", fill)


@pytest.mark.parametrize("parts", [2, 14, 33])
def test_band_joins_in_parts_give_the_edges_of_the_whole(unsplit, tmp_path, parts, monkeypatch):
    workspace, sizes = Workspace(shutil.copytree(unsplit, tmp_path / "workspace")), []

    def link(split, shards, buckets, link=band_parts.link):
        sizes.append(len(duckdb.read_parquet(list(map(str, buckets)))))
        return link(split, shards, buckets)

    monkeypatch.setattr(band_parts, "link", link)
    split = band_parts.Split("int_early_links", [generated.LANGUAGE], {}, parts, tmp_path / "parts")
    edges = duckdb.sql(EDGES.format(split.edges(Shards(workspace), InTurn()))).fetchall()
    assert edges == rows(Corpus(unsplit), EDGES.format("from int_early_links"))
    assert len(edges) > 2000 and len(sizes) == parts and max(sizes) < 1.3 * min(sizes)


def test_a_large_language_is_exported_in_parts(unsplit, tmp_path, monkeypatch):
    folder = shutil.copytree(unsplit, tmp_path / "workspace")
    shutil.rmtree(folder / "corpus")
    monkeypatch.setattr(export, "PART_DOCUMENTS", 2500)
    Corpus(folder).export()
    found, whole = exported(folder / "corpus"), exported(unsplit / "corpus")
    assert {name[-17:] for name in found} == {f"00{part}_00000.parquet" for part in range(3)}
    by_id = partial(sorted, key=lambda row: row["id"])
    for split in ("train", "test"):
        own = [row for name, part in found.items() if split in name for row in part]
        assert by_id(own) == by_id(whole[f"data/fra_Latn/{split}/000_00000.parquet"])


def test_languages_are_grouped_by_size():
    sizes = {"rus": 90, "fra": 40, "tur": 30, "swh": 15, "bar": 5}
    assert sorted(balanced(sizes, 2)) == [["bar", "fra", "swh", "tur"], ["rus"]]
    assert balanced(sizes, 9) == [[name] for name in sizes]


def test_a_wrong_ray_address_is_refused_at_once(unsplit):
    need_extra("ray", "ray")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(FineduckError, match="no Ray answers"):
            Corpus(unsplit, ray=f"127.0.0.1:{closed.getsockname()[1]}").build()
    with pytest.raises(FineduckError, match="is no address"):
        Corpus(unsplit, ray="6379").build()


def test_a_node_without_the_workspace_or_with_other_packages_is_refused(tmp_path, monkeypatch):
    need_extra("ray", "ray")
    from fineduck.cluster import tasks

    monkeypatch.setattr(tasks.ray, "nodes", lambda: [{"Alive": True, "Resources": {"CPU": 1}}])
    workspace = Workspace(tmp_path)
    with workspace.lock():
        cluster, installed = tasks.Cluster(workspace), tasks._installed()
        monkeypatch.setattr(tasks, "_installed", lambda: installed | {"kiwipiepy": "0.1"})
        with pytest.raises(FineduckError, match=r"kiwipiepy is 0\.1 on the node"):
            cluster.enter_node()
    with pytest.raises(FineduckError, match="does not see the workspace"):
        cluster.enter_node()
