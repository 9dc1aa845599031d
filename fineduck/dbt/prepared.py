"""What earlier builds of the packaged project leave in the user's cache for later ones."""

import pickle
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from fineduck.base import storage
from fineduck.base.graphs import ancestors
from fineduck.dbt import manifest, project, runner
from fineduck.udfs.runtime.cache import cached

# dbt gives each model a copy of every macro, and these serve what we never build.
_UNLIKELY = re.compile(
    "utils|snapshot|incremental|functions|materialized_view|python_model|seed|catalog|clone"
    "|unit_test|external|relations/|grants|persist_docs|freshness|flights"
)


def prepare() -> None:
    """Load dbt ahead of a build, while there is nothing else to do."""
    runner.load()
    _pickled_manifest()


def parsed() -> Any:
    """Return a manifest for one invocation, which will write into it."""
    runner.load()
    with runner.saving():
        return pickle.loads(_pickled_manifest())


@cache
def _pickled_manifest() -> bytes:
    made_from = runner.version(), runner.libraries()
    return cached(
        "dbt-manifest", made_from, lambda: pickle.dumps(_narrowed(manifest.whole(runner.FOLDER)))
    )


def _narrowed(whole: Any) -> Any:
    """Leave out what a build never reads."""
    graph = {key: macro.depends_on.macros for key, macro in whole.macros.items()}
    ours = [key for key, macro in whole.macros.items() if macro.package_name == "fineduck"]
    likely = [key for key, macro in whole.macros.items() if not _UNLIKELY.search(macro.path)]
    called = [key for node in whole.nodes.values() for key in node.depends_on.macros]
    needed = ancestors(graph, [*ours, *likely, *called])
    whole.macros = {key: macro for key, macro in whole.macros.items() if key in needed}
    whole.files, whole.unit_tests = {}, {}
    return whole


def are_contracts_proven() -> bool:
    """A model's columns follow from the project alone, so one whole build proves them for all."""
    return _proof().exists()


def note_contracts_proven() -> None:
    with suppress(OSError):
        storage.write_text(_proof(), "")


def _proof() -> Path:
    columns = {name: model.types for name, model in project.models().items()}
    return runner.cached("proven", runner.libraries(), columns)
