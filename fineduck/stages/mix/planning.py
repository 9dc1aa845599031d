"""Runs the model `mix_plan` on the counts, and refuses a plan that cannot be met."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, some
from fineduck.dbt import project
from fineduck.stages.mix.counting import ALL_BYTES, Counter, Sizes
from fineduck.stages.mix.request import MOST_EPOCHS, Request
from fineduck.stages.mix.results import Planned
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.outputs import mixes

# The margin of error of an estimate. A language that is so near its cap is counted whole.
_MARGIN = 1.1


@dataclass(frozen=True)
class Planner:
    connection: Connection
    request: Request
    name: str
    shares: Mapping[str, float | None]

    def source_rows(self, sizes: Sizes) -> list[dict[str, Any]]:
        request = self.request
        asked = {
            "mix": self.name,
            "method": request.method,
            "budget": request.tokens,
            "temperature": request.temperature,
            "max_epochs": request.max_epochs,
        }
        return [asked | row | {"asked_share": self.shares[label]} for label, row in sizes.items()]

    def _plan(self, sizes: Sizes) -> list[Planned]:
        types = project.source_types(mixes.SOURCE)
        rows = [[row[name] for name in types] for row in self.source_rows(sizes)]
        source = {f"workspace.{mixes.SOURCE}": database.rows_query(types, rows)}
        database.create_views(self.connection, source)
        columns = ", ".join(each.name for each in fields(Planned))
        found = self.connection.execute(f"select {columns} from mix_plan order by language")
        return [Planned(*row) for row in found.fetchall()]

    def settled(self, counter: Counter, sizes: Sizes) -> tuple[list[Planned], Sizes]:
        """Return a plan in which no cap rests on an estimate, and the sizes that it is made from."""
        while True:
            plan = self._plan(sizes)
            self._require_text(plan)
            self._require_room(plan)
            near = [
                each
                for each in plan
                if each.is_estimate and _MARGIN * each.tokens > each.max_tokens
            ]
            if not near:
                return plan, sizes
            sizes = counter.reach({each.language: ALL_BYTES for each in near})

    def _require_text(self, plan: Sequence[Planned]) -> None:
        is_named = self.request.shares or self.request.languages
        missing = sorted(self.shares.keys() - {each.language for each in plan})
        if missing and (is_named or not plan):
            raise FineduckError(
                f"no document of {some(missing)} is left to train on. See why with "
                '`fineduck sql "from outcomes"`, or mix other languages.'
            )

    def _require_room(self, plan: Sequence[Planned]) -> None:
        """Fail if the cap on epochs cannot be kept. An estimated size gets its margin of error."""
        budget, cap = self.request.tokens, self.request.max_epochs
        room = {
            each.language: each.max_tokens * (_MARGIN if each.is_estimate else 1) for each in plan
        }
        if self.request.method == "shares":
            if not (over := [each for each in plan if each.tokens > room[each.language]]):
                return
            worst = max(over, key=lambda each: each.epochs)
            total = sum(filter(None, self.shares.values()))
            most = math.floor(worst.max_tokens * total / (self.shares[worst.language] or 1))
            about = "about " if worst.is_estimate else ""
            problem = (
                f"{worst.language} has {about}{counted(worst.available_tokens, 'token')}, and its "
                f"share takes {worst.tokens:,}"
            )
            epochs, other = worst.tokens / worst.available_tokens, "lower its share, "
        elif budget > sum(room.values()):
            available = sum(each.available_tokens for each in plan)
            most = sum(each.max_tokens for each in plan)
            about = "about " if any(each.is_estimate for each in plan) else ""
            problem = (
                f"the corpus has {about}{counted(available, 'token')}, and the budget is {budget:,}"
            )
            epochs, other = budget / available, ""
        else:
            return
        more = f"raise --max-epochs to {math.floor(10 * epochs + 1) / 10:g}"
        raise FineduckError(
            f"{problem}, which is more than --max-epochs {cap:g} allows. Lower --tokens to "
            f"{about}{most:,}, {other}or {more if epochs < MOST_EPOCHS else 'add text'}."
        )
