"""Training text for a language's second script, transliterated from its first.

The rules are rough. They need only get the common words and endings right.
"""

import re
import unicodedata
from collections.abc import Callable


def _rules(pairs: str) -> Callable[[str], str]:
    """`pairs` is like "lj=љ a=а". `^` stands for a word's start, and the longest match wins."""
    table = dict(pair.split("=") for pair in pairs.split())
    keys = sorted(table, key=len, reverse=True)
    pattern = re.compile("|".join(map(re.escape, keys)))

    def respell(text: str) -> str:
        marked = " ^" + unicodedata.normalize("NFC", text.lower()).replace(" ", " ^")
        return pattern.sub(lambda match: table[match[0]], marked).replace("^", "")[1:]

    return respell


_serbian = _rules(
    "а=a б=b в=v г=g д=d ђ=đ е=e ж=ž з=z и=i ј=j к=k л=l љ=lj м=m н=n њ=nj о=o п=p р=r с=s т=t "
    "ћ=ć у=u ф=f х=h ц=c ч=č џ=dž ш=š"
)
_uzbek_letters = _rules(
    "o'=ў g'=ғ yo'=йў sh=ш ch=ч yo=ё yu=ю ya=я ye=е ^e=э tsi=ци a=а b=б d=д e=е f=ф g=г h=ҳ i=и "
    "j=ж k=к l=л m=м n=н o=о p=п q=қ r=р s=с t=т u=у v=в x=х y=й z=з '=ъ"
)
_KAZAKH = (
    "а=a б=b в=v г=g ғ=ğ д=d е=e ё=yo ж=j з=z к=k қ=q л=l м=m н=n ң=ñ о=o ө=ö п=p р=r с=s т=t "
    "ү=ü ф=f һ=h ч=ç ш=ş щ=şş ъ= ь= э=e ә=ä "
)
# The alphabet of 2021, and the one after Turkish that news sites and Wikipedia have used.
_kazakh_official = _rules(_KAZAKH + "и=i й=i і=ı у=u ұ=ū х=h ц=s ы=y ю=iu я=ia")
_kazakh_turkic = _rules(_KAZAKH + "и=ï й=y і=i у=w ұ=u х=x ц=c ы=ı ю=yw я=ya")
_kazakh_arabic_letters = _rules(
    "а=ا ә=ا б=ب в=ۆ г=گ ғ=ع д=د е=ە ё=يو ж=ج з=ز и=ي й=ي ия=يا к=ك қ=ق л=ل м=م н=ن ң=ڭ о=و ө=و п=پ "
    "р=ر с=س т=ت у=ۋ ұ=ۇ ү=ۇ ф=ف х=ح һ=ھ ц=تس ч=چ ш=ش щ=شش ъ= ы=ى і=ى ь= э=ە ю=يۋ я=يا"
)
_shahmukhi_letters = _rules(
    "ਅ=ا ਆ=ا ^ਆ=آ ਇ=ئ ^ਇ=ا ਈ=ئی ^ਈ=ای ਉ=ؤ ^ਉ=ا ਊ=ؤ ^ਊ=او ਏ=ئے ^ਏ=اے ਐ=اے ਓ=و ^ਓ=او ਔ=او ਿਆ=یا ਿਓ=یو ਿਉ=یو "
    "ਾ=ا ਿ= ੀ=ی ੁ= ੂ=و ੇ=ے ੈ=ے ੋ=و ੌ=و ਂ=ں ੰ=ں ੱ= ੍= ਼= ਕ=ک ਖ=کھ ਗ=گ ਘ=گھ ਙ=ن ਚ=چ ਛ=چھ ਜ=ج ਝ=جھ ਞ=ن "
    "ਟ=ٹ ਠ=ٹھ ਡ=ڈ ਢ=ڈھ ਣ=ن ਤ=ت ਥ=تھ ਦ=د ਧ=دھ ਨ=ن ਪ=پ ਫ=پھ ਬ=ب ਭ=بھ ਮ=م ਯ=ی ਰ=ر ਲ=ل ਵ=و ਸ=س ਹ=ہ ੜ=ڑ "
    "ਸ\u0a3c=ش ਜ\u0a3c=ز ਫ\u0a3c=ف ਖ\u0a3c=خ ਗ\u0a3c=غ ^ਅਤੇ=تے ^ਕਿ=ک ।=۔"
)


def _uzbek(text: str) -> str:
    return _uzbek_letters(re.sub("[‘’ʻʼ`]", "'", text))


def _kazakh_latin(text: str) -> str:
    return _kazakh_official(text) if len(text) % 2 else _kazakh_turkic(text)


def _kazakh_arabic(text: str) -> str:
    # A hamza marks front vowels, in a word that has no е, к or г to show them.
    marked = re.sub(r"\b(?=\w*[әөүі])(?!\w*[екг])", "ء", text.lower())
    return _kazakh_arabic_letters(marked)


def _shahmukhi(text: str) -> str:
    # Two letters have another form inside a word, and none ends in a bare short vowel's seat.
    spelled = re.sub(r"ں(?=\w)", "ن", re.sub(r"ے(?=\w)", "ی", _shahmukhi_letters(text)))
    return re.sub(r"\bک\b", "کہ", spelled)


# For each label, the label whose text is transliterated, and how.
RESPELLINGS: dict[str, tuple[str, Callable[[str], str]]] = {
    "kaz_Arab": ("kaz_Cyrl", _kazakh_arabic),
    "kaz_Latn": ("kaz_Cyrl", _kazakh_latin),
    "pnb_Arab": ("pan_Guru", _shahmukhi),
    "srp_Latn": ("srp_Cyrl", _serbian),
    "uzn_Cyrl": ("uzn_Latn", _uzbek),
}
