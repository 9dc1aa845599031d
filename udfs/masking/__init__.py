"""Replaces personal data by placeholder values that belong to nobody."""

from collections import Counter, defaultdict

from fineduck.udfs.masking.addresses import MAY_HOLD_ADDRESS, mask_addresses
from fineduck.udfs.masking.emails import EMAIL
from fineduck.udfs.masking.ips import IPV4, IPV6

__all__ = ["EMAIL", "IPV4", "IPV6", "KINDS", "MAY_HOLD_ADDRESS", "Counts", "mask_addresses"]

KINDS = ("emails", "ip_addresses", "phones", "ibans", "cards", "identity_numbers", "passwords")
# How much of each kind was masked, by row.
Counts = defaultdict[int, Counter[str]]
