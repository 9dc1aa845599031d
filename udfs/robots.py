"""What a robots.txt (RFC 9309) or a tdmrep.json (TDMRep) says of a page, in the file's own words."""

import json
import re
import string
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from protego import Protego

LONGEST_QUOTE = 200

# Captures the host and the path. Some crawlers prefix a URL, as in urn:text:https://example.org/.
_URL = re.compile(
    r"[\s<]*(?:(?:[a-zA-Z][a-zA-Z0-9+.-]*:){1,8}//|//)?(?:[^/?#@]*@)?([^/?#]*)([^#]*)"
)
_PLAIN_SITE = re.compile(r"[a-z0-9.-]*[a-z0-9]")
_PORT = re.compile(r":(\d*)$")
_LINE = re.compile(
    r"[\s\ufeff]*(?:(?P<agent>user[- ]?agent)|(?P<allow>allow)|diss?all?ow)(?:\s*:|\s)(?P<value>.*)",
    re.IGNORECASE,
)
_USAGE_LINE = re.compile(
    r"[\s\ufeff]*content-(?P<field>signal|usage)s?\s*:\s*(?P<path>[/*]\S*)?(?P<value>.*)",
    re.IGNORECASE,
)
_PREFERENCE = re.compile(r'(?<![\w-])([\w-]+)\s*=\s*"?(y|yes|n|no)(?![\w-])')
# The labels that cover training in Content Signals and in the drafts of IETF's aipref vocabulary,
# the narrowest first. The model `opt_outs` gets them too, to read headers.
TRAINING_LABELS = ("train-genai", "genai", "train-ai", "ai-train", "ai", "all", "bots", "tdm")
_TOKEN = re.compile(r"\*(?!\S)|[\w-]+", re.ASCII)


def site_of(url: str | None) -> str | None:
    """Return one spelling of a URL's host, with its port unless that is a usual one.

    The SQL macros for addresses would not do: they take `www.`, `m.` and other ports for the same
    site, but each of those may have its own robots.txt.

    >>> site_of("HTTP://WWW.xn--mller-kva.de.:80/a")
    'www.müller.de'
    """
    site = _parts(url or "")[0].lower()
    if _PLAIN_SITE.fullmatch(site) and "xn--" not in site:
        return site
    site = unicodedata.normalize("NFKC", unquote(site)).lower().replace("。", ".").strip()
    port = found[1].lstrip("0") if (found := _PORT.search(site)) else ""
    host = ".".join(map(_unicode_label, _PORT.sub("", site).rstrip(".").split(".")))
    return (host if port in {"", "80", "443"} else f"{host}:{port}") if host else None


def address_of(url: str) -> str | None:
    """Return one spelling of a file's address, by which a redirect finds its target.

    >>> address_of("HTTP://Example.org:80/d%C3%A9/robots.txt#top")
    'http://example.org/dé/robots.txt'
    """
    scheme = "http" if url[:5].lower() == "http:" else "https"
    site = site_of(url)
    return site and f"{scheme}://{site}/{unquote(_parts(url)[1]).removeprefix('/')}"


def _parts(url: str) -> tuple[str, str]:
    found = _URL.match(url)
    return (found[1], found[2].rstrip()) if found else ("", "")


def _unicode_label(label: str) -> str:
    # Python's idna codec would take straße.de for strasse.de, which is another site.
    with suppress(UnicodeError):
        if label.startswith("xn--") and len(label) < 64:
            return label[4:].encode("ascii").decode("punycode").encode().decode()
    return label


def token_of(agent: str) -> str | None:
    """Return the name by which a crawler is matched: `gptbot` for `GPTBot/1.2`."""
    return found[0].lower() if (found := _TOKEN.match(agent.strip())) else None


class _Rule(NamedTuple):
    allows: bool
    path: str
    line: str


def _escaped(path: str) -> str:
    return quote(path, string.punctuation, errors="replace")


def _matcher(rules: Sequence[_Rule]) -> Protego:
    # Escaped, since protego also ends a line at a form feed or U+2028.
    lines = (f"{'allow' if rule.allows else 'disallow'}: {_escaped(rule.path)}" for rule in rules)
    return Protego.parse("\n".join(["user-agent: *", *lines]))


def _page(url: str) -> str:
    """Return the URL with a stand-in host: protego needs a scheme, and raises on some real hosts."""
    return f"http://site{_parts(url)[1] or '/'}"


def _quoted(line: str) -> str:
    return f'"{line[:LONGEST_QUOTE]}..."' if len(line) > LONGEST_QUOTE else f'"{line}"'


class _FirstMatch:
    """Finds the first of some rules that matches a page, by binary search, since protego does not say which."""

    def __init__(self, rules: Sequence[_Rule]) -> None:
        self._rules = rules
        self._matchers: dict[tuple[int, int], Protego] = {}

    def _any(self, start: int, end: int, page: str) -> bool:
        if (start, end) not in self._matchers:
            rules = [rule._replace(allows=False) for rule in self._rules[start:end]]
            self._matchers[start, end] = _matcher(rules)
        return not self._matchers[start, end].can_fetch(page, "*")

    def find(self, page: str) -> _Rule | None:
        start, end = 0, len(self._rules)
        if not self._any(start, end, page):
            return None
        while end - start > 1:
            middle = (start + end) // 2
            start, end = (start, middle) if self._any(start, middle, page) else (middle, end)
        return self._rules[start]


class _Group(NamedTuple):
    """`agents` has the line that names each token.

    `usages` has its Content-Signal and its Content-Usage lines, as rules on training.
    """

    agents: dict[str, str]
    rules: list[_Rule]
    usages: dict[str, list[_Rule]]


