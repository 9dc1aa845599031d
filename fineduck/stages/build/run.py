"""A build: one dbt invocation per machine, for the outdated models of the outdated languages.

The user's own models follow in an invocation of theirs, so that a broken one costs no table of
ours. Only those that feed a rule must be built among ours.
"""

from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

from fineduck.base.errors import FineduckError
from fineduck.base.graphs import ancestors
from fineduck.base.messages import counted, note
from fineduck.config import improvements, languages
from fineduck.dbt import project
from fineduck.sources import blocklist, frozen, packaged, site_rules, stamps
from fineduck.stages.build import band_parts, invocation, own_project
from fineduck.stages.build.session import Session
from fineduck.store import own_models, tables
from fineduck.store.executor import Jobs, Share, balanced
from fineduck.store.queries import recipes, warehouse
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace


def build(workspace: Workspace, names: Collection[str], jobs: Jobs) -> list[str]:
    """Bring these languages, or all, up to date and return those built. The caller holds the lock."""
    shards = Shards(workspace)
    chosen = languages.choose(names, shards.languages())
    if not workspace.settings.blocklist and not stamps.read(workspace):
        note(blocklist.NO_LIST_NOTE)
    _remove_deleted_models(workspace)
    built = _build_ours(shards, chosen, jobs)
    is_heeded = recipes.is_any_on(workspace, improvements.OPTED_OUT)
    has_urls = any(path.stem in built for path in tables.partitions(workspace.tables / "domains"))
    if has_urls and is_heeded and not site_rules.are_known(workspace):
        note("No robots.txt file has been read, so none opts a page out. Add some with --robots.")
    if built:
        blocklist.note_gaps(shards)
    if built and own_models.read_by_rules(workspace):
        # What a new model reads, and whether it spans languages, is known only once it is built.
        built += _build_ours(shards, chosen, jobs)
    try:
        built += _build_own(shards, chosen)
    except FineduckError as error:
        raise FineduckError(f"{error} fineduck's own tables are up to date.") from None
    finally:
        warehouse.refresh(workspace)
    return sorted(set(built))


def _stage(
    arguments: Sequence[str], with_own: bool, jobs: Jobs, shards: Shards, group: list[str]
) -> dict[str, Path]:
    """Build and test the models that these arguments of dbt's select."""
    session = Session(shards, group, jobs)
    invocation.invoke(session, [*invocation.BUILD, *arguments], with_own)
    return session.staged


def _build_ours(shards: Shards, chosen: Collection[str], jobs: Jobs) -> list[str]:
    workspace, present = shards.workspace, shards.languages()
    feeders = own_models.read_by_rules(workspace)
    spans = own_models.spans_languages(
        own_models.built(workspace), stamps.feeding(workspace, feeders)
    )
    outdated, built = stamps.outdated(shards, present if spans else chosen), stamps.read(workspace)
    if outdated.wanted or not (present or stamps.are_stored(workspace, project.built_tables())):
        arguments = ["--exclude", "tag:on_demand", *(_later_models(workspace) if feeders else [])]
        if outdated.changed and packaged.EVERYTHING not in outdated.changed:
            arguments += ["--select", *(f"{name}+" for name in sorted(outdated.changed))]
        note(f"Building {counted(len(outdated.wanted), 'language')}.")
        frozen.warn_of_misfits(shards, outdated.wanted.keys())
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
        groups = balanced(shards.sizes(outdated.wanted), 1 if spans else jobs.slots("machine"))
        _run_groups(shards, groups or [[]], arguments, bool(feeders), jobs)
    tables.remove_other_languages(workspace, present)
    stamps.record(
        workspace, {language: {} for language in built if language not in present} | outdated.wanted
    )
    return list(outdated.wanted)


def _run_groups(
    shards: Shards, groups: list[list[str]], arguments: Sequence[str], with_own: bool, jobs: Jobs
) -> None:
    """No group's tables are published unless those of all have passed their tests."""
    sized: list[tuple[Share, list[str]]] = [
        ("parent" if band_parts.count(shards, group) > 1 else "machine", group) for group in groups
    ]
    results = jobs.map(partial(_stage, arguments, with_own, jobs), shards, sized)
    for group, staged in zip(groups, results, strict=True):
        tables.publish(shards.workspace, staged, group)


def _later_models(workspace: Workspace) -> list[str]:
    """Return the selectors of the user's models that feed no rule."""
    own = own_project.parsed(workspace)
    graph = {name: model.parents for name, model in own.items()}
    later = own.keys() - ancestors(graph, own_models.read_by_rules(workspace))
    return [f"file:{name}.sql" for name in sorted(later)]


def _build_own(shards: Shards, chosen: Collection[str]) -> list[str]:
    workspace = shards.workspace
    if not (outdated := stamps.own_outdated(workspace, chosen)):
        return []
    if selection := _later_models(workspace):
        note(f"Building {counted(len(selection), 'model')} of your own.")
        session = Session(shards, outdated)
        session.decides = False
        stamps.record(workspace, {language: {} for language in outdated}, stamps.OWN)
        try:
            invocation.invoke(session, [*invocation.BUILD, "--select", *selection], with_own=True)
        except FineduckError:
            # One broken model does not cost the sound ones.
            tables.publish(workspace, session.staged, outdated)
            raise
        tables.publish(workspace, session.staged, outdated)
    stamps.record(workspace, stamps.own_wanted(workspace, outdated), stamps.OWN)
    return outdated if selection else []


def _remove_deleted_models(workspace: Workspace) -> None:
    for name in own_models.built(workspace).keys() - workspace.own_models().keys():
        workspace.ledger.remove_folder(workspace.tables / name)
