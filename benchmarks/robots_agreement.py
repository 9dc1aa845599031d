"""Our decisions on real robots.txt files beside those of Google's parser.

python -m benchmarks.robots_agreement PARQUET
"""

import random
import re
import string
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from urllib.parse import quote, unquote

import pyarrow.parquet as pq
from jwm.robotstxt.googlebot import RobotsMatcher

from fineduck.config import seeds
from fineduck.extract.rights import site_files
from fineduck.udfs.robots import RobotsTxt

RULES_OF_A_FILE = 10
ORDINARY = ["/", "/index.html", "/news/2024/story", "/?p=12", "/search?q=a", "/files/a.pdf"]
SAME, UNEXPLAINED = "the same", "unexplained"
_AGENT = re.compile(r"(?i)user.?agent.*")
_RULE = re.compile(r"(?im)^([ \t]*(?:dis)?allow[ \t]*:[ \t]*)([^#\r\n]*[^#\s])")


def paths_of(text: str, chance: random.Random) -> list[str]:
    """Paths on both sides of some of the file's own rules, escaped as a crawler sends them."""
    rules = sorted({found[2] for found in _RULE.finditer(text)})
    paths = list(ORDINARY)
    for rule in chance.sample(rules, min(len(rules), RULES_OF_A_FILE)):
        path = "/" + rule.removesuffix("$").replace("*", "x1").removeprefix("/")
        paths += [path, path[:-1] or "/", f"{path}/more", f"{path}?a=1", path.swapcase()]
    return sorted({quote(path, string.punctuation) for path in paths})


def _google(text: str, crawler: str, path: str) -> bool:
    name = "unnamed" if crawler == "*" else crawler
    return not RobotsMatcher().OneAgentAllowedByRobots(text, name, f"https://example.org{path}")


def _unescaped(text: str, crawler: str, path: str) -> tuple[str, str, str]:
    def spelled(value: str) -> str:
        return quote(unquote(value.replace("%2F", "%252F").replace("%2f", "%252F")), "/%*$=")

    return _RULE.sub(lambda rule: rule[1] + spelled(rule[2]), text), crawler, spelled(path)


def _without_digits(text: str, crawler: str, path: str) -> tuple[str, str, str]:
    def spelled(name: str) -> str:
        return re.sub(r"\d", "_", name)

    text = _AGENT.sub(lambda line: spelled(line[0]), text)
    return text, spelled(crawler), path


def _as_paths(text: str, crawler: str, path: str) -> tuple[str, str, str]:
    return _RULE.sub(lambda rule: rule[1] + re.sub("^http", "/http", rule[2]), text), crawler, path


# A difference has this cause if Google's parser agrees once the question is put so.
CAUSES: dict[str, Callable[[str, str, str], tuple[str, str, str]]] = {
    "a name with a digit": _without_digits,
    "escapes": _unescaped,
    "a rule that is a whole URL": _as_paths,
}


def _cause(text: str, crawler: str, path: str, ours: bool) -> str:
    fitting = (name for name, put in CAUSES.items() if _google(*put(text, crawler, path)) == ours)
    return next(fitting, UNEXPLAINED)


def compare(bodies: Sequence[bytes]) -> dict[str, Counter[str]]:
    """Count the paths, which are closed if they are to any crawler, and each crawler's decisions.

    A crawler is asked alone only where the file names one like it, as it would else repeat `*`.
    """
    crawlers = [row["crawler"] for row in seeds.packaged("ai_crawlers")]
    paths, decisions, closed = Counter[str](), Counter[str](), Counter[str]()
    for body in bodies:
        text = site_files.text_of(body)
        named = " ".join(_AGENT.findall(text)).lower()
        alike = [each for each in crawlers if each == "*" or each[:3].lower() in named]
        together, alone = (
            RobotsTxt(text, crawlers),
            {each: RobotsTxt(text, [each]) for each in alike},
        )
        for path in paths_of(text, random.Random(body)):
            url = f"https://example.org{path}"
            ours = {each: bool(rules.objection(url)) for each, rules in alone.items()}
            theirs = {each: _google(text, each, path) for each in alike}
            causes = [
                _cause(text, each, path, ours[each]) for each in alike if ours[each] != theirs[each]
            ]
            is_closed = bool(together.objection(url))
            decisions.update([*causes, *[SAME] * (len(alike) - len(causes))])
            paths[
                SAME if is_closed == any(theirs.values()) else min(causes, default=UNEXPLAINED)
            ] += 1
            closed["closed" if is_closed else "open"] += 1
    return {"paths": paths, "decisions": decisions, "verdicts": closed}


if __name__ == "__main__":
    for name, counted in compare(pq.read_table(sys.argv[1])["body"].to_pylist()).items():
        print(f"{counted.total():,} {name}: {dict(counted)}")
