"""One spelling for one text, so that its copies get one language and are found as duplicates."""

from collections.abc import Sequence

import pyarrow as pa

from fineduck.udfs.edits import presentation_forms, stand_ins, zawgyi
from fineduck.udfs.runtime.rows import put, rows_where

_ANY = f"[{presentation_forms.FORMS}{stand_ins.STAND_INS}{zawgyi.MYANMAR}]"
# Each step, after the patterns that a text must match to need it.
_STEPS = (
    ([f"[{presentation_forms.FORMS}]"], presentation_forms.plain),
    ([f"[{stand_ins.STAND_INS}]", f"[{stand_ins.PERSIAN_SIGNS}]"], stand_ins.replaced),
    ([f"[{zawgyi.MYANMAR}]"], zawgyi.converted),
)


def respelled(texts: Sequence[str]) -> dict[int, str | None]:
    """Return the texts that change, by their index. None is Zawgyi that cannot be converted here."""
    if all(map(str.isascii, texts)):
        return {}
    every = pa.array(texts, pa.large_string())
    if not (places := rows_where(every, _ANY)):
        return {}
    few = every.take(places)
    changed: dict[int, str | None] = {}
    for patterns, step in _STEPS:
        rows = set.intersection(*(set(rows_where(few, pattern)) for pattern in patterns))
        new = {row: step(few[row].as_py()) for row in rows}
        changed |= {places[row]: text for row, text in new.items()}
        few = put(few, {row: text or "" for row, text in new.items()})
    return {at: text for at, text in changed.items() if text != texts[at]}
