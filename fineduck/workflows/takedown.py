"""The order of the steps of a takedown. The API and the command line share it."""

from collections.abc import Sequence

from fineduck.base.errors import FineduckError
from fineduck.sources import stamps
from fineduck.stages.export import run as export
from fineduck.stages.report import write as report
from fineduck.stages.takedown import holders, naming, results
from fineduck.store.outputs import handouts
from fineduck.workflows.build import build, measure
from fineduck.workflows.pipeline import Pipeline


def take_down(pipeline: Pipeline, given: Sequence[str], withdraw: bool) -> results.Takedowns:
    """The list is saved first, so if a later step fails, the next build or export still heeds it."""
    names = list(dict.fromkeys(name.strip() for name in given))
    if "" in names or (withdraw and not names):
        raise FineduckError("give the id or URL of each page.")
    if not names:
        with pipeline.reading() as workspace:
            stamps.warn_if_outdated(workspace)
            return results.Takedowns(results.entries(workspace))

    with pipeline.writing({}) as (workspace, executor):
        withdrawn = naming.withdraw(workspace, names) if withdraw else []
        if not withdraw:
            measure(workspace, executor)
            naming.add(workspace, names)
        build(workspace, executor, [])
        exported = export.exported_languages(workspace)
        renewed = [str(workspace.report)] if workspace.report.exists() else []
        if renewed:
            report.renew(workspace)
        entries = [] if withdraw else results.entries(workspace, names)
        places = {*map(str, handouts.present(workspace)), *export.earlier_locations(workspace)}
        held = holders.among(
            workspace, places, [each for entry in entries for each in entry.documents]
        )
    if exported:
        # A duplicate that now survives in a removed page's place may lack a score that a rule needs.
        try:
            renewed.insert(0, pipeline.export(exported, {}, score_missing=True))
        except FineduckError as error:
            raise FineduckError(
                f"the takedown list is changed, but the export is as it was, since `fineduck export` "
                f"failed: {error} Then run the takedown again."
            ) from None
    return results.Takedowns(entries, withdrawn, renewed, held)
