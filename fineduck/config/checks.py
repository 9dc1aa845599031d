"""Checks that settings and seeds name things that exist, before any work is done."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from functools import partial
from pathlib import Path

from fineduck import scorers
from fineduck.base.errors import FineduckError, suggestion
from fineduck.config import improvements, languages
from fineduck.config.places import Place
from fineduck.config.seeds import ADULT_RULE, Seeds
from fineduck.config.settings import OUR_RECIPE, LanguageSettings, Settings
from fineduck.dbt import project
from fineduck.scorers.scorer import Scorer
from fineduck.udfs import ModelError, junk, tokenizers
from fineduck.udfs.edits.editors import EDITORS, REPAIRS

# Reasons and stages that the models give without a row in the rules seed.
RESERVED = {
    "taken_down",
    "blocked_url",
    "opted_out",
    "no_language",
    "tokenizer_error",
    "duplicate",
    "dropped_by_reviewer",
    "wrong_language_by_reviewer",
    "url",
    "dedup",
    "custom",
    "extracted",
    "rehydrated",
}
# The rules of the group `decontamination` must read this metric, and no other rule may.
OVERLAP_METRIC = "shared_ngrams"
# The models store the rules that a document fails as the bits of a 128-bit integer.
MOST_RULES = 128
_NAME = re.compile(r"[a-z][a-z0-9_]*")


def signal_columns() -> dict[str, str]:
    return project.models()["signals"].types


def score_metrics() -> dict[str, Scorer]:
    """Return each score metric's scorer. Only the rules in that scorer's group may read it."""
    return {metric: each for each in scorers.registered().values() for metric in each.ranges()}


def score_rules(seeds: Seeds) -> dict[str, str]:
    """Return the metric of each rule that cuts by a score."""
    rules = seeds.rows("rules")
    return {
        row["rule"]: row["metric"] for row in rules if row["rule_group"] in scorers.registered()
    }


def rule_columns() -> dict[str, str]:
    """Return the columns of `signals` that the user's conditions may read."""
    later = {*score_metrics(), OVERLAP_METRIC}
    return {name: kind for name, kind in signal_columns().items() if name not in later}


def _reserved() -> set[str]:
    return RESERVED | {each.unscored_reason for each in scorers.registered().values()}


def metrics() -> list[str]:
    return [name for name, kind in signal_columns().items() if kind in {"double", "bigint"}]


def rule_names(settings: Settings, seeds: Seeds) -> list[str]:
    """Return every name that [thresholds] accepts."""
    rules = (row["rule"] for row in seeds.rows("rules"))
    return [*rules, *settings.remove_where, *improvements.known(seeds)]


def checked(
    settings: Settings, seeds: Seeds, path: Path, own_models: Callable[[], Collection[str]]
) -> Settings:
    """Return the settings with languages as labels and conditions in normal form."""
    if any(seeds.is_own(name) for name in ("rules", "recipes", "recipe_rules")):
        _check_rules(seeds)
        _check_recipes(seeds)
        _check_recipe_rules(seeds)
    try:
        if len(rule_names(settings, seeds)) > MOST_RULES:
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
        _require_recipes(settings, seeds)
        improvements.require_unshadowed(settings, seeds)
        _check_thresholds(settings.thresholds, settings, seeds)
        labelled: dict[str, LanguageSettings] = {}
        for name, own in settings.languages.items():
            label = languages.resolve(name)
            if label in labelled:
                raise FineduckError(f"{label} is under [languages] twice. Join the two sections.")
            labelled[label] = own
            _check_thresholds(own.thresholds, settings, seeds)
            if own.tokenizer:
                tokenizers.backend_of(own.tokenizer)
        return settings.model_copy(
            update={
                "languages": labelled,
                "extractor": improvements.extractor(settings),
                "only_language": sorted(
                    {languages.resolve(name) for name in settings.only_language}
                ),
                "learn_language": _texts_to_learn(settings),
                "remove_where": _conditions(settings, seeds, own_models),
            }
        )
    except (FineduckError, ModelError) as error:
        raise FineduckError(f"{path}: {error}") from None


