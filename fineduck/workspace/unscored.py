"""Nothing is exported or mixed while a cut still waits for scores."""

from fineduck import scorers
from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, some
from fineduck.workspace.database import Connection


def require_scores(connection: Connection) -> None:
    for scorer in scorers.registered().values():
        waiting = f"from outcomes where filter_reason = '{scorer.unscored_reason}' order by 1"
        if unscored := connection.execute(f"select language, documents {waiting}").fetchall():
            raise FineduckError(
                f"{scorer.cut} is set, but the score of {counted(sum(row[1] for row in unscored), 'document')} "
                f"in {some(row[0] for row in unscored)} is missing. Run `{scorer.command}`, or turn the cut off."
            )
