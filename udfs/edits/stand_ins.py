"""Arabic's yeh and kaf, which old keyboards put for those of Persian and Urdu.

The text's own letters tell whether they stand in, since its language is not known yet.
"""

import re

# Yeh, alef maksura and kaf.
STAND_INS = "\u064a\u0649\u0643"
_YEH, _KEHEH = "\u06cc", "\u06a9"
# Letters of Persian and Urdu that standard Arabic lacks, and the half space.
PERSIAN_SIGNS = f"پچژگٹڈڑںہے{_YEH}\u200c"
_PERSIAN = re.compile(f"[{PERSIAN_SIGNS}]")
_LETTERS = re.compile("[\u0620-\u063f\u0641-\u064a\u066e-\u06d3]")
# Other alphabets, such as those of Pashto, Uyghur, Sindhi and Jawi, give the stand-ins own values.
_OTHER_ALPHABET = re.compile(
    "[\u02c7\u0620\u063b-\u063f\u0655\u0659-\u065f\u066e\u066f\u0672-\u06d3\u06d5\u06ee\u06ef"
    "\u06fa-\u06ff\u0750-\u077f\u0870-\u08c8]"
    f"(?<![{PERSIAN_SIGNS}{_KEHEH}\u06be\u06c0\u06c2\u06c3\u06d3])"
)
# Teh marbuta, a hamza or the article at a word's start, and two vowel marks close together.
_ARABIC = re.compile(
    "[\u0629\u0625]|(?<![\\w\u200c])(?:\u0623|[\u0648\u0628]?\u0627\u0644)"
    "|[\u064e-\u0652]\\w\\w?[\u064e-\u0652]"
)
_LAM = "\u0644"
_CLAUSE = re.compile('[^\n.:!؟۔«»"“”()\\[\\]{}]+')
# Before a combining hamza within a word, yeh is half of another letter.
_YEHS = re.compile("[\u064a\u0649](?!\u0654\\w)")

# A shorter text may lack the letters that mark another alphabet by chance.
FEWEST_LETTERS, FEWEST_SIGNS = 120, 3
# Shares of the letters. Dialects of Arabic borrow Persian letters, but keep Arabic's many lams.
MOST_OTHER, MOST_LAMS = 0.005, 0.08
# A quotation has a sign of Arabic for this many words.
WORDS_PER_SIGN = 4


def replaced(text: str) -> str:
    """Respell a text in the alphabet of Persian or Urdu, but for the Arabic that it quotes."""
    return _CLAUSE.sub(_respelled, text) if _is_persian(text) else text


def _is_persian(text: str) -> bool:
    letters, signs = len(_LETTERS.findall(text)), len(_PERSIAN.findall(text))
    return (
        letters >= FEWEST_LETTERS
        and signs >= FEWEST_SIGNS
        and text.count(_LAM) < MOST_LAMS * letters
        and len(_OTHER_ALPHABET.findall(text)) <= MOST_OTHER * letters
        and signs > len(_ARABIC.findall(text))
    )


def _respelled(found: re.Match[str]) -> str:
    clause = found[0]
    new = _YEHS.sub(_YEH, clause).replace("\u0643", _KEHEH)
    if new == clause:
        return clause
    signs = len(_ARABIC.findall(clause)) - len(_PERSIAN.findall(clause))
    return clause if signs >= max(2, len(clause.split()) / WORDS_PER_SIGN) else new
