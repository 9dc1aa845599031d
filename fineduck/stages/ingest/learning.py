"""Reads the text that `--learn-language` names, and stores the passages that suit the language."""

import glob
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import pyarrow as pa
import xxhash

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, note, some
from fineduck.config import languages
from fineduck.config.places import Place
from fineduck.extract import InputError
from fineduck.stages.ingest import inputs
from fineduck.stages.ingest.labelled import labelled_texts
from fineduck.store.shards import lessons
from fineduck.store.workspace import Workspace
from fineduck.udfs.language import Ranking, builtin, load_builtin

# Letters of distinct words, as in some 300 and 2,000 words of running text.
LEAST_LETTERS, FAIR_LETTERS = 500, 3500
# Scripts in which one character says about as much as three letters.
_DENSE = {"Hani", "Jpan", "Hang", "Ethi"}
MOST_CHARACTERS = 1_000_000
_PASSAGE = re.compile(r".{1,400}$|.{1,400} |.{1,400}")
# With less training text, a language is easily confused with an unknown relative.
_WELL_KNOWN_CHARACTERS = 250_000
_SURE, _RELATIVES_SHARE = 0.95, 0.8


def learn(workspace: Workspace) -> None:
    """Read the lessons that are new or have changed. The caller holds the lock."""
    wanted, before = lessons.wanted(workspace.settings), lessons.stored(workspace)
    # The saved settings' lessons stay too, in case this command fails before it saves its own.
    needed = wanted.keys() | lessons.wanted(Workspace(workspace.folder).settings).keys()
    after = {key: lesson for key, lesson in before.items() if key in needed}
    for key, (label, path) in wanted.items():
        after[key] = _lesson(workspace, label, path, after.get(key))
    for label in sorted(
        {label for key, (label, _) in wanted.items() if after[key] != before.get(key)}
    ):
        keys = (key for key, (own, _) in wanted.items() if own == label)
        _require_enough(workspace, label, [each for key in keys for each in after[key]["passages"]])
    if after != before:
        workspace.ledger.write_json(lessons.file_of(workspace), after)
    only = workspace.settings.only_language
    for label in workspace.settings.learn_language:
        if label not in only and any(each[:3] == label[:3] for each in only):
            note(
                f"Warning: --only-language has {label[:3]} in another script, so {label} is discarded."
            )


def _lesson(
    workspace: Workspace, label: str, path: Place, known: dict[str, Any] | None
) -> dict[str, Any]:
    place = path.location
    if known and not (os.path.exists(place) or glob.glob(place)):
        note(f"{label} is learned from the workspace's copy of {path}.")
        return known
    named = workspace.settings.columns.get("text")
    options = {"columns": {"text": named} if named else {}, "split_text": "none"}
    try:
        entries = inputs.file_entries([place], "reference", options)
        stamp = storage.fingerprint([inputs.source_of(entry).stamp() for entry in entries])
        if known and known["stamp"] == stamp:
            return known
        return {"stamp": stamp, "passages": _suitable(label, path, _read(label, place, options))}
    except InputError as error:
        # Drop the error's advice, which names options that apply only to the crawl.
        cause = re.split(r"(?<=\.) (?=[^.]*--)", str(error))[0]
        raise FineduckError(
            f"cannot learn {label}: {cause} Give a UTF-8 text file, or a table with the column `text`."
        ) from None


def _read(label: str, place: str, options: dict[str, Any]) -> list[str]:
    """Of a table that has the language among others, take only its rows."""
    found: dict[str | None, set[str]] = defaultdict(set)
    skipped: Counter[str] = Counter()
    for text, name, reason in labelled_texts([place], options):
        if text is None:
            skipped[str(reason)] += 1
            continue
        own = found[languages.label_of(name, label[4:]) if name else None]
        own.update(passage.strip() for passage in _PASSAGE.findall(" ".join(text.split())))
        if len(own) > MOST_CHARACTERS // 10:
            own.intersection_update(_sampled(own))
    if skipped:
        note(
            f"Left out of {place}: {some(f'{count:,} ({why})' for why, count in skipped.most_common())}."
        )
    if len(named := sorted(filter(None, found))) > 1 and label not in named:
        raise FineduckError(
            f"{place} has text in {some(named)}, and none labelled {label}. Give a file of {label} alone."
        )
    return _sampled(found.get(label) or set().union(*found.values()))


