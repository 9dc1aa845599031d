"""The wider masking of many documents: numbers in their texts, and personal data in their URLs.

Arrow finds the runs of digits, and Python reads only the few words around each.
"""

from collections.abc import Iterator
from itertools import accumulate

import pyarrow as pa
import pyarrow.compute as pc

from fineduck.udfs.masking import Counts, identities, numbers, passwords, urls
from fineduck.udfs.masking.addresses import mask_addresses
from fineduck.udfs.masking.digits import RUN
from fineduck.udfs.masking.regions import regions_of
from fineduck.udfs.masking.spans import MOST_PASSES, replaced
from fineduck.udfs.runtime.rows import put, rows_where

# To Arrow, \d is ASCII.
_RUN_OR_CODE = RUN.replace(r"\d", r"\p{Nd}") + f"|{identities.CODES}"
# Put around each run. Repair has removed control characters, so no text has this one.
_MARK = "\x01"


def mask_urls(links: pa.Array, languages: pa.Array, wider: pa.Array, counts: Counts) -> pa.Array:
    masked = {}
    for row in rows_where(links, urls.MAY_HOLD_DATA, wider):
        link = links[row].as_py()
        masked[row] = urls.mask_url(link, regions_of(languages[row].as_py(), link), counts[row])
    return put(links, masked)


def mask_numbers(
    texts: pa.Array, links: pa.Array, languages: pa.Array, wider: pa.Array, counts: Counts
) -> pa.Array:
    sources = list(zip(languages.to_pylist(), links.to_pylist(), strict=True))
    done: dict[int, str] = {}
    rows = pc.indices_nonzero(wider).to_pylist()
    some = texts if len(rows) == len(texts) else texts.filter(wider)
    for passes in range(MOST_PASSES):
        changed = {}
        for place, text, runs in _with_runs(some, again=passes > 0):
            row = rows[place]
            masked = replaced(
                text, numbers.spans(text, runs, regions_of(*sources[row])), counts[row]
            )
            if masked != text:
                changed[row] = masked
        if not changed:
            break
        rows, some = list(changed), pa.array(changed.values(), pa.large_string())
        places = rows_where(some, numbers.MAY_MAKE_MORE)
        for place in places:
            row = rows[place]
            without_passwords = passwords.mask_passwords(changed[row], counts[row])
            changed[row] = mask_addresses(without_passwords, counts[row])
        some = put(some, {place: changed[rows[place]] for place in places})
        done |= changed
    return put(texts, done)


def _with_runs(texts: pa.Array, again: bool) -> Iterator[tuple[int, str, list[numbers.Run]]]:
    """Yield each text that has a run worth reading, with its index and those runs."""
    marked = pc.replace_substring_regex(texts, _RUN_OR_CODE, rf"{_MARK}\0{_MARK}")
    has_runs = pc.not_equal(pc.binary_length(marked), pc.binary_length(texts))
    found = []
    for place, each in zip(
        pc.indices_nonzero(has_runs).to_pylist(), marked.filter(has_runs).to_pylist(), strict=True
    ):
        pieces = each.split(_MARK)
        text, ends = "".join(pieces), list(accumulate(map(len, pieces)))
        runs = [
            (start, end)
            for start, end in zip(ends[::2], ends[1::2], strict=False)
            if numbers.is_worth_reading(text, start, end, again)
        ]
        if runs:
            found.append((place, text, runs))
    windows = [identities.around(text, *run) for _, text, runs in found for run in runs]
    if not windows:
        return
    may_be_named = iter(
        pc.match_substring_regex(
            pa.array(windows, pa.large_string()), identities.MAY_NAME
        ).to_pylist()
    )
    for place, text, runs in found:
        yield place, text, [numbers.Run(*run, next(may_be_named)) for run in runs]
