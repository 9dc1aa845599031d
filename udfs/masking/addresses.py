"""E-mail and public IP addresses, replaced by ones that are reserved for documentation."""

import ipaddress
import re
from collections import Counter
from collections.abc import Callable

EMAIL = "email@example.com"
IPV4 = "192.0.2.1"
IPV6 = "2001:db8::1"

# Only letters of spaced scripts, so that an address ends where Thai or Chinese begins. Every
# repeat is bounded and a match starts only where a run does, which keeps the search linear.
_LETTER = "A-Za-z0-9À-ÖØ-öø-ɏΆ-ӿ"
_EMAIL = re.compile(
    rf"(?<![{_LETTER}_+%-])[{_LETTER}_+%-][{_LETTER}._+%-]{{0,63}}+"
    rf"@(?:[{_LETTER}-]{{1,63}}+\.){{1,8}}(?P<ending>[A-Za-z]{{2,24}}|[Ά-ӿ]{{2,8}})"
)
# Any text that `mask_addresses` changes matches this.
MAY_HOLD_ADDRESS = (
    rf"[{_LETTER}._+%-]@[{_LETTER}-]+\.|[0-9]\.[0-9]+\.[0-9]+\.[0-9]"
    r"|[23][0-9A-Fa-f]{3}:[0-9A-Fa-f]*:"
)
_FILE_ENDINGS = frozenset(
    [
        "avif",
        "bmp",
        "css",
        "gif",
        "ico",
        "jpeg",
        "jpg",
        "js",
        "json",
        "mp",
        "pdf",
        "png",
        "svg",
        "webp",
    ]
)

_IPV4 = re.compile(r"(?<![0-9A-Za-z])(?<![0-9]\.)(?:[0-9]{1,3}\.){3}[0-9]{1,3}(?!\.?[0-9])")
_IPV6 = re.compile(
    r"(?<![0-9A-Za-z:])[23][0-9A-Fa-f]{3}(?::{1,2}[0-9A-Fa-f]{1,4}){1,7}(?![0-9A-Za-z])"
)
# Python finds a pattern that starts with a fixed character ten times as fast.
_IPV4_MIDDLE = re.compile(r"\.[0-9]{1,3}\.[0-9]{1,3}\.[0-9]")
_IPV6_MIDDLE = re.compile(":(?<=[23][0-9A-Fa-f]{3}:)")
_CALLED_ADDRESS = re.compile(
    r"(?:(?<![a-z])(?:ip|ipv4|dns|host|server|ping|ssh)(?![a-z])[^\n.]{0,24}|://)$", re.IGNORECASE
)
_CALLED_NUMBER = re.compile(r"(?:version|versi[oó]n?|ver\.|версия|版本|§)\s?:?\s?$", re.IGNORECASE)


def mask_addresses(text: str, counts: Counter[str] | None = None) -> str:
    """Add to `counts`, by kind, the addresses that were changed."""

    def counted(kind: str, mask: Callable[[re.Match[str]], str]) -> Callable[[re.Match[str]], str]:
        def replace(match: re.Match[str]) -> str:
            masked = mask(match)
            if counts is not None and masked != match[0]:
                counts[kind] += 1
            return masked

        return replace

    if "@" in text:
        email = counted("emails", _masked_email)
        text = " ".join(
            [_EMAIL.sub(email, word) if "@" in word else word for word in text.split(" ")]
        )
    if _IPV4_MIDDLE.search(text):
        text = _IPV4.sub(counted("ip_addresses", _masked_ipv4), text)
    if _IPV6_MIDDLE.search(text):
        text = _IPV6.sub(counted("ip_addresses", _masked_ipv6), text)
    return text


def _masked_email(match: re.Match[str]) -> str:
    return match[0] if match["ending"].lower() in _FILE_ENDINGS else EMAIL


def _masked_ipv4(match: re.Match[str]) -> str:
    if not is_public(match[0]):
        return match[0]
    before = match.string[max(0, match.start() - 32) : match.start()]
    parts = match[0].split(".")
    is_amount = all(len(part) == 3 for part in parts[1:]) and len(parts[0]) < 3
    is_numbering = all(int(part) <= 30 for part in parts) or _CALLED_NUMBER.search(before)
    if (is_amount or is_numbering) and not _CALLED_ADDRESS.search(before):
        return match[0]
    return IPV4


def _masked_ipv6(match: re.Match[str]) -> str:
    return IPV6 if is_public(match[0]) else match[0]


def is_public(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_global
    except ValueError:
        return False
