"""One text has one spelling, and a text that is spelled rightly stays as it is."""

import re
import subprocess
import sys
from importlib.util import find_spec

import pyarrow.parquet as pq
import pytest

from fineduck.udfs.edits import spelling, zawgyi
from tests.extract.support import results, saved
from tests.support import SHARED, need, page

ZAWGYI = "ကၽြန္ေတာ္ မနက္ျဖန္ ေက်ာင္းကို သြားမယ္။"
BURMESE = "ကျွန်တော် မနက်ဖြန် ကျောင်းကို သွားမယ်။"
PERSIAN = (
    "کشتی روز دوشنبه از کار ایستاد، چون باد دو تخته را از پهلوی بندرگاه کنده بود. "
    "کسی آسیب ندید و شهرداری می‌گوید که کارگران تا پایان هفته همه چیز را درست می‌کنند."
)
URDU = (
    "کشتی پیر کے دن رک گئی کیونکہ تیز ہوا نے گھاٹ کے دو تختے اکھاڑ دیے تھے۔ کسی کو چوٹ نہیں آئی "
    "اور شہر کی انتظامیہ کہتی ہے کہ مرمت کا کام جمعے تک پورا ہو جائے گا۔ تب تک بس چلے گی۔"
)
ARABIC = "توقفت السفينة عن العمل في يوم الاثنين ولم يكن في الميناء أحد"
IRAQI = (
    "چان اكو ولد گاعد بالگهوة يحچي ويا خاله، گال له باچر لازم نروح للسوگ نشتري پردة وچاي. "
    "خاله گال ما اگدر لان عندي شغل هواية، خليها على الله وتعال وياي للبيت نتغدى سوا."
)
OLD_KEYBOARD = str.maketrans("\u06cc\u06a9", "\u064a\u0643")


def respelled(text):
    return spelling.respelled(["café", text]).get(1, text)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("\ufb01ve o\ufb03ces", "five offices"),
        ("\ufb13 \ufb2e", "\u0574\u0576 \u05d0\u05b7"),
        ("\ufeb3\ufefc\ufee1", "سلام"),
        ("\ufeb7\ufedc\ufeae\ufe8d\ufe70 \ufe91\ufe77\ufeaa", "شكراً بَد"),
        ("\ufd3fنور\ufd3e", "(نور)"),
        ("\ufee3\ufbfd\ufeb7\ufeee\ufea9", "می\u200cشود"),
        ("\ufeb7\ufef2\ufe80", "شيء"),
        ("\ufb01 m² ½ \ufdfa \ufd40 \ufdfc", "fi m² ½ \ufdfa \ufd40 \ufdfc"),
    ],
)
def test_presentation_forms_become_plain_letters(text, plain):
    assert respelled(text) == plain


@pytest.mark.parametrize("text", [PERSIAN, URDU])
def test_stand_ins_give_way_to_the_letters_of_persian_and_urdu(text):
    assert respelled(text.translate(OLD_KEYBOARD)) == text
    assert respelled(text.replace("\u06cc ", "\u0649 ")) == text


@pytest.mark.parametrize("quotation", [f"\n{ARABIC}\n", f" «{ARABIC}» ", " (كَتَبَ يُوسُفُ) "])
def test_quoted_arabic_keeps_its_letters(quotation):
    text = PERSIAN + quotation + PERSIAN
    assert respelled(text.translate(OLD_KEYBOARD)) == text


@pytest.mark.parametrize("text", [IRAQI, f"{ARABIC}. " * 5 + "گوگل پلي چات", ARABIC])
def test_arabic_with_borrowed_letters_is_no_persian(text):
    assert respelled(text) == text


@pytest.mark.parametrize("between", ["\n", " ", "\nA line in English.\n"])
def test_only_the_zawgyi_of_a_mixed_page_is_converted(between):
    need(find_spec("icu"), "pyicu-wheels is not installed")
    assert respelled(between.join([ZAWGYI, BURMESE, ZAWGYI])) == between.join([BURMESE] * 3)


def test_a_short_line_is_read_as_its_neighbour():
    need(find_spec("icu"), "pyicu-wheels is not installed")
    assert respelled(f"မ်ား\n{ZAWGYI}\n{BURMESE}\nများ") == f"များ\n{BURMESE}\n{BURMESE}\nများ"


@pytest.mark.parametrize("name", ["a.txt", "a.html"])
def test_every_kind_of_input_is_respelled(tmp_path, name):
    text = PERSIAN.translate(OLD_KEYBOARD)
    assert results(saved(tmp_path / name, page(text) if "html" in name else text)) == [PERSIAN]


def test_without_icu_zawgyi_is_skipped_by_name(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "icu", None)
    monkeypatch.setattr(zawgyi, "_converter", zawgyi._converter.__wrapped__)
    files = saved(tmp_path / "a.txt", ZAWGYI), saved(tmp_path / "b.txt", BURMESE)
    assert results(*files) == ["<zawgyi_text>", BURMESE]


def test_other_texts_load_neither_library():
    script = (
        "import sys; from fineduck.udfs.edits import spelling; "
        f"spelling.respelled([{PERSIAN!a}, {BURMESE!a}]); "
        "sys.exit(bool({'icu', 'myanmartools'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("name", ["languages/flores.parquet", "reference/udhr.parquet"])
def test_clean_text_in_any_language_keeps_its_letters(name):
    need((SHARED / name).exists(), f"{name} is not in the shared data")
    table = pq.read_table(SHARED / name).to_pydict()
    changed = {
        table["language"][at]
        for at in spelling.respelled(table["text"])
        if not re.search("[\ufb00-\ufefc]", table["text"][at])
    }
    assert changed <= {"fas_Arab"}
