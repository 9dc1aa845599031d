"""The columns that the user's conditions may read besides `signals`: the inputs' and the word lists'."""

from collections.abc import Mapping

from fineduck.config import checks
from fineduck.store.shards import input_columns, side_files
from fineduck.store.workspace import Workspace


def by_table(workspace: Workspace) -> dict[str, dict[str, str]]:
    return {
        "input_columns": input_columns.types(workspace),
        "word_list_hits": side_files.word_list_types(workspace),
    }


def of_user(workspace: Workspace) -> dict[str, str]:
    return {name: kind for types in by_table(workspace).values() for name, kind in types.items()}


def require_condition(
    workspace: Workspace, name: str, models: Mapping[str, Mapping[str, str] | None]
) -> None:
    # sqlglot is slow to load, and every query imports this module.
    from fineduck.config.conditions import normalized

    columns = checks.rule_columns() | of_user(workspace)
    place = f"{workspace.settings_file}: remove_where.{name}"
    normalized(workspace.settings.remove_where[name], columns, place, models)


def require_sound(workspace: Workspace) -> None:
    """Check the conditions against the inputs' columns, which are unknown when settings are read."""
    for name in workspace.settings.remove_where:
        require_condition(workspace, name, dict.fromkeys(workspace.own_models()))
