"""Every text edit. A recipe applies one by naming it as a stage, and in that order.

Settings are checked against this file, so it imports nothing heavy.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from fineduck.udfs.metrics.definitions import METRICS, Metric

if TYPE_CHECKING:
    from polars import DataFrame, Series

    from fineduck.udfs.metrics.batch import Batch

Edit = Callable[["Batch"], "Series | DataFrame"]


@dataclass(frozen=True)
class Editor:
    """`edit` returns the new texts, or a frame of `edited_text` and the editor's own `metrics`.

    All metrics are measured again on the edited text, or only those in `remeasured`.
    """

    name: str
    edit: Edit
    description: str
    metrics: Sequence[Metric]
    remeasured: Collection[str] | None


EDITORS: dict[str, Editor] = {}


def editor(
    description: str, metrics: Sequence[Metric] = (), remeasured: Collection[str] | None = None
) -> Callable[[Edit], Edit]:
    def register(edit: Edit) -> Edit:
        EDITORS[edit.__name__] = Editor(edit.__name__, edit, description, metrics, remeasured)
        return edit

    return register


@dataclass(frozen=True)
class Repair:
    """Cuts the stretches that `model` lists from the text as extracted, before any editor."""

    model: str
    description: str


WRAPS, PASSAGES = "wrapped_lines", "repeated_passages"
# In the order in which they are chosen. seeds/improvements.csv turns each on.
REPAIRS = {
    WRAPS: Repair("int_wrapped_lines", "Cuts the line breaks inside paragraphs."),
    "site_lines": Repair("int_site_lines", "Cuts lines that the site repeats across its pages."),
    "menu_ends": Repair("int_menu_ends", "Cuts menus, and what surrounds a whole page's prose."),
    PASSAGES: Repair(
        "int_repeated_passages", "Cuts long passages that another document has and keeps."
    ),
}
# Signals that are stored only where needed: line and sentence hashes for the repairs, a sketch for
# the duplicate check, and an outline for finding the pages of one template.
MARKS, SKETCH, OUTLINE = "marks", "sketch", "outline"


def stored_metrics() -> list[Metric]:
    """Return the metrics of every text, and then the editors' own."""
    return [*METRICS, *(metric for each in EDITORS.values() for metric in each.metrics)]


@editor(
    "Drops short lines, scripts, notices and citations.",
    metrics=[
        Metric("lorem_ipsum_lines", "bigint", "Lines with lorem ipsum; null unless C4 applies."),
        Metric(
            "curly_bracket_lines", "bigint", "Lines with a curly bracket; null unless C4 applies."
        ),
        Metric(
            "sentences", "bigint", "Sentences in the lines that C4 keeps; null unless it applies."
        ),
    ],
    # FineWeb's own rules come after C4. The repetition and Gopher rules come before it.
    remeasured=["lines", "line_punct_ratio", "short_line_ratio", "char_dup_ratio", "list_ratio"],
)
def c4(batch: Batch) -> DataFrame:
    from fineduck.udfs.edits.c4 import edit_lines

    return edit_lines(batch.texts, batch.tokenize)
