"""Questions that the built tables answer: explain, what-if, compare and lineage."""
