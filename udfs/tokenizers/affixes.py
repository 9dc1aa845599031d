"""Cuts a chunk by the algorithm of https://spacy.io/usage/linguistic-features#how-tokenizer-works."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from re import Match

Matcher = Callable[[str], Match[str] | None]
Special = Mapping[str, Sequence[str]]
# Sequences of tokens, keyed by their first token.
Phrases = dict[str, list[list[str]]]


@dataclass(frozen=True, slots=True)
class Affixes:
    """spaCy's five patterns. A match of `whole` is never cut, and one of `url` not at infixes."""

    prefix: Matcher
    suffix: Matcher
    infixes: Callable[[str], Iterator[Match[str]]]
    whole: Matcher | None
    url: Matcher | None

    def cut(self, rest: str, special: Special) -> list[str]:
        """Strip prefixes and suffixes until none is left, or the rest is `whole` or a special case."""
        before: list[str] = []
        after: list[str] = []
        is_whole = False
        while rest and rest not in special:
            if is_whole := bool(self.whole and self.whole(rest)):
                break
            head = rest[: len(found[0])] if (found := self.prefix(rest)) else ""
            headless = rest[len(head) :]
            found = None if headless in special else self.suffix(headless)
            tail = rest[len(rest) - len(found[0]) :] if found else ""
            if tail and rest.removesuffix(tail) in special:
                head = ""
            if not (head or tail):
                break
            before.append(head)
            after.append(tail)
            rest = rest[len(head) : len(rest) - len(tail)]

        if rest in special:
            before += special[rest]
        elif is_whole or (self.url and self.url(rest)):
            before.append(rest)
        else:
            start = 0
            for infix in self.infixes(rest):
                if infix.start():
                    before += rest[start : infix.start()], infix[0]
                    start = infix.end()
            before.append(rest[start:])
        return [token for token in before + after[::-1] if token]

    def phrases(self, special: Iterable[str]) -> Phrases:
        """Return the pieces of each special case that these rules could cut up inside a chunk."""
        found: Phrases = {}
        for case in special:
            has_affix = self.prefix(case) or self.suffix(case) or any(self.infixes(case))
            pieces = [piece for part in case.split(" ") for piece in self.cut(part, {})]
            if pieces and (has_affix or " " in case):
                found.setdefault(pieces[0], []).append(pieces)
        return found


@dataclass(frozen=True, slots=True)
class Cutter:
    affixes: Affixes
    special: Special
    phrases: Phrases

    def __call__(self, chunk: str) -> list[str]:
        tokens = self.affixes.cut(chunk, self.special)
        return tokens if self.phrases.keys().isdisjoint(tokens) else self._rejoined(tokens)

    def _rejoined(self, tokens: list[str]) -> list[str]:
        """Restore the special cases that were cut up. Of two that overlap, the longer wins."""
        spans = [
            (-len(phrase), start, start + len(phrase))
            for start, token in enumerate(tokens)
            for phrase in self.phrases.get(token, ())
            if tokens[start : start + len(phrase)] == phrase
        ]
        claimed: set[int] = set()
        chosen = []
        for _, start, end in sorted(spans):
            if start not in claimed and end - 1 not in claimed:
                chosen.append((start, end))
            # As in spaCy, a span that was not chosen still blocks shorter ones.
            claimed.update(range(start, end))
        for start, end in sorted(chosen, reverse=True):
            tokens[start:end] = self.special.get("".join(tokens[start:end]), tokens[start:end])
        return tokens
