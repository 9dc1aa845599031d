"""The one parser of licences: from an address, an identifier or a title to a standard name."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote

from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

from fineduck.extract.rights.vocabulary import CREATIVE_COMMONS, PORTS, RESERVED, TERMS

OTHER = "other"
LONGEST = 1000
_NO_VALUE = {"", "-", "?", "[]", "n/a", "na", "nan", "none", "null", "unknown", "noassertion"}
_DASHES = dict.fromkeys(map(ord, "‐‑‒–—―−_"), "-") | {0xAD: None, ord("’"): "'"}
_RESTRICTED = re.compile(rf"{RESERVED}|^no[nt]? |proprietary|(?:use|research|purposes?) only")
_PARTS = re.compile(r"[,;|\n\[\]\"']| (?:and|or|with|/) ", re.IGNORECASE)

_CODES = r"(?:by|nc|nd|sa)(?:-(?:by|nc|nd|sa)){0,3}"
_DEED = re.compile(
    r"(?:creativecommons\.org|licensebuttons\.net)/(?:"
    rf"(?:licen[sc]es|l)/(?P<codes>{_CODES})(?![\w-])"
    r"(?:/(?P<version>\d\.\d)(?:/(?P<port>[a-z]{2}|igo|scotland)(?![\w.-]))?)?"
    r"|(?:publicdomain|p|l|licenses)/(?:(?P<zero>zero)|(?P<mark>mark)|publicdomain))"
)
_GAP = r"[\s\-:,./+&()\[\]\"'«»“”„‘「」『』・|®]"
_CC = re.compile(rf"{CREATIVE_COMMONS}|(?<![a-z0-9])cc(?![ac-z])")
_TERM = re.compile(
    rf"{_GAP}{{0,6}}(?:"
    + "".join(
        rf"(?P<{code}>{words}|{code}(?=(?:nc|nd|sa){{0,2}}(?![a-z])))|"
        for code, words in TERMS.items()
    )
    + r"(?:v\.? ?|versi[oó]ne? )?(?P<version>[1-4][.,][015])(?!\d)"
    r"|licen[csz]\w{0,3}|lizenz|public|(?:cc|and|und|et|de|di|y|e)(?![a-z]))"
)
# Words after the known terms may be a restriction in a language that is not listed.
_UNKNOWN_TERM = re.compile(r"-[^\W\d]| - \w[^.]{0,50}[1-4]\.[05]| \w[^.]{0,40}[1-4]\.[05]")
_PORT = re.compile(rf"[ -]({'|'.join(PORTS)})(?![a-z])|[ -]([a-z]{{2}}|igo)(?=\)|$)")
_VERSION = r"(?:[ ,-]{0,2}(?:licen[sc]e[ ,/-]{0,2})?(?:v\.? ?|version[ /])?(?P<version>\d(?:\.\d)?)(?!\d))?"
_OTHERS = {
    name: re.compile(rf"(?<![a-z0-9])(?:{pattern}){_VERSION}(?![a-z0-9])")
    for name, pattern in {
        "CC0": rf"cc[ -]?(?:0|zero)|(?:{CREATIVE_COMMONS})[ -]zero",
        "PDM": r"public[ -]domain[ -]mark|cc[ -]pdm",
        "GFDL": r"gfdl|gnu[ -]fdl|free[ -]documentation[ -]licen[sc]e|gnu\.org/\S{0,30}/fdl"
        r"|gnu[ -]lizenz für freie dokumentation|documentation libre gnu|documentación libre de gnu",
        "OGL-Canada": r"open[ -]government[ -]licen[sc]e[ -]{1,3}canada",
        "OGL-UK": r"open-government-licence/|open government licen[sc]e(?! ?[-(] ?[a-uw-z])",
        "etalab": r"licence[ -]ouverte|etalab(?=-2)",
        "DL-DE-BY": r"dl-de[/-]by(?!-nc)",
        "ODbL": r"odbl|open database licen[sc]e",
        "ODC-By": r"odc[ -]by|opendatacommons\.org/licenses/by",
        "LAL": r"licence art libre|free art licen[sc]e",
        "MIT": r"mit[ -]licen[sc]e|opensource\.org/licenses?/mit",
        "Apache": r"apache(?=[ -](?:licen[sc]e|v?2))|apache\.org/licenses/license",
        "GPL": r"(?<!lesser )(?<!affero )general public licen[sc]e|gpl|gnu\.org/\S{0,30}/gpl",
    }.items()
}
_WHOLE_VALUES = {
    **dict.fromkeys(("public domain", "public-domain", "publicdomain", "pd"), "Public-Domain"),
    **{"zero": "CC0-1.0", "mark": "PDM-1.0", "pdm": "PDM-1.0", "pddl": "PDDL-1.0"},
    **{"apache": "Apache", "ogl": "OGL-UK", "ogl-uk": "OGL-UK"},
}
_FREEST = ("CC0", "PDM", "Public-Domain", "CC-PDDC", "PDDL", "Unlicense")
_PERMISSIVE = ("CC-BY", "MIT", "Apache", "BSD", "OGL", "ODC-By", "etalab", "DL-DE")


@lru_cache(4096)
def name_of(text: str) -> str | None:
    """Name the licence in a table's cell: `other` if it has no name, and None if there is none.

    Of several, the most restrictive counts.

    >>> name_of("cc by-sa 4.0"), name_of("all rights reserved")
    ('CC-BY-SA-4.0', 'other')
    """
    plain = folded(text[:LONGEST])
    if plain in _NO_VALUE:
        return None
    if _RESTRICTED.search(plain):
        return OTHER
    parts = [part for each in _PARTS.split(text[:LONGEST]) if (part := folded(each))]
    listed = [_by_identifier(part) for part in parts]
    if any(listed) and not any(" " in part for part in parts):
        names = [name or _strictest(part) for name, part in zip(listed, parts, strict=True)]
        return max(names, key=strictness)
    # A part may also be no licence at all, as in "Apache License, Version 2.0".
    return _strictest(plain, *filter(None, listed))


def _strictest(text: str, *others: str) -> str:
    # Creative Commons' own titles leave its name out.
    names = [*names_in(re.sub("^(?=attribution-|attribution [1-4])", "cc ", text)), *others]
    return max(names, key=strictness, default=OTHER)


def _by_identifier(value: str) -> str | None:
    if value in _WHOLE_VALUES:
        return _WHOLE_VALUES[value]
    if re.fullmatch(rf"{_CODES}(?:[ /-]\d\.\d)?", value):
        return next(names_in(f"cc {value}"), None)
    value = re.sub(r"^https?://spdx\.org/licenses/|\.(?:html|json)$", "", value)
    if not re.fullmatch(r"[a-z0-9.+-]+", value):
        return None
    try:
        name = str(canonicalize_license_expression(value))
    except InvalidLicenseExpression:
        return None
    # With invariant sections the GFDL is not open, yet its name would pass for a version.
    is_unnamed = name.startswith("LicenseRef") or re.search(r"\d-invariants", name)
    return OTHER if is_unnamed else name.replace("CC-PDM", "PDM")


def folded(text: str) -> str:
    """Return the text as all patterns expect it: lower case, plain hyphens and single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_DASHES).lower().split())