def allows_training(statement: str) -> bool | None:
    """Return what a list of preferences says of training, if anything.

    >>> allows_training("all=n, train-ai=y"), allows_training("search=yes, AI-Train = no")
    (True, False)
    """
    said = dict(_PREFERENCE.findall(statement.lower()))
    return next((said[each][0] == "y" for each in TRAINING_LABELS if each in said), None)


def _groups(text: str) -> list[_Group]:
    """Split a file into its groups. protego would give GPTBot the group of `GPT`, and not that of `GPTBot/1.2`."""
    groups: list[_Group] = []
    # A preference above the first group belongs to `*`.
    opening = _Group({"*": ""}, [], {})
    for written in re.split(r"[\r\n]", text):
        line = written.partition("#")[0].strip()
        if usage := _USAGE_LINE.match(line):
            rules = (groups[-1] if groups else opening).usages.setdefault(
                usage["field"].lower(), []
            )
            if (allows := allows_training(usage["value"])) is not None:
                rules.append(_Rule(allows, usage["path"] or "", line.lstrip("\ufeff")))
        if not (found := _LINE.match(line)):
            continue
        line, value = line.lstrip("\ufeff"), found["value"].strip()
        if found["agent"]:
            if not groups or groups[-1].rules or groups[-1].usages:
                groups.append(_Group({}, [], {}))
            for token in filter(None, map(token_of, value.split(","))):
                groups[-1].agents.setdefault(token, line)
        elif groups:
            groups[-1].rules.append(_Rule(bool(found["allow"]), value, line))
    return [opening, *groups] if opening.usages else groups


class _Usage:
    """The lines of one field for one token. The longest path decides, and a refusal wins a tie."""

    def __init__(self, agents: dict[_Rule, str]) -> None:
        self._agents = {rule.line: agent for rule, agent in agents.items()}
        ranked = sorted(agents, key=lambda rule: (-len(_escaped(rule.path)), rule.allows))
        self._rules = _FirstMatch([rule._replace(path=rule.path or "/") for rule in ranked])

    def objection(self, page: str) -> str | None:
        rule = self._rules.find(page)
        if rule is None or rule.allows:
            return None
        return " and ".join(map(_quoted, filter(None, (self._agents[rule.line], rule.line))))


class _Obeyed:
    """The rules that one crawler obeys: those of all groups that name its token."""

    def __init__(self, token: str, groups: Sequence[_Group]) -> None:
        self._agents = {
            rule: group.agents[token] for group in groups for rule in group.rules if rule.path
        }
        self._matcher = _matcher(list(self._agents))
        bans = (rule for rule in self._agents if not rule.allows)
        self._bans = _FirstMatch(sorted(bans, key=lambda rule: -len(rule.path)))
        fields: dict[str, dict[_Rule, str]] = {}
        for group in groups:
            for field, rules in group.usages.items():
                fields.setdefault(field, {}).update(dict.fromkeys(rules, group.agents[token]))
        self._usages = [_Usage(agents) for agents in fields.values() if agents]

    def objection(self, page: str) -> str | None:
        rule = None if self._matcher.can_fetch(page, "*") else self._bans.find(page)
        if rule:
            return f"{_quoted(self._agents[rule])} and {_quoted(rule.line)}"
        return next(filter(None, (each.objection(page) for each in self._usages)), None)


class RobotsTxt:
    def __init__(self, text: str, crawlers: Sequence[str]) -> None:
        groups = _groups(text)
        naming: dict[str | None, list[int]] = {}
        for number, group in enumerate(groups):
            for token in group.agents:
                naming.setdefault(token, []).append(number)
        # Most crawlers obey the same groups, so each set of groups is matched only once.
        tokens: dict[tuple[int, ...], str] = {}
        for own in _tokens(tuple(crawlers)):
            token = own if own in naming else "*"
            tokens.setdefault(tuple(naming.get(token, ())), token)
        self._obeyed = [
            _Obeyed(token, [groups[number] for number in numbers])
            for numbers, token in tokens.items()
            if numbers
        ]

    def objection(self, url: str) -> str | None:
        """Quote the lines that keep the first of the crawlers from this page or from training on it."""
        page = _page(url)
        return next(filter(None, (each.objection(page) for each in self._obeyed)), None)


@lru_cache(64)
def _tokens(crawlers: tuple[str, ...]) -> list[str]:
    return list(filter(None, map(token_of, crawlers)))


class TdmRep:
    """The first location that matches decides. Locations are patterns as in robots.txt."""

    def __init__(self, text: str) -> None:
        entries = []
        with suppress(ValueError, RecursionError):
            entries = json.loads(text)
        rules = []
        for entry in entries if isinstance(entries, list) else [entries]:
            if isinstance(entry, dict) and isinstance(place := entry.get("location"), str):
                value = str(entry.get("tdm-reservation")).strip().lower()
                if place and value in {"0", "1", "false", "true"}:
                    path = _parts(place)[1] or "/" if "://" in place[:8] else place
                    path = path if path.startswith(("/", "*")) else f"/{path}"
                    shown = place.encode(errors="replace").decode()
                    rules.append(_Rule(value in {"0", "false"}, path.replace("#", "%23"), shown))
        self._rules = _FirstMatch(rules)

    def objection(self, url: str) -> str | None:
        rule = self._rules.find(_page(url))
        if rule is None or rule.allows:
            return None
        return f'"location": {_quoted(rule.line)} and "tdm-reservation": 1'


def objections(
    kind: str, text: str, urls: Sequence[str], crawlers: Sequence[str]
) -> list[str | None]:
    rules = RobotsTxt(text, crawlers) if kind == "robots_txt" else TdmRep(text)
    return list(map(rules.objection, urls))
