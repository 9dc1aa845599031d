"""Invented numbers, spelt as each country spells them. No library has a say in the spellings."""

import random
import re
import string
from dataclasses import dataclass


@dataclass(frozen=True)
class Country:
    language: str
    domain: str
    cues: list[str]
    phones: list[str]
    """Spellings, in which # is any digit and [..] one of those listed."""
    iban: str | None = None
    zero: str = "0"
    """The zero of its own digits."""
    space: str = " "
    """What parts a number from a word of its script."""


def _country(language: str, domain: str, cues: str, phones: str, **more: str) -> Country:
    spellings = [each.strip() for each in re.split(r"[|\n]", phones) if each.strip()]
    return Country(language, domain, cues.split("|"), spellings, **more)


COUNTRIES = {
    "Brazil": _country(
        "por_Latn",
        "com.br",
        "Telefone: |Ligue para |WhatsApp |Fone ",
        """(11) 9[6-9]###-#### | (21) [23]###-#### | 11 9[6-9]###-#### | (31)3###-####
        (41) 3###.#### | 119[6-9]####### | +55 11 9[6-9]###-#### | +55 (21) 2###-####
        0800 7## ####""",
        iban="BR" + "#" * 23 + "C1",
    ),
    "China": _country(
        "cmn_Hani",
        "cn",
        "电话：|手机|联系电话|请拨打",
        """13[5-9]######## | 18# #### #### | 15[0-3]-####-#### | 010-[68]####### | (021) [56]#######
        0755-[28]####### | （0571）8####### | 400-[68]##-#### | +86 13[5-9] #### ####
        +86-10-6####### | 0086-21-6#######""",
        zero="０",
        space="",
    ),
    "Egypt": _country(
        "arb_Arab",
        "eg",
        "هاتف: |للتواصل |اتصل على |موبايل ",
        """01[012]######## | 01[012] #### #### | 010# ### #### | 02-2####### | (02) 2### ####
        +20 10 #### #### | +2011######## | 002012########""",
        iban="EG" + "#" * 25,
        zero="٠",
    ),
    "France": _country(
        "fra_Latn",
        "fr",
        "Tél. : |Appelez le |Portable |Renseignements au ",
        """06 [0-2]# ## ## ## | 01.4#.##.##.## | 04-7[2-8]-##-##-## | 06[0-2]#######
        02\u00a040\u00a0##\u00a0##\u00a0## | +33 6 [0-2]# ## ## ## | +33 (0)1 4# ## ## ##
        +336[0-2]####### | 0033 1 4# ## ## ##""",
        iban="FR" + "#" * 23,
    ),
    "Germany": _country(
        "deu_Latn",
        "de",
        "Tel.: |Telefon |Rufen Sie an unter |Mobil: ",
        """030 [2-9]####### | 089/[2-9]###### | (0221) [2-9]# ## ## | 040 / [2-9]## ## ##
        0171-####### | 0 69 / [2-9]# ## ## ## | 0711 [2-9]###-### | +49 30 [2-9]#######
        +49 (0) 89 [2-9]## ## ## | 0049 171 #######""",
        iban="DE" + "#" * 18,
    ),
    "India": _country(
        "hin_Deva",
        "in",
        "फोन: |मोबाइल नंबर |संपर्क करें |हेल्पलाइन ",
        """9[4-9]######## | 9[4-9]### ##### | 98###-##### | 098######## | 011-2[3-6]######
        (022) 2[2-6]## #### | +91 9[4-9]### ##### | +91-98######## | +91 11 2[3-6]## ####""",
        zero="०",
    ),
    "Kenya": _country(
        "swh_Latn",
        "co.ke",
        "Simu: |Piga |Wasiliana nasi kwa |Namba ya simu ",
        """07[0-2]# ### ### | 07[0-2]####### | 07[0-2]#-###### | 07[0-2]# ###### | 020 2######
        +254 7[0-2]# ### ### | +2547[0-2]####### | (+254) 7[0-2]# ###### | 2547[0-2]#######""",
    ),
    "Russia": _country(
        "rus_Cyrl",
        "ru",
        "Тел.: |Звоните |по телефону |моб. ",
        """8 (495) ###-##-## | 8-91#-###-##-## | 892######## | (812) ###-##-## | 8 800 ### ## ##
        8(4932) ##-##-## | +7 (91#) ###-##-## | +7 495 ### ## ## | +790[3-6]#######""",
        iban="RU04452522540817810############",
    ),
    "Thailand": _country(
        "tha_Thai",
        "co.th",
        "โทร. |โทร|ติดต่อ|เบอร์โทรศัพท์ ",
        """08[1-9]-###-#### | 08[1-9]####### | 09[1-5] ### #### | 0 2[2-9]## #### | 02-[2-9]##-####
        08-[1-9]###-#### | 053-[2-8]##### | +66 8[1-9] ### #### | +66 (0) 2[2-9]## ####""",
        zero="๐",
        space="",
    ),
    "Turkey": _country(
        "tur_Latn",
        "com.tr",
        "Tel: |Telefon |Bize ulaşın |GSM: ",
        """053# ### ## ## | 0 (212) [2-6]## ## ## | (0312) [2-4]## ## ## | 054[1-6]#######
        0 216 [3-5]## ## ## | 0232-[2-4]##-##-## | +90 53# ### ## ## | +90 (212) [2-6]## ####""",
        iban="TR#####0################",
    ),
    "United States": _country(
        "eng_Latn",
        "com",
        "Phone: |Call |Reach us at |Fax ",
        """(212) [2-9]##-#### | 415-[2-9]##-#### | 312.[2-9]##.#### | 1-800-[2-9]##-####
        617 [2-9]## #### | +1 (206) [2-9]##-#### | +1 713 [2-9]## #### | +1202[2-9]######""",
    ),
}
CARDS = ["4##############", "5[1-5]#############", "3[47]############", "62#############"]


def _filled(spelling: str, chance: random.Random) -> str:
    def digit(found: re.Match[str]) -> str:
        listed = found[0].replace("#", "[0-9]")
        return chance.choice(re.findall(listed, string.digits))

    return re.sub(r"#|\[.*?\]", digit, spelling)


def phone(country: Country, chance: random.Random) -> str:
    return _filled(chance.choice(country.phones), chance)


def iban(country: Country, chance: random.Random) -> str:
    assert country.iban
    code, account = country.iban[:2], _filled(country.iban[2:], chance)
    check = 98 - int("".join(str(int(each, 36)) for each in f"{account}{code}00")) % 97
    return chance.choice(["", " "]).join(re.findall(".{1,4}", f"{code}{check:02}{account}"))


def card(chance: random.Random) -> str:
    body = _filled(chance.choice(CARDS), chance)
    weighted = (int(digit) * (2 - place % 2) for place, digit in enumerate(reversed(body)))
    whole = body + str(-sum(sum(divmod(each, 10)) for each in weighted) % 10)
    parts = [whole[:4], whole[4:10], whole[10:]] if len(whole) == 15 else re.findall("....", whole)
    return chance.choice(["", " ", "-"]).join(parts)


def in_own_digits(number: str, country: Country) -> str:
    return number.translate({ord("0") + digit: ord(country.zero) + digit for digit in range(10)})
