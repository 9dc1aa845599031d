"""Our thresholds in the YAML of FineWeb2's configs, which datatrove's filters take."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import yaml

from fineduck.sources import published
from fineduck.store import database
from fineduck.store.queries import warehouse
from fineduck.store.shards.listing import Shards

# datatrove cannot take null, so a rule that is off gets a value that no document fails.
_OFF = {"line_punct_ratio": -1, "list_ratio": 999}
_WITHOUT_OURS = "# datatrove has none of the fineduck recipe's rules, so this file does not reproduce the corpus.\n"


def write_configs(shards: Shards, languages: Collection[str], folder: Path) -> list[str]:
    with database.connect(shards.workspace) as connection:
        warehouse.attach(connection, shards, languages, "from thresholds, stopwords")
        thresholds = connection.execute(
            "select language, map(list(rule), list(threshold)) from thresholds group by language"
        ).fetchall()
        stopwords = dict(
            connection.execute(
                "select language, list(word order by word) from stopwords group by language"
            ).fetchall()
        )
    (folder / "configs").mkdir(parents=True, exist_ok=True)
    for language, values in thresholds:
        text = yaml.safe_dump(_config(values, stopwords.get(language, [])), allow_unicode=True)
        if "not_fluent" in values:
            text = f"{_WITHOUT_OURS}{text}"
        (folder / "configs" / f"{language}.yml").write_text(text, encoding="utf-8")
    return [f"configs/{language}.yml" for language, _ in thresholds]


def _config(values: dict[str, float | None], stopwords: list[str]) -> dict[str, Any]:
    on = {
        rule: int(value) if value.is_integer() else value
        for rule, value in values.items()
        if value is not None
    }
    config: dict[str, Any] = {
        key: on.get(rule, _OFF.get(rule, 0)) for rule, key in published.KEYS.items()
    }
    for key, rule in published.N_GRAM_KEYS.items():
        config[key] = [[n, on[rule.format(n)]] for n in range(2, 11) if rule.format(n) in on]
    # FineWeb2's files leave this at 2. Without it, the filter would apply a list that we do not.
    if on.get("gopher_enough_stop_words") != 2:
        config["min_stop_words"] = on.get("gopher_enough_stop_words", 0)
    return config | {"stopwords": stopwords}
