"""A build: one dbt invocation per machine, for the outdated models of the outdated languages."""

from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

from fineduck import blocklist, frozen, languages
from fineduck.build import band_parts, dbt, stamps, tables, warehouse
from fineduck.build.session import Session
from fineduck.build.shards import Shards
from fineduck.executor import Jobs, Share, balanced
from fineduck.messages import counted, note, some
from fineduck.workspace import Workspace

_ARGUMENTS = [
    *("build", "--no-write-json", "--no-populate-cache"),
    *("--exclude-resource-types", "seed", "unit_test", "--exclude", "path:models/on_demand"),
]


def _stage(
    selection: Sequence[str], jobs: Jobs, shards: Shards, group: list[str]
) -> dict[str, Path]:
    """Build and test the models that dbt's selectors name, or all of them if there are none."""
    session = Session(shards, group, jobs)
    dbt.invoke(session, [*_ARGUMENTS, *(["--select", *selection] if selection else [])])
    return session.staged


def _run_models(
    shards: Shards, chosen: Collection[str], selection: Sequence[str], jobs: Jobs
) -> None:
    """No group's tables are published unless those of all have passed their tests."""
    groups = balanced(shards.sizes(chosen), jobs.slots("machine")) or [[]]
    sized: list[tuple[Share, list[str]]] = [
        ("parent" if band_parts.count(shards, group) > 1 else "machine", group) for group in groups
    ]
    results = jobs.map(partial(_stage, selection, jobs), shards, sized)
    for group, staged in zip(groups, results, strict=True):
        tables.publish(shards.workspace, staged, group)


def _warn_of_frozen(shards: Shards, chosen: Collection[str]) -> None:
    workspace, treatments = shards.workspace, shards.treatments("crawl")
    held, crawled = frozen.applied(workspace), sorted(treatments.keys() & chosen)
    if held and (missing := [label for label in crawled if label not in held]):
        note(f"No values are frozen for {some(missing)}, so they are derived.")
    unlike: dict[str, list[str]] = {}
    for label in filter(held.__contains__, crawled):
        now = {
            "lid": frozen.lid_name(workspace),
            "recipe": workspace.settings.recipe_of(label),
            "tokenizer": treatments[label]["tokenizer"],
        }
        for name, value in now.items():
            if (then := getattr(held[label], name)) not in {None, value}:
                unlike.setdefault(f"{name} {then}, not {value}", []).append(label)
    for change, labels in unlike.items():
        note(f"Warning: the values of {some(labels)} were frozen under {change}, and may not fit.")


def build(workspace: Workspace, names: Collection[str], jobs: Jobs) -> list[str]:
    """Bring these languages, or all, up to date and return those built. The caller holds the lock."""
    shards = Shards(workspace)
    present = shards.languages()
    outdated = stamps.outdated(shards, languages.choose(names, present))
    built = stamps.read(workspace)
    if not workspace.settings.blocklist and not built:
        note(blocklist.NO_LIST_NOTE)

    if outdated.wanted or not workspace.tables.exists():
        note(f"Building {counted(len(outdated.wanted), 'language')}.")
        _warn_of_frozen(shards, outdated.wanted.keys())
        # Should the build be killed while it publishes, no setting makes these look current.
        unchanged = {
            language: {
                name: value
                for name, value in built.get(language, {}).items()
                if name not in outdated.changed
            }
            for language in outdated.wanted
        }
        stamps.record(workspace, unchanged)
        is_partial = outdated.changed and stamps.EVERYTHING not in outdated.changed
        selection = [f"{name}+" for name in sorted(outdated.changed)] if is_partial else []
        _run_models(shards, outdated.wanted.keys(), selection, jobs)
    tables.remove_other_languages(workspace, present)
    stamps.record(
        workspace, {language: {} for language in built if language not in present} | outdated.wanted
    )
    warehouse.refresh(workspace)
    return list(outdated.wanted)
