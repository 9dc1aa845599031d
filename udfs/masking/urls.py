"""Personal data inside a URL. All else stays as it was written, and the URL stays a URL."""

import re
from collections import Counter
from urllib.parse import quote, unquote

from fineduck.udfs.masking import accounts, digits, phones
from fineduck.udfs.masking.addresses import mask_addresses
from fineduck.udfs.masking.cues import Cue
from fineduck.udfs.masking.ips import IPV4, IPV6, is_public
from fineduck.udfs.masking.passwords import MAY_HOLD_PASSWORD, mask_passwords
from fineduck.udfs.masking.regions import Regions

_PHONE_KEYS = "tel|phone|telefon[eo]?|mobile?|fax|whatsapp|msisdn|sms|callto|call"
_CARD_KEYS = "card|cc|pan"
# Any URL that `mask_url` changes matches this.
MAY_HOLD_DATA = (
    r"(?i)@|%(?:25)*(?:40|2b)|[0-9]\.[0-9]+\.[0-9]+\.[0-9]|[23][0-9a-f]{3}(?::|%(?:25)*3a)|\+\d"
    rf"|wa\.me|iban|(?:{_PHONE_KEYS}|{_CARD_KEYS})[_-]?(?:number|num|no|nr)?[=:/%]"
    rf"|[a-z]{{2}}[0-9]{{2}}[a-z0-9]{{11}}|{MAY_HOLD_PASSWORD}"
)
_AUTHORITY = re.compile(r"(?<=//)([^/?#\s]*@)?(\[[0-9A-Fa-f:.]+\]|[^/?#&:\s]*)")
_PIECE = re.compile(r"[^/?#&=;,]+")
_KEY = r"(?i)(?<![a-z])(?:{})[_-]?(?:number|num|no|nr)?{}\Z"
_NAMES_PHONE = re.compile(_KEY.format(rf"(?:user|contact|cell|tele)?(?:{_PHONE_KEYS})", "[=:]"))
_SUGGESTS_PHONE = re.compile(_KEY.format(_PHONE_KEYS, "/"))
_NAMES_CARD = re.compile(_KEY.format(f"(?:credit)?(?:{_CARD_KEYS})", "="))
_NAMES_HOST = re.compile(_KEY.format("ip|host|addr|server", "[=/]"))
_NUMBER = re.compile(rf"((?i:tel|sms|callto):)?({digits.RUN})")
_PHONE_DIGITS = re.sub("[^0-9]", "", phones.PHONE)
# A link in a parameter of a link is encoded twice.
MOST_ENCODINGS = 3


def mask_url(url: str, regions: Regions, counts: Counter[str], depth: int = 0) -> str:
    def authority(found: re.Match[str]) -> str:
        # Without a scheme's colon, the two slashes are part of a path.
        if found.start() > 2 and found.string[found.start() - 3] != ":":
            return found[0]
        counts["emails"] += bool(found[1])
        return _masked_host(found[2], counts)

    def piece(found: re.Match[str]) -> str:
        before = found.string[max(0, found.start() - 24) : found.start()]
        value = unquote(found[0], errors="surrogateescape")
        masked = _masked_value(value, before, regions, counts)
        if masked is None and value != found[0] and depth < MOST_ENCODINGS:
            masked = mask_url(value, regions, counts, depth + 1)
        elif masked is None:
            masked = mask_addresses(value, counts)
        if masked == value:
            return found[0]
        return masked if value == found[0] else quote(masked, "+", errors="surrogateescape")

    return _PIECE.sub(piece, _AUTHORITY.sub(authority, mask_passwords(url, counts, is_url=True)))


def _masked_host(host: str, counts: Counter[str]) -> str:
    address = host.strip("[]")
    if not is_public(address):
        return host
    counts["ip_addresses"] += 1
    return host.replace(address, IPV6 if ":" in address else IPV4)


def _masked_value(value: str, before: str, regions: Regions, counts: Counter[str]) -> str | None:
    """Return the replacement of a parameter or path segment that is one personal number, or None."""
    if len(value) > 64 or IPV4 in value:
        return None
    if _NAMES_HOST.search(before) and is_public(value):
        return _masked_host(value, counts)
    # In a query, a plus sign is a space.
    spaced = digits.plain(value[0] + value[1:].replace("+", " ")).strip()
    code = re.sub("[ -]", "", spaced).upper()
    if re.fullmatch("[A-Z]{2}[0-9]{2}[A-Z0-9]{11,30}", code) and accounts.is_iban(code):
        counts["ibans"] += 1
        return accounts.IBAN
    found = _NUMBER.fullmatch(re.sub("(?<=:) ", "+", spaced))
    if not found:
        return None
    scheme, written = found[1] or "", found[2]
    parts = re.findall("[0-9]+", written)
    if _NAMES_CARD.search(before) and accounts.is_card(parts) and written != accounts.CARD:
        counts["cards"] += 1
        return accounts.CARD
    is_named = bool(scheme or _NAMES_PHONE.search(before) or before.lower().endswith("wa.me/"))
    if "".join(parts) == _PHONE_DIGITS or len("".join(parts)) > phones.MOST_DIGITS:
        return None
    cue = Cue.NONE if _SUGGESTS_PHONE.search(before) else Cue.OTHER
    if not (is_named or phones.is_phone(written, cue, regions)):
        return None
    counts["phones"] += 1
    return scheme + "+" * ("+" in written) + _PHONE_DIGITS
