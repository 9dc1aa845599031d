"""Passwords and access tokens in URLs: before the host, and as the value of a parameter."""

import re
from collections import Counter
from collections.abc import Iterator

from fineduck.udfs.masking.spans import Span, replaced

REDACTED = "REDACTED"

_SURE_KEYS = (
    "pass(?:word|wd|phrase|code|wort)[12]?|pwd|kennwort|senha|contrasena|(?:client|app|api)[_-]?secret"
    "|(?:access|auth|oauth|refresh|id|api|private|session|security|bearer|reset)[_-]?token"
    "|(?:api|secret|access|auth|private)[_-]?key|(?:amz|goog)-signature"
)
# The further keys here may also name a ticket, a word or a currency.
_KEYS = f"{_SURE_KEYS}|pass|pw|secret|token|jwt|auth"
# Any text that `mask_passwords` changes matches this.
MAY_HOLD_PASSWORD = rf"(?i::\\?/\\?/\S*@|%2f%2f\S*%40|(?:{_KEYS})(?:\]|%5d)?(?:=|%3d))"
# It also matches this shorter pattern, which is faster as part of a larger one.
SIGNS = "[@=][^ ]|%(?:40|3[Dd])"

_SLASHES = re.compile(r":\\?/\\?/")
# A host that no piece of a password is likely to look like.
_SURE_HOST = r"(?:localhost|\[[0-9A-Fa-f:.]+\]|[\w-]+(?:\.[\w-]+)+|[\w-]+:[0-9]+)(?![^/?#\s\"',]*@)"
_LOGIN = (
    r"([^/?#:\[\s\"<]{{0,128}}+):((?:(?![\"'][,;)}}] ?[\"']|://)[^{ends}]){{1,512}}?)"
    r"@(?=[\w\[%$<{{])(?={host}|[^\s@\"']*+(?:[\s\"']|\Z))"
)
_LOGIN_IN_TEXT = re.compile(_LOGIN.format(ends=r"\s", host=_SURE_HOST))
_LOGIN_IN_URL = re.compile(_LOGIN.format(ends=r"\n", host=_SURE_HOST))
_ENCODED_LOGIN = re.compile(
    r"%2[Ff]%2[Ff]((?:(?!%2[Ff]|%3[Aa])[\w.%~-]){0,128}%3[Aa](?!\d+%2[Ff])[\w.%~!*-]{1,256}?%40)(?![\w.-]*%40)"
)
_TOKEN_AS_USER = re.compile(r"(?=[\w-]*[0-9])[\w-]{20,256}:?@")
_WITHOUT_SCHEME = re.compile(r"//|(?!(?i:mailto|sips?|xmpp|urn|tel|acct|data):)(?=[\w.%+-]+:[^/])")

_SIGN = re.compile("=|%3[Dd]")
_KEY = re.compile(
    rf"(?i)([?&;#]|%3f|%26)(?:[\w.\[%-]{{0,24}}?({_SURE_KEYS})|(?:user_?)?({_KEYS}))(?:\]|%5d)?\Z"
)
_IN_URL = re.compile(r"(?:://|[\w/]\?|www\.)\S*\Z")
_ENDS_IN_TEXT = r"|[\s\"'<>`，。]|\]\("
_NAMES_USER = re.compile(r"(?i)[?&;](?:u|usr|user|user_?name|login|e?mail|uid)=")
# What code and manuals write in the place of a secret.
_PLACEHOLDER = re.compile(
    r"\$\{.*|\$\(.*|\$[A-Z_]+|\$[a-z_]*(?:pass|pwd|token|key|secret)[a-z_]*|#?\{(?:\D*|\d)\}|\{\{.*|<.*>"
    r"|\[[A-Za-z_-]*\]?|%s|%\(\w+\)s|%[A-Z_]{3,}%|[*.…]*|[xX]{3,}|(?i:your|my)[_-][A-Za-z_-]+|YOUR[A-Z]+"
    r"|[A-Z_]*(?:KEY|TOKEN|SECRET)[A-Z_]*"
)
_SWITCH = re.compile("(?i)[01]|true|false|yes|no|null|none")


def mask_passwords(text: str, counts: Counter[str], is_url: bool = False) -> str:
    text = replaced(text, _logins(text, is_url), counts)
    if "%40" in text:
        logins = (Span(*each.span(1), "passwords", "") for each in _ENCODED_LOGIN.finditer(text))
        text = replaced(text, logins, counts)
    return replaced(text, _parameters(text, is_url), counts)


def _logins(text: str, is_url: bool) -> Iterator[Span]:
    starts = [found.end() for found in _SLASHES.finditer(text)] if "@" in text else []
    if is_url and (found := _WITHOUT_SCHEME.match(text)):
        starts.insert(0, found.end())
    for start in starts:
        login = (_LOGIN_IN_URL if is_url else _LOGIN_IN_TEXT).match(text, start)
        if token := _TOKEN_AS_USER.match(text, start):
            yield Span(*token.span(), "passwords", "")
        elif login and not _is_port(*login.groups()):
            is_placeholder = not is_url and _PLACEHOLDER.fullmatch(login[2])
            if not is_placeholder:
                yield Span(*login.span(), "passwords", "")


def _is_port(user: str, password: str) -> bool:
    """Whether these are a host and its port, and the at sign belongs to what follows them."""
    if "@" in user and re.match("[0-9]+(?:[/?#]|$)", password):
        return "/" in password
    if not re.match(r"(?:[0-9]{0,5}|\$?\{\w+\}|port)[/?#,\"')\\]", password):
        # In unspaced text, a colon and a sentence may follow a host.
        return "." in user and bool(re.search("[，。、]", password))
    return "." in user or user == "localhost" or bool(re.search("/$|[?&].*=", password))


def _parameters(text: str, is_url: bool) -> Iterator[Span]:
    done = 0
    for sign in _SIGN.finditer(text):
        start = sign.end()
        key = _KEY.search(text, max(done, sign.start() - 48), sign.start())
        if not key or not (is_url or _IN_URL.search(text, max(0, start - 2048), start)):
            continue
        # A value ends at the sign that began its parameter.
        joint = "&" if text.endswith("&amp;", 0, key.end(1)) else key[1][0]
        ends = "[&#]" + {";": "|;", "%": "|%26"}.get(joint, "") + ("" if is_url else _ENDS_IN_TEXT)
        end = re.compile(ends).search(text, start)
        done = end.start() if end else len(text)
        value = text[start:done] if is_url else text[start:done].rstrip(".,;:)")
        if _PLACEHOLDER.fullmatch(value) or _SWITCH.fullmatch(value):
            continue
        around = text[max(0, start - 128) : start + 128]
        if key[2] or _looks_secret(key[3].lower(), value, around):
            yield Span(start, start + len(value), "passwords", REDACTED)


def _looks_secret(key: str, value: str, around: str) -> bool:
    is_mixed = not re.fullmatch(r"[A-Z]?[a-z_-]+|[A-Z_]+|[0-9]{1,5}|0x[0-9A-Fa-f]{40}", value)
    if key in ("token", "jwt", "auth"):
        return is_mixed and len(value) >= 6
    return is_mixed or bool(_NAMES_USER.search(around))