def _sampled(passages: set[str]) -> list[str]:
    sample, size = [], 0
    for passage in sorted(passages, key=lambda each: xxhash.xxh3_64_intdigest(each.encode())):
        if (size := size + max(len(passage), 20)) > MOST_CHARACTERS:
            break
        sample.append(passage)
    return sample


def _suitable(label: str, path: str, passages: list[str]) -> list[str]:
    """Leave out other scripts and plainly foreign passages, or their languages would get this label."""
    from fineduck.udfs.language.builtin.alphabet import written_as

    model, texts = load_builtin(), pa.array(passages, pa.large_string())
    scripts, script = model.scripts_of(texts), written_as(label[4:])
    sizes = _shares(zip(scripts, passages, strict=True))
    if (main := next(iter(sizes), script)) != script and sizes.get(script, 0) < 0.2:
        raise FineduckError(
            f"{path} is written in {main}, not {label[4:]}. Give its language as {label[:3]}_{main}."
        )
    rankings = {
        passage: ranking
        for passage, ranking, own in zip(passages, model(texts), scripts, strict=True)
        if own == script
    }
    readings = _shares((ranking[0][0], passage) for passage, ranking in rankings.items())
    foreign = {name for name in readings if name != label and _is_foreign(name, rankings)}
    kept = [
        passage
        for passage, ((name, score), *_) in rankings.items()
        if name not in foreign or score < _SURE
    ]
    _tell(label, kept, len(passages) - len(kept), readings)
    return sorted(kept)


def _shares(passages: Iterable[tuple[str, str]]) -> dict[str, float]:
    """Return each name's share of the passages' characters, largest first."""
    sizes: Counter[str] = Counter()
    for name, passage in passages:
        sizes[name] += len(passage)
    return {name: size / max(sizes.total(), 1) for name, size in sizes.most_common()}


def _is_well_known(label: str) -> bool:
    return int(builtin.languages().get(label, {}).get("characters", 0)) >= _WELL_KNOWN_CHARACTERS


def _is_foreign(name: str, rankings: dict[str, Ranking]) -> bool:
    """A close relative is ranked in nearly every passage, a foreign language only in its own."""
    chances = sum(name in dict(ranking) for ranking in rankings.values())
    return _is_well_known(name) and chances < _RELATIVES_SHARE * len(rankings)


def _tell(label: str, kept: list[str], left_out: int, readings: dict[str, float]) -> None:
    verb = "Sharpening" if label in builtin.languages() else "Learning"
    listed = some(f"{name} ({share:.0%})" for name, share in readings.items() if share > 0.05)
    without = f", without {counted(left_out, 'passage')} in other languages" if left_out else ""
    untaught = f" Untaught, the identifier reads this text as {listed}." if listed else ""
    note(f"{verb} {label} from {counted(sum(map(len, kept)), 'character')}{without}.{untaught}")
    for name, share in readings.items():
        if name != label and share > _RELATIVES_SHARE and _is_well_known(name):
            note(
                f"Warning: if that text is in fact {name}, {label} will take some of its documents. "
                f"Undo this with --learn-language {label}=none."
            )


def _require_enough(workspace: Workspace, label: str, passages: list[str]) -> None:
    words = {word for passage in passages for word in passage.casefold().split()}
    letters = sum(map(str.isalpha, "".join(words))) * (3 if label[4:] in _DENSE else 1)
    if letters < LEAST_LETTERS:
        raise FineduckError(
            f"there is too little text in {some(workspace.settings.learn_language[label])} to learn "
            f"{label} from. Give 300 words at the least; 3,000 make a fair start."
        )
    if letters < FAIR_LETTERS:
        note(
            f"Warning: that is little text, so much {label} may be missed. 3,000 words make a fair start."
        )
