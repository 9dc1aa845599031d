import pytest

from fineduck import FineduckError
from fineduck.config import languages

NAMES = {
    "fra_Latn": ["fr", "fra", "fre", "French", "français", "FRA_latn", "fr-CA"],
    "cmn_Hani": ["zho_Hans", "zh-TW", "Chinese"],
    "arb_Arab": ["ara_Arab", "ar", "Arabic"],
    "fas_Arab": ["pes_Arab", "Persian"],
    "swh_Latn": ["sw", "swh", "Swahili"],
    "ell_Grek": ["Greek"],
    "heb_Hebr": ["Hebrew"],
    "khm_Khmr": ["Khmer"],
    "ind_Latn": ["Indonesian"],
}


@pytest.mark.parametrize("label", NAMES)
def test_names_and_codes_give_the_label(label):
    assert {name: languages.resolve(name) for name in NAMES[label]} == dict.fromkeys(
        NAMES[label], label
    )


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Serbian", "may be srp_Cyrl or srp_Latn"),
        ("Frensh", "Did you mean 'French'"),
        ("Swahilli", "Did you mean 'Swahili'"),
        ("fra_Latin", "unknown language 'fra_Latin'"),
        ("fra_Xxxx", "unknown script 'Xxxx'"),
    ],
)
def test_a_doubtful_name_gets_the_choices(name, message):
    with pytest.raises(FineduckError, match=message):
        languages.resolve(name)


def test_the_script_that_is_present_settles_a_doubt():
    assert languages.resolve("sr", ["srp_Cyrl", "fra_Latn"]) == "srp_Cyrl"
