"""Turns the changes that what-if is asked to try into changes of the settings."""

import math
from collections.abc import Collection, Mapping
from typing import Any

from fineduck.base.errors import FineduckError, suggestion
from fineduck.config import checks, improvements
from fineduck.config.conditions import normalized
from fineduck.store import own_models
from fineduck.store.queries import rule_columns
from fineduck.store.workspace import Workspace

# A number, or "off", "on" (for the user's own rules and the improvements) or "default" (no override).
Value = float | str


def settings_for(
    workspace: Workspace,
    labels: Collection[str],
    thresholds: Mapping[str, Value],
    remove_where: Mapping[str, str],
    recipe: str | None = None,
) -> dict[str, Any]:
    """Return changes to the settings that hold for these languages, or for all if there are none."""
    if not (thresholds or remove_where or recipe):
        raise FineduckError(
            "nothing to try. Give --set RULE=VALUE, --remove-where NAME=CONDITION or --recipe NAME."
        )
    models = own_models.columns(workspace)
    existing = workspace.settings.remove_where
    for name, condition in remove_where.items():
        columns = checks.signal_columns() | rule_columns.of_user(workspace)
        normalized(condition, columns, f"the rule {name}", models)
        if labels and name in existing:
            raise FineduckError(
                f"the condition of {name} holds for every language. Leave out --language, "
                "or give the new rule another name."
            )
    own_rules = [*existing, *remove_where]
    usual = {name: row["threshold"] for name, row in improvements.known(workspace.seeds).items()}
    values = {
        _rule(workspace, rule, own_rules): _setting(rule, value, rule in own_rules, usual.get(rule))
        for rule, value in thresholds.items()
    }
    named = {"recipe": recipe} if recipe else {}
    if not labels:
        return {"remove_where": dict(remove_where), "thresholds": values, **named}

    values = dict.fromkeys(remove_where, 1) | values
    return {
        "remove_where": dict(remove_where),
        "thresholds": dict.fromkeys(remove_where, "off"),
        **workspace.for_languages(labels, {"thresholds": values, **named}),
    }


def _rule(workspace: Workspace, name: str, own_rules: Collection[str]) -> str:
    known = [*checks.rule_names(workspace.settings, workspace.seeds), *own_rules]
    if name in known:
        return name
    if readers := [row["rule"] for row in workspace.seeds.rows("rules") if row["metric"] == name]:
        raise FineduckError(f"{name} is a metric. Name its rule: {' or '.join(readers)}.")
    raise FineduckError(f"unknown rule '{name}'. {suggestion(name, known)}")


def _setting(
    rule: str, value: Value, is_condition: bool, usual: float | None
) -> float | str | None:
    word = str(value).strip().lower()
    if word == "on" and usual is not None:
        word = str(usual)
    if word in {"off", "default"}:
        return "off" if word == "off" else None
    if is_condition:
        if word != "on":
            raise FineduckError(
                f"{rule} is a condition and has no threshold. Give on, off or default."
            )
        return 1
    try:
        number = float(word)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise FineduckError(
            f"{rule} cannot be '{value}'. Give a number such as 0.25, or off, or default."
        )
    return int(number) if number.is_integer() and abs(number) < 2**53 else number
