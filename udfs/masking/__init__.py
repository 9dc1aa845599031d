"""Personal data, replaced by values that are reserved for documentation."""

from collections import Counter, defaultdict

from udfs.masking.addresses import EMAIL, IPV4, IPV6, MAY_HOLD_ADDRESS, mask_addresses

__all__ = ["EMAIL", "IPV4", "IPV6", "KINDS", "MAY_HOLD_ADDRESS", "Counts", "mask_addresses"]

KINDS = ("emails", "ip_addresses", "phones", "ibans", "cards")
# How much of each kind was masked, by row.
Counts = defaultdict[int, Counter[str]]
