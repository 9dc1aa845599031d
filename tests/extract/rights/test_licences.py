"""Licences get their standard names, however people write them."""

import re

import pytest
from packaging.licenses._spdx import LICENSES

from fineduck.config.seeds import packaged
from fineduck.extract.rights.licences import name_of

NAMES = {
    "https://creativecommons.org/licenses/by-sa/4.0/deed.de": "CC-BY-SA-4.0",
    "http://creativecommons.org/licenses/by-nc-nd/3.0/de/legalcode": "CC-BY-NC-ND-3.0-DE",
    "//creativecommons.org/licenses/by-nd-nc/1.0": "CC-BY-NC-ND-1.0",
    "https://i.creativecommons.org/l/by-nc/2.5/88x31.png": "CC-BY-NC-2.5",
    "https://creativecommons.org/publicdomain/zero/1.0/": "CC0-1.0",
    "https://creativecommons.org/publicdomain/mark/1.0/": "PDM-1.0",
    "https://www.gnu.org/licenses/fdl-1.3.html": "GFDL-1.3",
    "http://www.gnu.org/copyleft/fdl.html": "GFDL",
    "https://www.nationalarchives.gov.uk/doc/open-government-licence/version/3/": "OGL-UK-3.0",
    "Open Government Licence v3.0": "OGL-UK-3.0",
    "Open Government Licence – Canada": "OGL-Canada",
    "https://opensource.org/licenses/MIT": "MIT",
    "https://spdx.org/licenses/BSD-3-Clause.html": "BSD-3-Clause",
    "Apache License, Version 2.0": "Apache-2.0",
    "apache 2": "Apache-2.0",
    " mit ": "MIT",
    "odc-by": "ODC-By",
    "CC BY-SA 4.0": "CC-BY-SA-4.0",
    "CC BY–NC–SA 3.0 IGO": "CC-BY-NC-SA-3.0-IGO",
    "CC BY 2.0 FR": "CC-BY-2.0-FR",
    "cc_by_nc_4.0": "CC-BY-NC-4.0",
    "CC BY 4.0 NC": "CC-BY-NC-4.0",
    "cc-by": "CC-BY",
    "CCBY": "CC-BY",
    "CCBYNC": "CC-BY-NC",
    "by-nc-sa": "CC-BY-NC-SA",
    "cc0": "CC0-1.0",
    "Creative Commons Attribution-NonCommercial": "CC-BY-NC",
    "Creative Commons Attribution, Non-Commercial, No Derivatives": "CC-BY-NC-ND",
    "Creative Commons Attribution 4.0 International (CC BY 4.0)": "CC-BY-4.0",
    "Attribution-ShareAlike 4.0 International": "CC-BY-SA-4.0",
    "Creative Commons Namensnennung - Nicht-kommerziell 3.0 Deutschland": "CC-BY-NC-3.0-DE",
    "Creative Commons Reconocimiento-NoComercial-SinObraDerivada 4.0": "CC-BY-NC-ND-4.0",
    "知识共享署名-非商业性使用-相同方式共享 4.0 国际许可协议": "CC-BY-NC-SA-4.0",
    "Public Domain": "Public-Domain",
    "CC-BY-4.0 AND CC-BY-NC-4.0": "CC-BY-NC-4.0",
    '["mit", "cc-by-nd-4.0"]': "CC-BY-ND-4.0",
    '["mit", "proprietary"]': "other",
    "CC BY 4.0 (non-commercial)": "CC-BY-NC-4.0",
    "CC BY 4.0, for research only": "other",
    "Creative Commons Attribution-Nekomerciāls 4.0": "other",
    "Creative Commons": "other",
    "GFDL-1.3-invariants-only": "other",
    "not CC BY": "other",
    "not in the public domain": "other",
    "All rights reserved": "other",
    "https://example.org/terms": "other",
    " ": None,
    "N/A": None,
}


@pytest.mark.parametrize(("text", "name"), NAMES.items())
def test_a_licence_is_named(text, name):
    assert name_of(text) == name


def test_every_name_of_spdx_stays():
    names = [each["id"] for each in LICENSES.values()]
    changed = {name for name in names if name_of(name.lower()) != name}
    assert all("-invariants" in name or name == "CC-PDM-1.0" for name in changed)


def test_no_open_licence_forbids_trade_or_changes():
    rows = "|".join(re.escape(row["licence"]) for row in packaged("open_licences"))
    names = {each["id"] for each in LICENSES.values()}
    taken = {name for name in names if re.match(rf"(?:{rows})(?:$|-\d)", name_of(name))}
    assert {"CC-BY-4.0", "CC-BY-SA-3.0-DE", "CC0-1.0", "OGL-UK-3.0", "MIT"} <= taken
    assert not [name for name in taken if re.search(r"-N[CD]\b|-No-|\d-invariants", name)]
