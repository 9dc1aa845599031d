"""E-mail and public IP addresses, which are masked under every setting."""

from collections import Counter

from fineduck.udfs.masking import emails, ips
from fineduck.udfs.masking.spans import MOST_PASSES, replaced

# Any text that `mask_addresses` changes matches this.
MAY_HOLD_ADDRESS = f"{emails.MAY_HOLD}|{ips.MAY_HOLD}"


def mask_addresses(text: str, counts: Counter[str] | None = None) -> str:
    """Add to `counts`, by kind, the addresses that were changed."""
    counts = Counter() if counts is None else counts
    # A shorter replacement may bring a cue word close enough to the next address, so this repeats.
    for _ in range(MOST_PASSES):
        masked = text
        for spans in (emails.spans, ips.spans_v4, ips.spans_v6):
            masked = replaced(masked, spans(masked), counts)
        if masked == text:
            break
        text = masked
    return text
