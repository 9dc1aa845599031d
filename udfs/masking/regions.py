"""The countries whose national phone numbers a document is likely to hold."""

import re
from functools import cache
from typing import NamedTuple

import phonenumbers
from babel.core import get_global

_COUNTRY_DOMAIN = re.compile(r"(?:[^/]*//)?[^/?#]*\.([A-Za-z]{2})\.?(?::[0-9]+)?(?:[/?#]|$)")
# Labels that CLDR files under another code.
_CLDR_CODES = {"pbt": "ps", "ary": "ar", "arz": "ar", "ars": "ar", "apc": "ar", "prs": "fa"}
LEAST_PERCENT = 20


class Regions(NamedTuple):
    home: tuple[str, ...]
    """The site's country, and the language's main one."""
    all: tuple[str, ...]


def regions_of(language: str | None, url: str | None) -> Regions:
    domain = _COUNTRY_DOMAIN.match(url or "")
    country = domain[1].upper().replace("UK", "GB") if domain else ""
    return _regions((language or "").partition("_")[0].lower(), country)


@cache
def _regions(code: str, country: str) -> Regions:
    alias = _CLDR_CODES.get(code) or get_global("language_aliases").get(code, code)
    codes = {code, alias.partition("_")[0]} - {"und"}
    likely = [
        get_global("likely_subtags").get(each, "").rpartition("_")[2] for each in sorted(codes)
    ]
    spoken = sorted(territory for each in codes for territory in _territories().get(each, []))
    return Regions(_one_per_plan([country, *likely]), _one_per_plan([country, *likely, *spoken]))


@cache
def _territories() -> dict[str, list[str]]:
    """Where each language is official or widely spoken."""
    found: dict[str, list[str]] = {}
    for territory, languages in get_global("territory_languages").items():
        for name, use in languages.items():
            if use["official_status"] or use["population_percent"] >= LEAST_PERCENT:
                found.setdefault(name.partition("_")[0], []).append(territory)
    return found


def _one_per_plan(territories: list[str]) -> tuple[str, ...]:
    known = (each for each in territories if each in phonenumbers.SUPPORTED_REGIONS)
    codes = map(phonenumbers.country_code_for_region, known)
    return tuple(dict.fromkeys(map(phonenumbers.region_code_for_country_code, codes)))
