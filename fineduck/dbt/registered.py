"""What the registries of metrics, editors and scorers add to the dbt project: columns and rows."""

from fineduck import scorers
from fineduck.udfs.edits.editors import EDITORS, REPAIRS, stored_metrics
from fineduck.udfs.robots import TRAINING_LABELS

# A name, a type and a description.
Column = tuple[str, str, str]


def columns(group: str) -> list[Column]:
    """Return a group's columns. A table's `meta.registered` names the column that they follow."""
    if group == "metrics":
        return [(each.name, each.kind, each.description) for each in stored_metrics()]
    found: list[Column] = []
    for each in scorers.registered().values():
        if group == "ranks":
            place = f"Its place by {each.title} score, as a share of those that pass all else"
            found.append((each.rank_metric, "double", f"{place}; null without a cut."))
            continue
        found.append((each.metric, "double", f"{each.description}; null until scored."))
        if each.rounded_metric:
            rounded = f"The score clipped to {each.low} to {each.high} and rounded."
            found.append((each.rounded_metric, "bigint", rounded))
    return found


def rows() -> dict[str, list[tuple[object, ...]]]:
    """Return the rows of the sources `editors`, `training_labels` and `scorers`."""
    # Scorers that can rescue replace the quality rules, so they come before any that ranks the rest.
    in_order = sorted(scorers.registered().values(), key=lambda each: not each.rescue_rule)
    return {
        "editors": [
            *((at, name, each.description) for at, (name, each) in enumerate(REPAIRS.items(), 1)),
            *((None, each.name, each.description) for each in EDITORS.values()),
        ],
        "training_labels": list(enumerate(TRAINING_LABELS, 1)),
        "scorers": [
            (
                each.name,
                place,
                each.metric,
                each.rounded_metric,
                each.rank_metric,
                each.low,
                each.high,
                each.unscored_reason,
                f"{each.cut[0].upper()}{each.cut[1:]} is set, and the document has no score yet.",
                each.rescue_rule,
            )
            for place, each in enumerate(in_order, 1)
        ],
    }
