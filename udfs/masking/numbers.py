"""Finds the phone numbers, IBANs, cards and identity numbers in a text's runs of digits."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from fineduck.udfs.masking import accounts, cues, digits, figures, identities, phones, quantities
from fineduck.udfs.masking.cues import Cue
from fineduck.udfs.masking.digits import Group
from fineduck.udfs.masking.emails import EMAIL
from fineduck.udfs.masking.identity_schemes import Scheme
from fineduck.udfs.masking.ips import IPV4, IPV6
from fineduck.udfs.masking.regions import Regions
from fineduck.udfs.masking.spans import Span

REPLACEMENTS = {
    "phones": phones.PHONE,
    "ibans": accounts.IBAN,
    "cards": accounts.CARD,
    "identity_numbers": identities.IDENTITY,
}

_REPLACED = re.compile("|".join(map(re.escape, [*REPLACEMENTS.values(), IPV4, IPV6, EMAIL])))
# A replacement may complete an address or a URL, or bring a word nearer to an address.
MAY_MAKE_MORE = (
    r"-(?:0100|0000|1111|XXX)(?:\S*[@=]|.*[0-9]\.[0-9]+\.[0-9]+\.[0-9])|=\S*-(?:0100|0000|1111|XXX)"
)
NEIGHBOURHOOD = 80 + len(accounts.IBAN)

# After this many bare numbers in a column that are not phone numbers, the rest is skipped.
MOST_IDS = 20

_DAY, _YEAR = "(?:[0-2]?[0-9]|3[01])", "(?:1[3-9]|2[05])[0-9]{2}"
_HOUR = r"[0-2]?[0-9]\.[0-5][05]"
# Placeholders, dates, hours and ranges of years, which are never masked.
_STAYS = re.compile(
    "|".join(map(re.escape, [*REPLACEMENTS.values(), accounts.IBAN[2:], IPV4]))
    + rf"|(?<![0-9+])(?<![0-9][./])(?:{_DAY} ?([./-]) ?{_DAY} ?\1 ?{_YEAR}"
    rf"|{_YEAR} ?([./-]) ?{_DAY} ?\2 ?{_DAY}|{_HOUR} ?- ?{_HOUR})(?!\.?[0-9])"
    rf"|^\(?(?:{_DAY}([./-]){_DAY}\3[0-9]{{2}}(?![./-]?[0-9])"
    rf"|(?:{_DAY} {_DAY} {_YEAR}|{_YEAR} {_DAY} {_DAY})$"
    r"|(?:1[0-9]|20)[0-9]{2} ?[/-] ?(?:1[0-9]|20)[0-9]{2}(?![.-]?[0-9]))"
)
# Only a country's or an area's code stands in brackets.
_BRACKETS = re.compile(r"(?:[^()]{0,8}\([^()]{1,9}\)){0,2}[^()]{4,}")
_AMOUNT = re.compile(r"\+? ?[1-9][0-9]*(?:[ .][0-9]{3})*(?:\.[0-9]+)?(?: ?[-/] ?[1-9][0-9 .]*)?")
# One amount in thousands, or a row of them.
_AMOUNTS = re.compile(r"(?:[1-9][0-9]{0,3}(?: [0-9]{3})++(?: ?[-/] ?| |\Z))++")
_BREAK = re.compile(r"/|\(|[-.)] | -")
_LONG_ENOUGH = re.compile(digits.RUN)
# "0123 456789, 456790 or 456791"
_LIST_GAP = re.compile(r"[\W_]{0,4}(?:[^\W\d]{1,4}[\W_]{1,3}|[或和])?")


class Run(NamedTuple):
    """A match of `digits.RUN` or of `identities.CODES`."""

    start: int
    end: int
    may_be_identity: bool


def is_worth_reading(text: str, start: int, end: int, again: bool) -> bool:
    """Skip dates, which most runs are. On a later pass (`again`), read only runs near a replacement."""
    if _STAYS.fullmatch(text[start:end]):
        return False
    return not again or bool(
        _REPLACED.search(text, max(0, start - NEIGHBOURHOOD), end + NEIGHBOURHOOD)
    )


def spans(text: str, runs: Iterable[Run], regions: Regions) -> Iterator[Span]:
    place, done, listed, ids = 0, 0, Cue.NONE, 0
    schemes: list[Scheme] = []
    for offset, stop, may_be_identity in runs:
        whole = text[offset:stop]
        is_next_id = whole.isdigit() and len(whole) < 15 and text[place:offset].isspace()
        ids = ids + 1 if is_next_id and done < place else 0
        place = stop
        if ids > MOST_IDS or done >= stop:
            continue
        if schemes and not _LIST_GAP.fullmatch(text, done, max(offset, done)):
            schemes = []
        is_called_other = False
        if may_be_identity or schemes:
            identity, schemes = identities.named(text, max(offset, done), schemes)
            is_called_other = bool(schemes) or identities.follows_name(text, offset)
            if identity and cues.cue(text, offset, stop) < Cue.INVITED:
                yield identity
                done, listed, is_called_other = identity.end, Cue.NONE, False
        rest = digits.plain(whole)
        if not rest.isdigit():
            rest = _STAYS.sub(lambda found: "x" * len(found[0]), rest)
        for found in _LONG_ENOUGH.finditer(rest):
            start, end = offset + found.start(), offset + found.end()
            account = accounts.iban_around(text, start) if end - start > 9 else None
            if account and account[0] >= done:
                yield _span(*account, "ibans")
                done, listed = account[1], Cue.NONE
            if done >= end:
                continue
            cue = cues.cue(text, max(start, done), end)
            if is_called_other and cue < Cue.INVITED:
                cue = Cue.OTHER
            if listed and cue != Cue.OTHER and _LIST_GAP.fullmatch(text, done, max(start, done)):
                cue = max(cue, listed)
            if cue <= Cue.NONE and not _may_need_no_cue(found[0], cue):
                continue
            groups = [each for each in digits.groups(found[0], start) if each.start >= done]
            if cue < Cue.INVITED and _is_figures(text, found[0], groups):
                continue
            for span in _Run(text, groups, regions).spans(cue):
                yield span
                done = span.end
                listed = _listed(cue) if span.kind == "phones" else Cue.NONE


def _listed(cue: Cue) -> Cue:
    """Return the cue of the number that follows a phone number with this one."""
    return Cue.LISTED if cue >= Cue.LISTED else Cue.INVITED


def _span(start: int, end: int, kind: str) -> Span:
    return Span(start, end, kind, REPLACEMENTS[kind])


def _is_figures(text: str, run: str, groups: list[Group]) -> bool:
    """Whether a whole run is one amount or draw, of which no part is a phone number."""
    parts = [group.digits for group in groups]
    if not parts or "+" in run:
        return False
    if figures.is_balls(parts):
        is_row = run.count(" - ") > 4
        return is_row or figures.is_draw(parts) or cues.is_draw(text, groups[0].start)
    if len(parts) == 1 and parts[0][0] != "0":
        return len(parts[0]) < 15 and cues.is_operand(text, groups[0].start, groups[0].end)
    return figures.is_postcode_range(run) or bool(_AMOUNTS.fullmatch(run.lstrip("(")))


def _may_need_no_cue(run: str, cue: Cue) -> bool:
    """A quick test that rules out most ids and amounts."""
    if run.isdigit() and run[0] != "0":
        return len(run) > 14 or (cue == Cue.NONE and len(run) > 9)
    return "+" in run or len(run) > (8 if cue == Cue.NONE else 14)


@dataclass(frozen=True)
class _Run:
    """A run may hold several numbers, or a number between a postcode and an hour."""

    text: str
    groups: list[Group]
    regions: Regions

    def spans(self, cue: Cue) -> Iterator[Span]:
        first, skipped = 0, 0
        # Giving up after three misses keeps a table of figures cheap.
        while first < len(self.groups) and skipped < 3:
            if last := self._card(first, cue):
                yield _span(self.groups[first].start, self.groups[last - 1].end, "cards")
                first, skipped = last, 0
            elif last := self._phone(first, min(cue, Cue.NONE) if skipped else cue):
                yield _span(self._start(first, last), self.groups[last - 1].end, "phones")
                first, skipped, cue = last, 0, _listed(cue)
            else:
                first, skipped = first + 1, skipped + 1
                while not self._may_cut(first):
                    first += 1

    def _card(self, first: int, cue: Cue) -> int | None:
        if len(self.groups[first].digits) not in (4, 6, 15, 16, 19):
            return None
        for last in (first + 5, first + 4, first + 3, first + 2, first + 1):
            own = self.groups[first:last]
            if last > len(self.groups) or not self._may_cut(last):
                continue
            if not accounts.is_card([group.digits for group in own]):
                continue
            beside = self.groups[max(0, first - 2) : first] + self.groups[last : last + 2]
            is_table = len(own) > 1 and sum(len(group.digits) == 4 for group in beside) > 1
            # Unless it is a row of cards.
            is_table = is_table and len(self.groups) % 4 > 0
            if not (is_table or (len(own) == 1 and self._is_other_than_card(first, cue))):
                return last
        return None

    def _is_other_than_card(self, place: int, cue: Cue) -> bool:
        """One long number in ten has a card's checksum."""
        start, end, number, _ = self.groups[place]
        if cues.names_card(self.text, start):
            return False
        is_figure = figures.is_constant(number) or cues.is_operand(self.text, start, end)
        return cue < Cue.NONE or is_figure or self._is_quantity(place, place + 1)

    def _phone(self, first: int, cue: Cue) -> int | None:
        if cue < Cue.NONE and "+" not in self.groups[first].gap:
            return None
        spellings = [
            (last, written)
            for last in self._ends(first)
            if _BRACKETS.fullmatch(written := self._written(first, last))
            and (
                (cue >= Cue.INVITED and "+" in written)
                or not (_AMOUNT.fullmatch(written) and self._is_quantity(first, last))
            )
        ]
        if len(spellings) == 1 and phones.may_be_phone(spellings[0][1], cue):
            return spellings[0][0]
        for last, written in spellings:
            is_sure = cue > Cue.NONE or "+" in written
            if (is_sure or self._stands_apart(first, last)) and phones.is_phone(
                written, cue, self.regions
            ):
                return last
        return next((last for last, each in spellings if phones.may_be_phone(each, cue)), None)

    def _is_quantity(self, first: int, last: int) -> bool:
        return quantities.is_quantity(
            self.text, self._start(first, last), self.groups[last - 1].end
        )

    def _ends(self, first: int) -> list[int]:
        """Return where a number that starts at `first` may end, the likeliest first."""
        ends, count = [], 0
        # Some people put a space after each digit, to hide a number from programs.
        most = 15 if "+" in self.groups[first].gap else 9
        for last, group in enumerate(self.groups[first : first + most], first + 1):
            count += len(group.digits)
            if phones.FEWEST_DIGITS <= count <= phones.MOST_DIGITS and self._may_cut(last):
                ends.append(last)
        if len(ends) < 2:
            return ends
        return sorted(
            ends, key=lambda last: (self._is_stray(last), not self._is_break(last), -last)
        )

    def _is_stray(self, last: int) -> bool:
        """Whether the last group starts what follows, as in "0171 9915031 7 days" or "... 20:00"."""
        before, group = self.groups[last - 2], self.groups[last - 1]
        if last < 2 or not group.gap.isspace():
            return False
        goes_on = re.match("[,:][0-9]", self.text[group.end : group.end + 2])
        is_set_off = len(before.digits) > 5 or len(group.gap) > 1
        return len(group.digits) < 3 and (is_set_off or bool(goes_on))

    def _stands_apart(self, first: int, last: int) -> bool:
        if self._is_break(first) and self._is_break(last):
            return True
        written = self._written(first, last)
        if " " not in written:
            return written[0] == "0" or last - first > 1 or len(written) > 10
        is_nearly_all = len(self.groups) - (last - first) <= 2
        is_twice = len(self.groups) == 2 * (last - first)
        return (
            (is_nearly_all or is_twice)
            and written[0] in "0("
            and phones.is_grouped_by_plan(written, self.regions)
        )

    def _may_cut(self, place: int) -> bool:
        if place >= len(self.groups):
            return True
        before, group = self.groups[place - 1], self.groups[place]
        return group.gap not in ("-", ".") or len(before.digits) > 8

    def _is_break(self, place: int) -> bool:
        if place in (0, len(self.groups)):
            return True
        before, group = self.groups[place - 1], self.groups[place]
        return bool(_BREAK.search(group.gap)) or (group.gap == " " and len(before.digits) > 5)

    def _start(self, first: int, last: int) -> int:
        """Return the number's start, including a plus sign, and a bracket that closes inside it."""
        group = self.groups[first]
        if not group.gap:
            return group.start
        closes = any(")" in each.gap for each in self.groups[first + 1 : min(last, first + 3)])
        lead = re.search(r"(\(?\+.*|\( ?)$" if closes else r"\+.*$", group.gap)
        return group.start - (len(lead[0]) if lead else 0)

    def _written(self, first: int, last: int) -> str:
        return digits.plain(self.text[self._start(first, last) : self.groups[last - 1].end])
