"""Decides whether digits are a phone number. The weaker the cue, the stricter the test of their format."""

import re
from collections.abc import Iterator
from functools import lru_cache

import phonenumbers
from phonenumbers import PhoneMetadata, PhoneNumber, PhoneNumberFormat, PhoneNumberType
from stdnum import isbn

from fineduck.udfs.masking.cues import Cue
from fineduck.udfs.masking.figures import (
    THOUSANDS,
    is_barcode,
    is_constant,
    is_figures,
    is_isbn,
    is_postcode_range,
    is_round,
)
from fineduck.udfs.masking.regions import Regions

# Python's own cache of patterns holds only a few countries' plans.
phonenumbers.enable_pattern_cache()

# North America keeps 555-0100 to 555-0199 for fiction. Without spaces, it breaks no link.
PHONE = "+1-202-555-0100"
FEWEST_DIGITS, MOST_DIGITS = 7, 17

_DECIMAL = re.compile(r"\+?(?:0|[1-9][0-9]*)\.[0-9]+")
_VERSION = re.compile(r"[1-9][0-9]?\.[0-9]+\.[0-9]+\.[0-9]+(?!\.|[0-9])|[0-9]+\.[0-9]\.")
_MILLIONS = re.compile(r"[1-9][0-9]{0,2}(?:[ .]?000){2,}")
# Unix time, and Brazil's tax number.
_IDS = re.compile(r"1[0-9]{9}(?:[0-9]{3})?|\d{3}\.\d{3}\.\d{3}-\d\d")
# A first group too long for an area's code, a fraction at the end, a version or a date.
_CODE = re.compile(
    r"0\d{5,6}-\d{1,5}|[\d-]+-\d+\.\d|[1-9]\d?\.\d+\.\d+ .*|[01]\d-[0-3]\d20[0-3]\d-.*|(?:19|20)\d\d([./-])[01]\d\1.*"
)
_NORTH_AMERICAN = re.compile(r"(?:1[ .-]?)?(?:\(\d{3}\) ?\d{3}[ .-]|\d{3}([.-])\d{3}\1)\d{4}")
_WITH_AREA = re.compile(r"(?:\d{1,3}[ -]?)?\(\d{2,5}\)[ -]?\d+(?:[ .-]\d{2,}){0,3}")
_MOBILE = (PhoneNumberType.MOBILE, PhoneNumberType.FIXED_LINE_OR_MOBILE)


def is_phone(written: str, cue: Cue, regions: Regions) -> bool:
    """Decide by the regions' numbering plans. `written` has ASCII digits and separators."""
    parts = re.findall("[0-9]+", written)
    digits = "".join(parts)
    if cue == Cue.NONE and not _may_stand_alone(written, digits):
        return False
    if (_DECIMAL.fullmatch(written) and cue < Cue.NAMED) or _MILLIONS.fullmatch(written):
        return False
    if "+" in written:
        return _is_international(digits) and (cue > Cue.NONE or not is_round(written))
    if cue < Cue.NONE or is_isbn(parts) or (cue < Cue.NAMED and _is_other(written, parts)):
        return False
    if cue < Cue.NAMED and regions.home == ("US",) and re.fullmatch(r"\d{5}-\d{4}", written):
        # A ZIP code.
        return False
    if digits.startswith("00") and _is_international(digits[2:]):
        return True
    if _NORTH_AMERICAN.fullmatch(written) and any(_readings(digits, ("US",))):
        return True
    # Almost any count is a valid phone number in some country.
    is_count = digits[0] != "0" and (len(parts) == 1 or THOUSANDS.fullmatch(written))
    # So is a house's number with a postcode.
    is_street = re.fullmatch(r"[1-9]\d{0,2} \d{5}", written)
    if cue == Cue.NONE or (cue == Cue.NEAR and (is_count or is_street)):
        return _is_formatted_as_phone(written, parts, regions)
    if cue < Cue.NAMED and (len(digits) < 8 or _VERSION.match(written)):
        return False
    return any(_readings(digits, regions.all)) or (len(digits) > 10 and _is_international(digits))


def may_be_phone(written: str, cue: Cue) -> bool:
    """For numbers that no plan of the document's regions has: foreign, local or outdated ones."""
    if cue <= Cue.NONE and "+" not in written:
        return False
    parts = re.findall("[0-9]+", written)
    digits = "".join(parts)
    if len(digits) > 14 or _DECIMAL.fullmatch(written) or is_isbn(parts) or is_round(written):
        return False
    if "+" in written:
        if cue > Cue.NONE:
            return True
        is_set_off = len(parts) > 1 and int(parts[0]) in phonenumbers.COUNTRY_CODE_TO_REGION_CODE
        is_long = len(digits) > 9 or (len(digits) == 9 and len(parts) > 2)
        return is_set_off and is_long and not THOUSANDS.fullmatch(written[1:])
    # After a phone number, a long bare one may be the id of a chat.
    is_id = len(parts) == 1 and len(digits) > 8 and digits[0] != "0"
    if cue == Cue.NAMED or (cue == Cue.LISTED and not is_id):
        is_billions = len(parts) > 3 and len(parts[0]) == 1 and THOUSANDS.fullmatch(written)
        return not (is_billions or is_figures(written, parts)) and (
            digits[0] != "9" or len(digits) < 13
        )
    is_trunk_call = digits[0] == "0" and 9 <= len(digits) <= 12
    local = r"\d{3}-\d\d-?\d\d" if cue == Cue.INVITED else r"\d{3}-\d\d-\d\d"
    is_local = bool(re.fullmatch(local, written))
    return cue > Cue.NONE and (is_trunk_call or is_local) and not _is_other(written, parts)


