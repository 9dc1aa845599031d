import random

import pyarrow as pa
import pytest

from fineduck.store.outputs import disk_sort


@pytest.mark.parametrize("likely_bytes", [0, 300_000, 10**9])
def test_rows_come_out_in_order_with_little_held_at_once(tmp_path, monkeypatch, likely_bytes):
    monkeypatch.setattr(disk_sort, "MOST_PILES", 4)
    chance = random.Random(1)
    places = [*chance.sample(range(51, 10**6), 2000), 50]
    texts = [*(f"{place} " * chance.randint(1, 40) for place in places[:-1]), "long " * 10_000]
    stored = disk_sort.Piles(["place"], 10_000, tmp_path)
    batches = pa.table({"place": places, "text": texts}).to_batches(7)
    stored.fill(batches, range(50, 10**6), likely_bytes)
    found = list(stored.between([0, 1, 700, 2001]))
    assert [len(batch) for batch in found] == [1, 699, 1301]
    rows = [tuple(row.values()) for batch in found for row in batch.to_pylist()]
    assert rows == sorted(zip(places, texts, strict=True))
    # Only the long text's own pile is over the limit.
    *others, longest = sorted(path.stat().st_size for path in tmp_path.iterdir())
    assert others[-1] <= 20_000 and longest < 51_000


def test_later_keys_order_rows_that_share_the_first(tmp_path):
    rows = [{"first": at % 2, "second": -at, "text": "x" * 100} for at in range(200)]
    stored = disk_sort.Piles(["first", "second"], 500, tmp_path)
    stored.fill(pa.Table.from_pylist(rows).to_batches(9), range(2), 20_000)
    (found,) = stored.between([0, 200])
    assert found.to_pylist() == sorted(rows, key=lambda row: (row["first"], row["second"]))
