"""How many MinHash bands there are, and how many hashes in each."""

from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Banding:
    bands: int = 14
    hashes_per_band: int = 8

    @classmethod
    def for_similarity(cls, similarity: float) -> Self:
        """Balance missed and false links around this similarity, with the default's hash count."""
        from datasketch import MinHashLSH

        hashes = cls.bands * cls.hashes_per_band
        try:
            index = MinHashLSH(threshold=similarity, num_perm=hashes)
        except ValueError:  # datasketch refuses a single band
            return cls(1, hashes)
        return cls(index.b, index.r)
