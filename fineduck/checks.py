"""Checks that settings and seeds name things that exist, before any work is done."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path

from fineduck import languages, project
from fineduck.errors import FineduckError, suggestion
from fineduck.seeds import Seeds
from fineduck.settings import LanguageSettings, Settings
from udfs import ModelError, tokenizers

# Reasons and stages that the models give without a row in the rules seed.
RESERVED = {
    "blocked_url",
    "no_language",
    "tokenizer_error",
    "duplicate",
    "not_scored",
    "url",
    "dedup",
    "custom",
    "extracted",
    "rehydrated",
}
# What the rules of the group `edu` may read, with the range of a threshold. No other rule may.
EDU_METRICS = {"score": (0, 5), "int_score": (0, 5), "score_rank": (0, 1)}
# What the rules of the group `decontamination` read, and no other rule.
OVERLAP_METRIC = "shared_ngrams"
# The models keep the rules that a document fails in 128 bits.
MOST_RULES = 128
_NAME = re.compile(r"[a-z][a-z0-9_]*")


def signal_columns() -> dict[str, str]:
    return project.column_types(project.described("models")["signals"])


def edu_rules(seeds: Seeds) -> dict[str, str]:
    """Return the metric of each rule of the Edu cut."""
    return {row["rule"]: row["metric"] for row in seeds.rows("rules") if row["rule_group"] == "edu"}


def metrics() -> list[str]:
    return [name for name, kind in signal_columns().items() if kind in {"double", "bigint"}]


def rule_names(settings: Settings, seeds: Seeds) -> list[str]:
    return [*(row["rule"] for row in seeds.rows("rules")), *settings.remove_where]


def checked(settings: Settings, seeds: Seeds, path: Path) -> Settings:
    """Return the settings with languages as labels and conditions in normal form."""
    if any(seeds.is_own(name) for name in ("rules", "recipes", "recipe_rules")):
        _check_rules(seeds)
        _check_recipes(seeds)
    try:
        rules = rule_names(settings, seeds)
        if len(rules) > MOST_RULES:
            raise FineduckError(
                f"there are over {MOST_RULES} rules. Join some conditions with `or`."
            )
        if settings.decontaminate and all(
            row["metric"] != OVERLAP_METRIC for row in seeds.rows("rules")
        ):
            raise FineduckError(
                f"{seeds.path('rules')} has no rule to decontaminate by. Copy the row "
                "benchmark_overlap from the packaged seed."
            )
        _require("rule", settings.thresholds, rules)
        _require_in_range(settings.thresholds, settings, seeds)
        labelled: dict[str, LanguageSettings] = {}
        for name, own in settings.languages.items():
            label = languages.resolve(name)
            if label in labelled:
                raise FineduckError(f"{label} is under [languages] twice. Join the two sections.")
            labelled[label] = own
            _require("rule", own.thresholds, rules)
            _require_in_range(own.thresholds, settings, seeds)
            _require(
                "recipe",
                filter(None, [own.recipe]),
                [row["recipe"] for row in seeds.rows("recipes")],
            )
            if own.tokenizer:
                tokenizers.backend_of(own.tokenizer)
        return settings.model_copy(
            update={
                "languages": labelled,
                "only_language": sorted(
                    {languages.resolve(name) for name in settings.only_language}
                ),
                "remove_where": _conditions(settings, seeds),
            }
        )
    except (FineduckError, ModelError) as error:
        raise FineduckError(f"{path}: {error}") from None


def _require(
    kind: str, names: Iterable[str | None], known: Collection[str], place: str = ""
) -> None:
    for name in names:
        if name not in known:
            raise FineduckError(
                f"{place}unknown {kind} '{name or ''}'. {suggestion(name or '', known)}"
            )


def _require_in_range(
    thresholds: dict[str, float | None], settings: Settings, seeds: Seeds
) -> None:
    """A top share of 10, meant as a percentage, or a condition set to 0 would be silently misread."""
    for rule in settings.remove_where:
        if thresholds.get(rule) not in (None, 1):
            raise FineduckError(f'{rule} is a condition: set it to 1 (on) or "off".')
    for rule, metric in edu_rules(seeds).items():
        low, high = EDU_METRICS[metric]
        if (value := thresholds.get(rule)) is not None and not low <= value <= high:
            raise FineduckError(f"{rule} is {value:g}. Give a number from {low} to {high}.")


def _require_free_names(
    names: Iterable[str | None], taken: Collection[str], place: str = ""
) -> None:
    for name, count in Counter(list(names)).items():
        if not _NAME.fullmatch(name or ""):
            raise FineduckError(f"{place}'{name or ''}' is no rule name. Use a to z, digits and _.")
        if count > 1 or name in taken:
            raise FineduckError(f"{place}the name '{name}' is taken. Choose another.")


def _conditions(settings: Settings, seeds: Seeds) -> dict[str, str]:
    if not settings.remove_where:
        return {}
    from fineduck.conditions import normalized

    taken = {row[key] for row in seeds.rows("rules") for key in ("rule", "rule_group")}
    _require_free_names(settings.remove_where, RESERVED | taken)
    later = {*EDU_METRICS, OVERLAP_METRIC}
    columns = {name: kind for name, kind in signal_columns().items() if name not in later}
    try:
        return {
            name: normalized(condition, columns, f"remove_where.{name}")
            for name, condition in settings.remove_where.items()
        }
    except FineduckError as error:
        if re.search(rf"unknown column \W?({'|'.join(EDU_METRICS)})\b", str(error)):
            raise FineduckError(
                "remove_where cannot read Edu scores, which come after it. Set edu_int_score or "
                "edu_top_share under [thresholds]."
            ) from None
        raise


def _check_rules(seeds: Seeds) -> None:
    rules, place = seeds.rows("rules"), f"{seeds.path('rules')}: "
    _require_free_names((row["rule"] for row in rules), RESERVED, place)
    for row in rules:
        if (row["rule_group"] == "edu") != (row["metric"] in EDU_METRICS):
            raise FineduckError(
                f"{place}{row['rule']}: the rule_group edu goes with the metrics "
                f"{', '.join(EDU_METRICS)}, and they with it. Change one of the two."
            )
        is_overlap = (row["metric"], row["direction"]) == (OVERLAP_METRIC, "above")
        if (
            not (row["rule_group"] == "decontamination")
            == (row["metric"] == OVERLAP_METRIC)
            == is_overlap
        ):
            raise FineduckError(
                f"{place}{row['rule']}: the rule_group decontamination goes with {OVERLAP_METRIC} "
                "above a threshold, and that with it."
            )
    _require("metric", (row["metric"] for row in rules), [*metrics(), *EDU_METRICS], place)
    _require("direction", (row["direction"] for row in rules), ["above", "below"], place)
    stages = {stage for row in seeds.rows("recipes") for stage in (row["stages"] or "").split()}
    packaged = {row["rule_group"] for row in Seeds().rows("rules")}
    _require(
        "rule_group",
        (row["rule_group"] for row in rules),
        (stages | packaged) - {"url", "dedup"},
        place,
    )


def _check_recipes(seeds: Seeds) -> None:
    recipes, place = seeds.rows("recipes"), f"{seeds.path('recipes')}: "
    groups = {row["rule_group"] for row in [*seeds.rows("rules"), *Seeds().rows("rules")]}
    _require("dedup_scope", (row["dedup_scope"] for row in recipes), ["global", "dump"], place)
    names = Counter(row["recipe"] for row in recipes)
    if not {"fineweb", "fineweb2"} <= set(names) or max(names.values()) > 1:
        raise FineduckError(f"{place}keep fineweb and fineweb2, and list each recipe once.")
    for row in recipes:
        stages = (row["stages"] or "").split()
        for stage in {"decontamination", "edu"}.intersection(stages):
            raise FineduckError(f"{place}every recipe ends with {stage} by itself. Leave it out.")
        _require("stage", stages, groups | {"url", "dedup", "custom"}, place)
        if stages[:2] != ["url", "language"] or len(set(stages)) < len(stages):
            raise FineduckError(
                f"{place}{row['recipe']} must start with url and language, and repeat no stage."
            )
        if row["recipe"] == "fineweb2" and "c4" in stages:
            raise FineduckError(
                f"{place}fineweb2 cannot edit text. Add a recipe of your own for that."
            )

    exceptions, place = seeds.rows("recipe_rules"), f"{seeds.path('recipe_rules')}: "
    _require("recipe", (row["recipe"] for row in exceptions), names, place)
    _require("treatment", (row["treatment"] for row in exceptions), ["adapt", "fixed"], place)
    _require(
        "prior",
        filter(None, (row["prior"] for row in exceptions)),
        ["proportional", "lenient"],
        place,
    )
    if seeds.is_own("recipe_rules"):
        _require(
            "rule",
            (row["rule"] for row in exceptions),
            [row["rule"] for row in seeds.rows("rules")],
            place,
        )
    if len({(row["recipe"], row["rule"]) for row in exceptions}) < len(exceptions):
        raise FineduckError(f"{place}a rule is listed twice for one recipe. Keep one row.")
