"""The corpus's licence, as the Hugging Face hub names it."""

import re
from typing import NamedTuple

from fineduck.base.errors import FineduckError, suggestion
from fineduck.extract.rights.licences import name_of

# From huggingface.co/docs/hub/repositories-licenses.
HUB_NAMES = """
afl-3.0 agpl-3.0 apache-2.0 apple-amlr apple-ascl artistic-2.0 bigcode-openrail-m
bigscience-bloom-rail-1.0 bigscience-openrail-m bsd bsd-2-clause bsd-3-clause bsd-3-clause-clear
bsl-1.0 c-uda cc cc-by-2.0 cc-by-2.5 cc-by-3.0 cc-by-4.0 cc-by-nc-2.0 cc-by-nc-3.0 cc-by-nc-4.0
cc-by-nc-nd-3.0 cc-by-nc-nd-4.0 cc-by-nc-sa-2.0 cc-by-nc-sa-3.0 cc-by-nc-sa-4.0 cc-by-nd-4.0
cc-by-sa-3.0 cc-by-sa-4.0 cc0-1.0 cdla-permissive-1.0 cdla-permissive-2.0 cdla-sharing-1.0
creativeml-openrail-m deepfloyd-if-license ecl-2.0 epl-1.0 epl-2.0 etalab-2.0 eupl-1.1 eupl-1.2
fair-noncommercial-research-license gemma gfdl gpl gpl-2.0 gpl-3.0 grok2-community h-research
intel-research isc lgpl lgpl-2.1 lgpl-3.0 lgpl-lr llama2 llama3 llama3.1 llama3.2 llama3.3 llama4
lppl-1.3c mit mpl-2.0 ms-pl ncsa odbl odc-by ofl-1.1 openmdw-1.0 openmdw-1.1 openrail openrail++
osl-3.0 pddl postgresql unknown unlicense wtfpl zlib
""".split()  # noqa: SIM905
# Standard names and titles that differ from the hub's.
_ALIASES = {
    "odc-by-1.0": "odc-by",
    "open data commons attribution": "odc-by",
    "odbl-1.0": "odbl",
    "pddl-1.0": "pddl",
    "european union public 1.1": "eupl-1.1",
    "european union public 1.2": "eupl-1.2",
}
_FILLER = re.compile(r"\b(?:the|gnu|licen[sc]e|version|only)\b|v(?=\.?\d)|\.0\b|[^a-z0-9+]")
# Of several licences `name_of` picks the strictest, but a card must state exactly what was meant.
_QUALIFIED = re.compile(r"\b(?:or|and|with|without|except|but)\b|[+;|]", re.IGNORECASE)
_OWN = re.compile(r"([^=/]+)=\s*(https://[^\s<>\\@]+|LICENSE(?:\.md)?)")


class Licence(NamedTuple):
    """A licence that the hub does not list has a `link`."""

    name: str
    link: str | None = None

    def header(self) -> dict[str, str]:
        if not self.link:
            return {"license": self.name}
        return {"license": "other", "license_name": self.name, "license_link": self.link}


def _key(name: str) -> str:
    return _FILLER.sub("", name.lower())


def licence_of(given: str) -> Licence:
    own = _OWN.fullmatch(given.strip())
    if own and (name := re.sub(r"[^a-z0-9.]+", "-", own[1].lower()).strip("-")):
        return Licence(name, own[2])
    known = {_key(name): name for name in HUB_NAMES}
    known |= {_key(alias): name for alias, name in _ALIASES.items()}
    standard = _key("" if _QUALIFIED.search(given) else name_of(given) or "")
    if found := known.get(_key(given)) or known.get(standard):
        return Licence(found)
    # Of a family's versions, the newest is the likeliest.
    versions = [
        name for name in HUB_NAMES if _key(name).rstrip("0123456789") in {standard, _key(given)}
    ]
    guess = suggestion(max(versions, default="-".join(given.split())), HUB_NAMES)
    raise FineduckError(
        f"the Hugging Face hub knows no licence '{given}'. "
        f"{guess if guess.endswith('?') else 'Give one such as odc-by, cc-by-4.0 or cc0-1.0.'} "
        "For any other, give its name and address: --licence our-terms=https://example.org/terms."
    )
