"""The checks before documents leave the workspace, in an export or a mix."""

from fineduck import scorers
from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, note, some
from fineduck.store.database import Connection


def require_scores(connection: Connection) -> None:
    for scorer in scorers.registered().values():
        waiting = f"from outcomes where filter_reason = '{scorer.unscored_reason}' order by 1"
        if unscored := connection.execute(f"select language, documents {waiting}").fetchall():
            raise FineduckError(
                f"{scorer.cut} is set, but the score of {counted(sum(row[1] for row in unscored), 'document')} "
                f"in {some(row[0] for row in unscored)} is missing. Run `{scorer.command}`, or turn the cut off."
            )


def warn_of_opt_outs(connection: Connection) -> None:
    """A build warns too, but its warnings may have been printed long ago, or not at all."""
    kept = "select count(distinct doc_key) from opt_outs join verdicts using (doc_key) where kept"
    ((count,),) = connection.execute(kept).fetchall()
    note_opt_outs(count)


def note_opt_outs(count: int) -> None:
    if count:
        note(
            f"Warning: the corpus has {counted(count, 'opted-out page')}. To leave such pages out, "
            "run `fineduck build --honour-opt-outs` and then this command again.",
        )