def is_grouped_by_plan(written: str, regions: Regions) -> bool:
    parts = re.findall("[0-9]+", written)
    return any(parts == _national(number) for number in _readings("".join(parts), regions.all))


def _may_stand_alone(written: str, digits: str) -> bool:
    """Whether it could be a phone number without any cue. This rules out most ids and amounts."""
    if len(digits) < 8:
        return False
    is_count = written == digits and digits[0] != "0" and len(digits) < 10
    return not (is_count or _IDS.fullmatch(written) or THOUSANDS.fullmatch(written))


def _is_other(written: str, parts: list[str]) -> bool:
    is_plain = len(parts) == 1 or THOUSANDS.fullmatch(written)
    if is_plain and is_constant("".join(parts)):
        return True
    return is_figures(written, parts) or is_postcode_range(written)


def _is_formatted_as_phone(written: str, parts: list[str], regions: Regions) -> bool:
    digits = "".join(parts)
    if not _may_stand_alone(written, digits):
        return False
    if len(set(digits)) < 3 or _CODE.fullmatch(written):
        return False
    if len(digits) == 8:
        # So short a number is nearly always valid.
        is_plain = len(parts) > 1 and re.fullmatch("[0-9 ]+", written)
        return bool(is_plain) and is_grouped_by_plan(written, Regions((), regions.home))
    if re.fullmatch(r"\d\d( \d\d)+", written) and parts == sorted(parts):
        # It may be a lottery's draw.
        return is_grouped_by_plan(written, regions)
    # No amount starts with a zero or an area's code in brackets, and most ids have no groups.
    has_area = bool(_WITH_AREA.fullmatch(written))
    is_marked = digits[0] == "0" or has_area
    is_grouped = len(parts) > 1
    if not is_marked and re.search("[(/]| - ", written):
        return False
    # One number in eleven has an ISBN's checksum by chance, so the home region is still tried.
    may_be_id = len(parts) == 1 and len(digits) < 11 and (not is_marked or isbn.is_valid(digits))
    for number in _readings(digits, regions.home if may_be_id else regions.all):
        if (
            len(parts) == 1
            and is_barcode(digits)
            and phonenumbers.number_type(number) not in _MOBILE
        ):
            return False
        if has_area or (digits[0] == "0" and len(digits) > len(str(number.national_number))):
            return True
        usual = _national(number)
        is_home = (
            phonenumbers.region_code_for_country_code(number.country_code or 0) in regions.home
        )
        is_whole = len(digits) >= len("".join(usual))
        is_usual = parts == usual and (is_home or len(digits) > 9)
        if is_usual or (is_grouped and is_whole and is_home and _has_even_groups(parts)):
            return True
        is_long = len(digits) > 9
        has_code = (
            len(regions.all) <= 6 and digits == f"{number.country_code}{number.national_number}"
        )
        if (is_home or has_code) and is_long and phonenumbers.number_type(number) in _MOBILE:
            # North America's plan does not tell mobiles apart, and fits most ids of ten digits.
            return number.country_code != 1 and _has_even_groups(parts)
        if is_grouped and parts[0] == str(number.country_code) and len(digits) > 10:
            return True
    return False


def _has_even_groups(parts: list[str]) -> bool:
    """Versions, tax numbers and check digits have groups of one digit."""
    return all(len(part) > 1 for part in parts[1:])


def _is_international(digits: str) -> bool:
    return len(digits) > 7 and _valid(f"+{digits}", None) is not None


def _readings(digits: str, regions: tuple[str, ...]) -> Iterator[PhoneNumber]:
    for region in regions:
        if _fits(region).fullmatch(digits) and (number := _valid(digits, region)):
            yield number


@lru_cache(maxsize=512)
def _fits(region: str) -> re.Pattern[str]:
    """Return a loose pattern of a region's numbers, a hundred times faster than full validation."""
    plan = PhoneMetadata.metadata_for_region(region)
    assert plan and plan.general_desc
    trunk = plan.national_prefix_for_parsing or ""
    number = plan.general_desc.national_number_pattern
    return re.compile(f"(?:{plan.country_code})?(?:{trunk})?(?:{number})")


@lru_cache(maxsize=4096)
def _valid(digits: str, region: str | None) -> PhoneNumber | None:
    try:
        number = phonenumbers.parse(digits, region)
    except phonenumbers.NumberParseException:
        return None
    return number if phonenumbers.is_valid_number(number) else None


def _national(number: PhoneNumber) -> list[str]:
    return re.findall("[0-9]+", phonenumbers.format_number(number, PhoneNumberFormat.NATIONAL))