def names_in(text: str) -> Iterator[str]:
    """Yield each licence that a text or an address names. "Creative Commons" alone names none."""
    text = folded(unquote(text))
    yield from map(_of_deed, _DEED.finditer(text))
    text = _DEED.sub(" ; ", text)
    yield from filter(None, (_of_terms(text, start.end()) for start in _CC.finditer(text)))
    for name, pattern in _OTHERS.items():
        for found in pattern.finditer(text):
            version = "1" if name in {"CC0", "PDM"} else found["version"]
            yield f"{name}-{float(version)}" if version and name != "MIT" else name


def _of_deed(deed: re.Match[str]) -> str:
    if deed["codes"]:
        return _creative_commons(set(deed["codes"].split("-")), deed["version"], deed["port"])
    return "CC0-1.0" if deed["zero"] else "PDM-1.0" if deed["mark"] else "CC-PDDC"


def _of_terms(text: str, at: int) -> str | None:
    """Name the Creative Commons licence whose terms, such as "BY-NC 4.0", start at `at`."""
    codes, version, end = set(), None, at
    for _ in range(16):
        if not (term := _TERM.match(text, at)):
            break
        at = term.end()
        if term.lastgroup == "version":
            version, end = version or term["version"].replace(",", "."), at
        elif term.lastgroup:
            codes.add(term.lastgroup)
            end = at
    if not codes:
        return None
    if not version and _UNKNOWN_TERM.match(text, end) and not codes & {"nc", "nd"}:
        return OTHER
    port = _PORT.match(text, end)
    return _creative_commons(codes | {"by"}, version, port and (PORTS.get(port[1]) or port[2]))


def _creative_commons(codes: set[str], version: str | None, port: str | None) -> str:
    # Version 4.0 has no ports, so what follows it is a translation's language.
    port = port if version and version < "4" else None
    terms = [code for code in ("by", "nc", "nd", "sa") if code in codes]
    return "-".join(filter(None, ("cc", *terms, version, port))).upper()


def strictness(name: str) -> tuple[int, int]:
    """Return a key that sorts licences by what they forbid, and then by the length of the name."""
    if name == OTHER:
        return 99, 0
    terms = name.split("-")
    forbidden = 8 * ("NC" in terms) + 4 * ("ND" in terms) + ("SA" in terms)
    kind = 0 if name.startswith(_FREEST) else 1 if name.startswith(_PERMISSIVE) else 2
    # The GFDL ranks lower: beside another licence, it is nearly always offered as an alternative.
    return 2 * (forbidden + kind) - (terms[0] == "GFDL"), len(name)
