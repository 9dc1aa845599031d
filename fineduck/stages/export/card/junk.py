"""The card's account of what the junk scores removed, and of the languages that they could not judge."""

from collections import Counter, defaultdict
from typing import Any

from fineduck.base.messages import some
from fineduck.config.seeds import ADULT_RULE
from fineduck.stages.export.card import markdown

_RULES = {
    ADULT_RULE: "pornography",
    "gambling_content": "gambling adverts",
    "translation_plugin": "pages from translation plug-ins",
    "machine_translation": "machine translation",
    "junk_content": "other junk",
}
_METHOD = (
    "A model judged each text by its words, and by the other pages of its site. It misses some."
)
_OUT_OF_REACH = "The model does not know {} well enough, so {}."
_FOREIGN_WORDS = (
    "only pages that are full of other languages' pornographic words were removed as pornography"
)
_LISTED = 100


def section(thresholds: list[dict[str, Any]], outcomes: list[dict[str, Any]]) -> str:
    """Both are rows of the tables of those names, for the exported languages."""
    in_use, off = set(), []
    unreached: dict[str, list[str]] = defaultdict(list)
    for row in (row for row in thresholds if row["rule"] in _RULES):
        if row["threshold"] is not None:
            in_use.add(row["rule"])
        if row["method"] == "out_of_reach":
            unreached[row["language"]].append(row["rule"])
        elif row["rule"] == ADULT_RULE and row["threshold"] is None:
            off.append(row["language"])
    removed: Counter[str] = Counter()
    for row in outcomes:
        removed[row["filter_reason"]] += row["documents"]
    rows = [(what, rule, removed[rule]) for rule, what in _RULES.items() if rule in in_use]

    languages_of = defaultdict(list)
    for language, rules in sorted(unreached.items()):
        if language[:3] not in {"und", "zxx"}:
            languages_of[tuple(rule for rule in _RULES if rule in rules)].append(language)
    return markdown.paragraphs(
        _METHOD if rows else "",
        markdown.table(["removed as", "rule", "documents"], rows) if rows else "",
        f"**Pornography was not removed in {some(off, _LISTED)}.**" if off else "",
        *(
            _OUT_OF_REACH.format(some(languages, _LISTED), _stood_down(rules))
            for rules, languages in languages_of.items()
        ),
    )


def _stood_down(rules: tuple[str, ...]) -> str:
    others = [f"`{rule}`" for rule in rules if rule != ADULT_RULE]
    said = [f"{markdown.listed(others)} stood down there"] if others else []
    return ", and ".join([*said, _FOREIGN_WORDS] if ADULT_RULE in rules else said)
