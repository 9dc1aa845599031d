"""What dbt is spared changes nothing, and leaves dbt as it was for the user's other projects."""

import dataclasses
import json

import pytest

from fineduck.dbt import prepared, project, runner, savings
from fineduck.stages.build.session import Session
from fineduck.store import database
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

pytestmark = pytest.mark.xdist_group("dbt")


def test_each_replaced_part_exists_and_is_put_back(tmp_path):
    runner.load()
    remembered = savings.Remembered(tmp_path / "code")
    parts = [replacement(remembered)[:2] for replacement in savings.REPLACEMENTS]
    before = [getattr(*part) for part in parts]
    with pytest.raises(KeyboardInterrupt), savings.while_running(remembered):
        assert all(getattr(*part) != old for part, old in zip(parts, before, strict=True))
        raise KeyboardInterrupt
    assert [getattr(*part) for part in parts] == before and not hasattr(dataclasses, "exec")


@pytest.mark.parametrize("damage", [lambda data: data, lambda data: data[:-9], lambda _: b""])
def test_templates_and_schemas_are_dbts_own_from_any_cache(tmp_path, damage):
    runner.load()
    from dbt.contracts.project import Project
    from dbt_common.clients.jinja import get_template

    def made():
        template = get_template("{% for x in xs %}{{ x | as_text }},{% endfor %}", {})
        return template.render({"xs": [1, "é"]}), json.dumps(Project.json_schema())

    path, expected = tmp_path / "code", made()
    for _ in range(2):
        with savings.while_running(remembered := savings.Remembered(path)):
            assert made() == expected
        remembered.save()
        path.write_bytes(damage(path.read_bytes()))


def test_the_kept_manifest_has_every_model_and_what_it_calls():
    parsed = prepared.parsed()
    assert {node.name for node in parsed.nodes.values()} >= project.models().keys()
    callers = [*parsed.nodes.values(), *parsed.macros.values()]
    assert {key for each in callers for key in each.depends_on.macros} <= parsed.macros.keys()


def test_changed_models_must_prove_their_contracts_again(tmp_path, monkeypatch):
    project.models()
    monkeypatch.setattr(runner.platformdirs, "user_cache_path", lambda _: tmp_path)
    assert not prepared.are_contracts_proven()
    prepared.note_contracts_proven()
    assert prepared.are_contracts_proven()
    monkeypatch.setattr(runner, "version", lambda: "edited")
    assert not prepared.are_contracts_proven()


def test_a_model_is_skipped_only_for_languages_that_give_it_nothing(built, tmp_path):
    def idle(language):
        workspace = Workspace(built.folder)
        workspace.scratch = tmp_path
        session = Session(Shards(workspace), [language])
        with database.connect(workspace) as connection:
            session.open(connection)
            return {name for name in project.built_tables() if session.is_idle(name)}

    french, english = idle("fra_Latn"), idle("eng_Latn")
    assert french - english >= {"int_late_links", "int_late_clusters"}
    assert english - french >= {"int_early_links", "int_early_clusters"}
    assert "scores" in french & english and "verdicts" not in french | english
