from fineduck.dbt import project
from fineduck.stages.build.session import Session
from fineduck.store import database
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace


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