def _require_recipes(settings: Settings, seeds: Seeds) -> None:
    """The recipes must exist. A workspace's copy of a seed may predate the recipe `fineduck`."""
    if OUR_RECIPE in settings.named_recipes():
        needed = {"recipes": ("recipe", OUR_RECIPE), "recipe_rules": ("recipe", OUR_RECIPE)}
        for name, (column, value) in (needed | {"rules": ("rule_group", "prose")}).items():
            if all(row[column] != value for row in seeds.rows(name)):
                raise FineduckError(
                    f"{seeds.path(name)} lacks the rows of the recipe {OUR_RECIPE}. Copy those "
                    f"whose {column} is {value} from {Seeds().path(name)}."
                )
    _require("recipe", settings.named_recipes(), [row["recipe"] for row in seeds.rows("recipes")])


def _texts_to_learn(settings: Settings) -> dict[str, list[Place]]:
    found: dict[str, list[Place]] = {}
    for name, paths in settings.learn_language.items():
        label = languages.resolve(name)
        if label[:3] in {"und", "zxx"}:
            raise FineduckError(
                f"{label} is no language to learn. One without a code can take any from qaa to qtz."
            )
        found.setdefault(label, []).extend(paths)
    found = {label: paths for label, paths in sorted(found.items()) if paths}
    if found and settings.lid != "builtin":
        raise FineduckError(
            f"only the built-in identifier learns languages, and lid is {settings.lid}. "
            "Add --lid builtin, or --learn-language none."
        )
    return found


def _require(
    kind: str, names: Iterable[str | None], known: Collection[str], place: str = ""
) -> None:
    for name in names:
        if name not in known:
            raise FineduckError(
                f"{place}unknown {kind} '{name or ''}'. {suggestion(name or '', known)}"
            )


def _check_thresholds(
    thresholds: dict[str, float | None], settings: Settings, seeds: Seeds
) -> None:
    """Refuse unknown rules, and values that would be misread, such as a share given in percent."""
    _require("rule", thresholds, rule_names(settings, seeds))
    improvements.require_in_range(thresholds, seeds)
    for rule in settings.remove_where:
        if thresholds.get(rule) not in (None, 1):
            raise FineduckError(f'{rule} is a condition: set it to 1 (on) or "off".')
    ranges = {
        rule: score_metrics()[metric].ranges()[metric]
        for rule, metric in score_rules(seeds).items()
    }
    junk_metrics = {f"{name}_score" for name in junk.SCORES}
    ranges |= {row["rule"]: (0, 1) for row in seeds.rows("rules") if row["metric"] in junk_metrics}
    for rule, (low, high) in ranges.items():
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


def _conditions(
    settings: Settings, seeds: Seeds, own_models: Callable[[], Collection[str]]
) -> dict[str, str]:
    if not settings.remove_where:
        return {}
    # sqlglot is slow to load, and most workspaces have no condition.
    from fineduck.config.conditions import normalized

    taken = {row[key] for row in seeds.rows("rules") for key in ("rule", "rule_group")}
    _require_free_names(settings.remove_where, _reserved() | taken)
    models, may_be_input = dict.fromkeys(own_models()), partial(_may_be_input_column, seeds)
    return {
        name: normalized(condition, rule_columns(), f"remove_where.{name}", models, may_be_input)
        for name, condition in settings.remove_where.items()
    }


def _may_be_input_column(seeds: Seeds, name: str) -> bool:
    if scorer := score_metrics().get(name):
        cuts = [rule for rule, metric in score_rules(seeds).items() if metric in scorer.ranges()]
        raise FineduckError(
            f"remove_where cannot read {scorer.title} scores, which come after it. Set "
            f"{' or '.join(cuts)} under [thresholds]. An input's own column of that name is "
            f"input_{name}."
        )
    return name not in {"text", "edited_text", *signal_columns()}


