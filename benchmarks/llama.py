"""The count model's order of French corpora beside a Llama's. It takes about half an hour on a CPU."""

from itertools import combinations
from pathlib import Path
from typing import Any

from benchmarks import spoiled
from benchmarks.timing import print_table
from fineduck.stages.ablate.results import Rank

LANGUAGE = "fra_Latn"
# The shape of `tiny`, trained for 1,000 steps, and scored on the whole held-out text.
# With Llama's usual first weights, so narrow a model leaves its first plateau at a random step.
PRESET = "tokens = 1_024_000\ninitializer_range = 0.08\ncheckpoints = 1\nheld_out_bytes = 200_000\n"


def ranks(
    scratch: Path, preset: str = PRESET, seeds: int = 3, **options: Any
) -> list[dict[str, Rank]]:
    """Return the Llama's rank of each variant, and the count model's."""
    corpus = spoiled.ingested(scratch / "llama", spoiled.documents(LANGUAGE), **options)
    corpora = {fault: spoiled.spoiled(LANGUAGE, fault) for fault in spoiled.FAULTS}
    corpora |= {
        f"more_{fault}": spoiled.spoiled(LANGUAGE, fault, 0.4) for fault in ("foreign", "shuffled")
    }
    (scratch / "llama.toml").write_text(preset)
    design: dict[str, Any] = {
        "variants": ["language", "filters"],
        "thresholds": {"ours": {"recipe": "fineduck"}},
        "corpora": spoiled.saved(scratch / "llama-corpora", corpora),
        "held_out": spoiled.held_out(LANGUAGE, spoiled.HELD_OUT[:2]),
        "seeds": seeds,
    }
    found = [
        corpus.ablate(name="llama", preset=scratch / "llama.toml", **design),
        corpus.ablate(name="ngram", preset="ngram", **design),
    ]
    return [{row.model: row for row in each.ranks if row.task == "bits_per_byte"} for each in found]


def agreement(llama: dict[str, Rank], counts: dict[str, Rank]) -> tuple[list[str], list[str]]:
    """Return the pairs that the Llama tells apart, and those of them that the count model reverses."""
    apart = [
        (better, worse)
        for better, worse in combinations(sorted(llama, key=lambda name: llama[name].score), 2)
        if worse not in (llama[better].within_noise_of or [])
    ]
    reversed_pairs = [pair for pair in apart if counts[pair[0]].score >= counts[pair[1]].score]
    return [*map(" < ".join, apart)], [*map(" < ".join, reversed_pairs)]


def main(scratch: Path, **options: Any) -> None:
    llama, counts = ranks(scratch, **options)
    print_table(
        "Bits per byte on FLORES and NTREX",
        ["variant", "Llama", "rank", "count model", "rank"],
        (
            [
                name,
                f"{row.score:.3f} ± {row.deviation:.3f}",
                row.rank,
                f"{counts[name].score:.3f}",
                counts[name].rank,
            ]
            for name, row in llama.items()
        ),
    )
    apart, reversed_pairs = agreement(llama, counts)
    first = next(iter(llama))
    print(
        f"\nThe Llama took {llama[first].step:,} steps, and the count model {counts[first].step:,} characters."
    )
    print(
        f"The Llama tells {len(apart)} pairs apart, and the count model agrees on {len(apart) - len(reversed_pairs)}."
    )
    print("It reverses:", ", ".join(reversed_pairs) or "none")
