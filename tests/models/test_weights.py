import json

import pyarrow as pa

from tests.support import run_models

SETTINGS = "select 10 as max_weight, {} as min_documents"
NOT_FROZEN = {
    "workspace.frozen_weights": "select '' as language, 1 as min_cluster_size, 1 as weight limit 0"
}


def steps(connection):
    found = {}
    for language, size, weight in connection.execute(
        "select language, min_cluster_size, weight from rehydration_weights order by all"
    ).fetchall():
        found.setdefault(language, {})[str(size)] = weight
    return found


def test_published_distributions_give_the_published_weights(published):
    points = []
    for path in (published / "misc/rehydration/distributions").glob("*.json"):
        own = json.loads(path.read_text())
        sizes = [*own["cluster_sizes"], own["tail_threshold"]]
        rates = [*own["cluster_removal_rates"], own["tail_removal_rate"]]
        points += [
            {
                "language": path.stem,
                "min_cluster_size": size,
                "removal_rate": rate / 100,
                "overall_removal_rate": own["global_removal_rate"] / 100,
            }
            for size, rate in zip(sizes, rates, strict=True)
        ]
    inputs = {
        "removal_rates": pa.Table.from_pylist(points),
        "language_recipes": "select distinct language, true as rehydrates from removal_rates",
        "workspace.weight_settings": SETTINGS.format(1),
    }
    ours = steps(run_models(["rehydration_weights"], inputs | NOT_FROZEN))
    theirs = json.loads((published / "misc/rehydration/weights/up_to_10_reps.json").read_text())
    equal = sum(ours[language] == weights for language, weights in theirs.items())
    print(f"{equal} of {len(theirs)} languages")
    assert len(theirs) == 1856 and equal >= 1840


def derive(sizes, min_documents):
    """`sizes` maps a cluster size to its surviving documents and how many of them are removed."""
    documents = [
        {
            "language": "swh_Latn",
            "minhash_cluster_size": size,
            "is_survivor": True,
            "filter_reason": "empty" if at < removed else None,
        }
        for size, (count, removed) in sizes.items()
        for at in range(count)
    ]
    inputs = {
        "int_documents_decided": pa.Table.from_pylist(documents),
        "language_recipes": "select 'swh_Latn' as language, true as rehydrates",
        "workspace.weight_settings": SETTINGS.format(min_documents),
    }
    return run_models(["removal_rates", "rehydration_weights"], inputs | NOT_FROZEN)


def pools(connection):
    return connection.execute(
        "select min_cluster_size, documents from removal_rates order by all"
    ).fetchall()


def test_one_lucky_page_is_not_repeated():
    sizes = {1: (500, 250), 40: (1, 0)}
    assert steps(derive(sizes, 1)) == {"swh_Latn": {"1": 1, "40": 10}}
    assert steps(derive(sizes, 100)) == {"swh_Latn": {"1": 1}}


def test_sparse_sizes_are_pooled_from_the_largest_down():
    sizes = {1: (900, 500), 2: (120, 30), 3: (70, 9), 5: (40, 5), 9: (60, 20), 30: (45, 40)}
    assert pools(derive(sizes, 100)) == [(1, 900), (2, 120), (3, 110), (9, 105)]


def test_a_small_first_size_joins_the_next():
    assert pools(derive({1: (30, 9), 2: (200, 9), 3: (200, 9)}, 100)) == [(1, 230), (3, 200)]


def test_the_largest_thousandth_is_one_point():
    sizes = {1: (3994, 99), 2: (2, 0), 7: (2, 0), 8: (1, 1), 9: (1, 0)}
    assert pools(derive(sizes, 1)) == [(1, 3994), (2, 2), (7, 4)]
