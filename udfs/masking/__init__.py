"""Replaces personal data by placeholder values that belong to nobody."""

from collections import Counter, defaultdict

KINDS = ("emails", "ip_addresses", "phones", "ibans", "cards", "identity_numbers", "passwords")
# How much of each kind was masked, by row.
Counts = defaultdict[int, Counter[str]]
