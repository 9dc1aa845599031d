"""E-mail addresses, told apart from code that has an at sign, and from the words that touch them."""

import re
from collections.abc import Iterator

from fineduck.udfs.masking.domains import COMMONEST, KNOWN
from fineduck.udfs.masking.spans import Span
from fineduck.udfs.masking.words import either

EMAIL = "email@example.com"

# Only letters of spaced scripts, so that an address ends where Thai or Chinese begins.
_LATIN, _OTHER = "A-Za-zÀ-ÖØ-öø-ɏ", "Ά-ӿ"
_LETTER = f"0-9{_LATIN}{_OTHER}"
MAY_HOLD = rf"[{_LETTER}._+%-]@[{_LETTER}-]+\."
_DOMAIN = re.compile(rf"@((?:[{_LETTER}-]{{1,63}}+\.){{1,8}}[{_LETTER}-]{{1,63}})")
# Matched on reversed text. A name stops at an ellipsis, and at a Russian or Greek word glued to it.
_NAME = re.compile(
    rf"\.?(?:(?:[0-9{_LATIN}_+%-]|\.(?!\.)){{3,64}}(?<=[{_LATIN}0-9])(?=[{_OTHER}]{{3}})"
    rf"|(?:[{_LETTER}_+%-]|\.(?!\.)){{1,64}}(?![{_LETTER}_+%-]))(?<!\.)"
)
# A label, an hour's minutes or a word with an accent, glued to the name.
_LABEL = re.compile(
    r"(?i)e-?mail[.-]+(?=\w)|(?<=[0-9]:)[0-5][0-9](?=[a-z]{3})"
    r"|\w*[^\x00-\x7f](?=(?:email|info|[ck]onta[ck]t|support|sales|office)\b)"
)
_FIRST_WORD = re.compile(f"[a-z]+|[A-Z]+(?![a-z])|[A-Z][a-z]+|[{_OTHER}]+")
_VERSION = re.compile(r"v?[0-9]+\.(?:[0-9]+|x)(?![a-z])|[0-9]x\.")
_FILE = re.compile(r"(?i)avif|bmp|css|gif|ico|jpe?g|js|json|mp[34]|pdf|png|svg|webp|service|patch")
_OBJECT = re.compile(r"(?:self|this|cls|np|jnp|tf|torch|numpy|scipy|\w\d?)\.")
_METHODS = ("cat", "mm", "mv", "to")
_GOES_ON_AS_CODE = re.compile(r"\(|\[|_[a-z]")
# `git@host:repo`, `user@host:/path` and `user@host:~$`.
_REMOTE_PATH = re.compile(r":(?:[~/]|[\w.-]+/\w|[\w-]+\.git\b)")
_NAMES_EMAIL = re.compile(
    either(
        "mail* email* gmail hotmail outlook yahoo contact* kontak* conta* correo courriel write "
        "info hello office sales support почт* пишите",
        "邮箱 郵箱 メール 메일 อีเมล بريد ایمیل ईमेल",
    )
)


def spans(text: str) -> Iterator[Span]:
    done = 0
    for domain in _DOMAIN.finditer(text):
        at = domain.start()
        name = _NAME.match(text[max(done, at - 72) : at][::-1])
        if not name or name[0] == "tig" or _VERSION.match(domain[1]):
            continue
        label = _LABEL.match(text, at - name.end(), at)
        start = label.end() if label else at - name.end()
        known = _known_length(domain[1])
        length = known or _unknown_length(domain[1], text[max(0, start - 24) : domain.end()])
        end = at + 1 + length
        if length and not _is_code(text, start, end, domain[1][:length], bool(known)):
            yield Span(start, end, "emails", EMAIL)
            done = end


def _known_length(domain: str) -> int:
    """Return the length up to the end of a known top-level domain, without any word glued to it."""
    labels = domain.split(".")
    if len(labels) == 2 and _FILE.fullmatch(labels[1]):
        return 0
    for place in range(len(labels) - 1, 0, -1):
        before, ending = labels[place - 1], _ending(labels[place])
        follows_ending = place > 1 and before in KNOWN and before not in ("co", "ac")
        # "corp.com.In short", and the Spanish "amig@s.No".
        starts_sentence = ending.istitle() and (follows_ending or before == "s")
        if ending and not starts_sentence:
            return len(".".join([*labels[:place], ending]))
    return 0


def _ending(label: str) -> str:
    word = found[0] if (found := _FIRST_WORD.match(label)) else ""
    if word.lower() in KNOWN and not label[len(word) : len(word) + 1].islower():
        return word
    if word in KNOWN and label[len(word)] >= "Ά":
        return word
    return label[:3] if label[:3].lower() in COMMONEST and label[:3] != label[:3].title() else ""


def _unknown_length(domain: str, around: str) -> int:
    """An unknown ending may be an attribute in code, so it needs a full name or a word like "mail"."""
    found = re.match(r"(?:[^.]+\.)+?([a-z]{2,24}|[A-Z]{2,24})(?=$|\.[^a-z])", domain)
    if not found or _FILE.fullmatch(found[1]):
        return 0
    is_full_name = re.search(r"(?<![\w.])(?!self\.)[a-z]{3,}\.[a-z]{3,}@", around)
    return found.end() if is_full_name or _NAMES_EMAIL.search(around.lower()) else 0


def _is_code(text: str, start: int, end: int, domain: str, is_known: bool) -> bool:
    is_login = text.endswith("://", 0, start) and text.startswith(("/", ":"), end)
    if is_login or _REMOTE_PATH.match(text, end):
        return True
    ending = domain.rpartition(".")[2].lower()
    if ending in COMMONEST:
        return False
    goes_on = _GOES_ON_AS_CODE.match(text, end)
    if not is_known:
        return bool(goes_on or _OBJECT.match(domain))
    # An opening bracket alone is no call: it may start a remark or a footnote.
    is_call = text.startswith(("()", '("', "('"), end)
    is_method = goes_on and (ending in _METHODS or _OBJECT.match(domain))
    return is_call or bool(is_method) or domain.startswith(("self.", "this."))
