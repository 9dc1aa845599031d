"""From whatever people and models call a language to FineWeb2's label, such as `swh_Latn`."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache, lru_cache

from babel import Locale
from fontTools.unicodedata import script_name

from fineduck.base.errors import FineduckError, suggestion
from fineduck.config.seeds import packaged

_SCRIPT_ALIASES = {"Hans": "Hani", "Hant": "Hani", "Kore": "Hang", "Aran": "Arab"}
_TAG = re.compile(r"([a-z]{2,3})(?:[_-]([a-z]{4}))?(?:[_-](?:[a-z]{2}|\d{3}))?")
# Names in wide use that neither Glottolog nor CLDR has in English.
_OTHER_NAMES = {
    "dioula": "dyu", "farsi": "fas", "gikuyu": "kik", "ilocano": "ilo", "kirundi": "run",
    "kurmanji": "kmr", "luganda": "lug", "mandarin": "cmn", "moore": "mos", "oriya": "ory",
    "runyankole": "nyn", "sorani": "ckb", "tshiluba": "lua", "tshivenda": "ven",
}  # fmt: skip
_PRIVATE_USE = re.compile(r"q[a-t][a-z]")


@cache
def codes() -> dict[str, dict[str, str]]:
    return {row["code"]: row for row in packaged("language_codes")}


@cache
def aliases() -> dict[str, str]:
    return {row["code"]: row["fineweb2_code"] for row in packaged("language_aliases")}


@cache
def _by_code() -> dict[str, str]:
    found = {other: code for code, row in codes().items() for other in row["other_codes"].split()}
    found |= {code: code for code in [*codes(), "und", "zxx"]}
    return {key: aliases().get(code, code) for key, code in found.items()}


@cache
def _by_name() -> dict[str, set[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for column in ("name", "endonym"):
        taken = set(found)
        for code, row in codes().items():
            if row[column] and row[column].casefold() not in taken:
                found[row[column].casefold()].add(aliases().get(code, code))
    # Glottolog has "Modern Greek" and "Serbian Standard"; CLDR has the everyday names.
    everyday = {
        name.casefold(): {_by_code()[code]}
        for code, name in Locale("en").languages.items()
        if code in _by_code()
    }
    return {name: {code} for name, code in _OTHER_NAMES.items()} | everyday | found


def _parse(name: str) -> tuple[set[str], str | None]:
    """Return the codes that a name may stand for, and its script if it gives one."""
    text = name.strip().casefold()
    if not (tag := _TAG.fullmatch(text)):
        return _by_name().get(text, set()), None
    script = _SCRIPT_ALIASES.get(tag[2].title(), tag[2].title()) if tag[2] else None
    if code := _by_code().get(tag[1]):
        return {code}, script
    # Someone may train an identifier for a language that has no code yet.
    if (script and len(tag[1]) == 3) or _PRIVATE_USE.fullmatch(tag[1]):
        return {tag[1]}, script
    return _by_name().get(text, set()), None


def is_label(name: str) -> bool:
    """Whether this is a label as stored, needing no translation."""
    return len(name) == 8 and label_of(name, name[4:]) == name


def usual_scripts(code: str) -> list[str]:
    listed = codes().get(code, {}).get("scripts", "").split()
    return list(dict.fromkeys(_SCRIPT_ALIASES.get(script, script) for script in listed))


@lru_cache(10_000)
def label_of(name: str, text_script: str) -> str | None:
    """Label a text that a model or a data set calls `name`; None if that is no known language."""
    found, script = _parse(name)
    if len(found) != 1:
        return None
    (code,) = found
    return f"{code}_{script or _script_for(code, text_script)}"


def _script_for(code: str, text_script: str) -> str:
    usual = usual_scripts(code)
    if text_script in usual or not usual:
        return text_script
    # Latin letters in another script's language are mostly names, code and menus, and Han is a
    # normal part of Japanese and Korean.
    is_incidental = text_script in {"Latn", "Zyyy", "Hani", "Jpan"}
    return usual[0] if is_incidental and code not in {"und", "zxx"} else text_script


def resolve(name: str, present: Collection[str] = ()) -> str:
    """Return the label that the user means; of several scripts, one in `present` wins."""
    if name in present:
        return name
    found, script = _parse(name)
    if script and not all(code in codes() or _PRIVATE_USE.fullmatch(code) for code in found):
        found = {code for code in found if f"{code}_{script}" in present}
    if script and not _is_script(script):
        raise FineduckError(
            f"unknown script '{script}' in '{name}'. Use a code such as Latn or Arab."
        )
    labels = {
        f"{code}_{each}" for code in found for each in ([script] if script else usual_scripts(code))
    }
    if not script:
        labels = {label for label in present if label[:3] in found} or labels
    if len(labels) == 1:
        return labels.pop()
    if labels:
        raise FineduckError(f"'{name}' may be {' or '.join(sorted(labels))}. Give one of those.")
    if found:
        raise FineduckError(f"'{name}' needs a script, as in {min(found)}_Latn.")
    # Only languages with a Wikipedia are suggested.
    common = {aliases().get(code, code) for code, row in codes().items() if row["wikipedia"]}
    known = [*present, *(each.title() for each, found in _by_name().items() if common & found)]
    hint = suggestion(name, known)
    hint = hint if hint.endswith("?") else "Give a label such as swh_Latn, an ISO code or a name."
    raise FineduckError(f"unknown language '{name}'. {hint}")


def spellings(name: str, present: Collection[str] = ()) -> set[str]:
    """Return every label that a name may stand for: in its usual scripts, and in those present."""
    found, script = _parse(name)
    if script:
        return {f"{code}_{script}" for code in found}
    usual = {f"{code}_{each}" for code in found for each in usual_scripts(code) or ["Latn"]}
    return usual | {label for label in present if label[:3] in found}


def _is_script(script: str) -> bool:
    return script in {"Jpan", "Hanb", "Latf", "Cyrs"} or bool(script_name(script, None))


def choose(names: Collection[str], present: Collection[str]) -> list[str]:
    """Return the labels that the user picked among those present, or all of them."""
    labels = {resolve(name, present) for name in names}
    for label in sorted(labels - set(present)):
        hint = suggestion(label, present) if present else "Ingest some first."
        raise FineduckError(f"the workspace has no documents in {label}. {hint}")
    return sorted(labels or present)


def check(name: str) -> None:
    """Refuse a name that is no language at all, before it is known which are present."""
    if not _parse(name)[0]:
        resolve(name)
