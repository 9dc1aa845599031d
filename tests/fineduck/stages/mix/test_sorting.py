import random

import pyarrow as pa

from fineduck.stages.mix import sorting


def test_rows_come_out_in_order_with_little_held_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(sorting, "HELD_BYTES", 20_000)
    monkeypatch.setattr(sorting, "PILES", 4)
    chance = random.Random(1)
    places = [*chance.sample(range(51, 10**6), 2000), 50]
    texts = [*(f"{place} " * chance.randint(1, 40) for place in places[:-1]), "long " * 10_000]
    batches = pa.table({"place": places, "text": texts}).to_batches(7)
    found = list(sorting.ordered(batches, "place", range(50, 10**6), tmp_path))
    rows = [tuple(row.values()) for batch in found for row in batch.to_pylist()]
    assert rows == sorted(zip(places, texts, strict=True))
    assert all(batch.nbytes <= 20_000 or len(batch) == 1 for batch in found)
    assert list(tmp_path.iterdir()) == []