def _check_rules(seeds: Seeds) -> None:
    rules, place = seeds.rows("rules"), f"{seeds.path('rules')}: "
    _require_free_names((row["rule"] for row in rules), _reserved(), place)
    for row in rules:
        for scorer in scorers.registered().values():
            if (row["rule_group"] == scorer.name) != (row["metric"] in scorer.ranges()):
                raise FineduckError(
                    f"{place}{row['rule']}: the rule_group {scorer.name} goes with the metrics "
                    f"{', '.join(scorer.ranges())}, and they with it. Change one of the two."
                )
        is_in_group = row["rule_group"] == "decontamination"
        is_overlap = row["metric"] == OVERLAP_METRIC
        if is_in_group != is_overlap or (is_overlap and row["direction"] != "above"):
            raise FineduckError(
                f"{place}{row['rule']}: the rule_group decontamination goes with {OVERLAP_METRIC} "
                "above a threshold, and that with it."
            )
    _require("metric", (row["metric"] for row in rules), [*metrics(), *score_metrics()], place)
    _require("direction", (row["direction"] for row in rules), ["above", "below"], place)
    stages = {stage for row in seeds.rows("recipes") for stage in (row["stages"] or "").split()}
    packaged = {row["rule_group"] for row in Seeds().rows("rules")}
    groups = {*stages, *packaged, *scorers.registered(), *EDITORS} - {"url", "dedup"}
    _require("rule_group", (row["rule_group"] for row in rules), groups, place)


def _check_recipes(seeds: Seeds) -> None:
    recipes, place = seeds.rows("recipes"), f"{seeds.path('recipes')}: "
    groups = {row["rule_group"] for row in [*seeds.rows("rules"), *Seeds().rows("rules")]}
    _require("dedup_scope", (row["dedup_scope"] for row in recipes), ["global", "dump"], place)
    names = Counter(row["recipe"] for row in recipes)
    if not {"fineweb", "fineweb2"} <= set(names) or max(names.values()) > 1:
        raise FineduckError(f"{place}keep fineweb and fineweb2, and list each recipe once.")
    for row in recipes:
        stages = (row["stages"] or "").split()
        for stage in {"decontamination", *scorers.registered()}.intersection(stages):
            raise FineduckError(f"{place}every recipe ends with {stage} by itself. Leave it out.")
        if ADULT_RULE in stages:
            raise FineduckError(f"{place}every recipe has {ADULT_RULE} by itself. Leave it out.")
        for stage in REPAIRS.keys() & (set(stages) - groups):
            raise FineduckError(f"{place}{stage} is no stage. Turn it on under [thresholds].")
        _require("stage", stages, groups | {"url", "dedup", "custom", *EDITORS}, place)
        if stages[:2] != ["url", "language"] or len(set(stages)) < len(stages):
            raise FineduckError(
                f"{place}{row['recipe']} must start with url and language, and repeat no stage."
            )


def _check_recipe_rules(seeds: Seeds) -> None:
    names = [row["recipe"] for row in seeds.rows("recipes")]
    exceptions, place = seeds.rows("recipe_rules"), f"{seeds.path('recipe_rules')}: "
    _require("recipe", (row["recipe"] for row in exceptions), [*names, OUR_RECIPE], place)
    treatments = (row["treatment"] for row in exceptions)
    _require("treatment", treatments, ["adapt", "ease", "fixed"], place)
    priors = filter(None, (row["prior"] for row in exceptions))
    _require("prior", priors, ["proportional", "lenient", "typical"], place)
    if seeds.is_own("recipe_rules"):
        rules = [row["rule"] for row in seeds.rows("rules")]
        _require("rule", (row["rule"] for row in exceptions), rules, place)
    if len({(row["recipe"], row["rule"]) for row in exceptions}) < len(exceptions):
        raise FineduckError(f"{place}a rule is listed twice for one recipe. Keep one row.")
