"""The metrics of our recipe measure what they mean, in any script."""

import random

import pyarrow as pa
import pytest

from fineduck import demo
from fineduck.udfs import tokenizers
from fineduck.udfs.language.foreign import Language
from fineduck.udfs.metrics.batch import Batch
from fineduck.udfs.metrics.definitions import METRICS
from fineduck.udfs.metrics.pieces import pieces
from tests.models.recipe.support import built, paragraphs, record
from tests.support import articles, rows

ENGLISH = articles("eng_Latn")[0]
SENTENCE = "The river rose in the night and took the lower bridge"
LESSON = "Here we practise solving equations, one step at a time.\n" + "\n".join(
    f"To solve {a}x + {b} = {a * 4 + b}, we take {b} from both sides and divide by {a}.\n"
    f"{a}x + {b} - {b} = {a * 4 + b} - {b}\n{a}x = {a * 4}\nx = 4"
    for a, b in zip(range(2, 12), range(15, 25), strict=True)
)


def measured(text, name, language="eng_Latn"):
    batch = Batch(pa.array([text]), tokenizers.load("spacy:xx"), language=Language(language))
    return batch.metrics([name])[name][0]


@pytest.mark.parametrize(
    "ending",
    [
        ".",
        ". ",
        ".\r",
        '."',
        ".”",
        ". »",
        "?)",
        ".[12][3]",
        ".\u200f",
        "! 🙂",
        " .",
        "።",
        "፡፡",
        "།",
        ":",
    ],
)
def test_a_sentence_may_end_in_many_ways(ending):
    assert measured(f"{SENTENCE}{ending}\n{SENTENCE}{ending}", "prose_share") == 1


@pytest.mark.parametrize(
    ("text", "share"),
    [
        ("Home\nAbout us\nContact", 0),
        ("Blue Denim Jacket For Men And Women.", 0),
        ("the river | rose in | the night.", 0),
        (f"{SENTENCE}...", 0),
        (SENTENCE, 0.5),
        ("Posted on 12.03.2019 (14:30) by the editor.", 0.5),
        ("So we find that 12 + 30 = 42, and (42 - 2) / 4 = 10.", 1),
        ("the latest newsSport and weatherContact us here.", 0.5),
        (f"Floods Take Bridge\n{SENTENCE}.", 1),
        (f"{SENTENCE}\nand the upper one too.", 1),
        (f"{SENTENCE}... and the upper one too.", 1),
        (", and ".join([SENTENCE.lower()] * 4), 1),
        ("नदी रात में चढ़ी और पुल बह गया | सुबह सबने उसे देखा था | फिर वे सब घर चले गए |", 1),
        ("नाम | उम्र | शहर", 0),
        ("Գետը գիշերը վարարեց ու տարավ կամուրջը: Առավոտյան", 32 / 41),
        (f"{SENTENCE}.\n12 + 30 = 42\n42 / 2 = 21", 1),
    ],
)
def test_what_counts_as_prose(text, share):
    assert measured(text, "prose_share") == share


@pytest.mark.parametrize(
    ("sentence", "stop"),
    [
        ("রাতে নদীর জল বেড়ে গিয়ে নিচের সেতুটি ভেসে গেল", "৷"),
        ("रात में नदी चढ़ी और नीचे वाला पुल बह गया", " l"),
        ("रात में नदी चढ़ी और नीचे वाला पुल बह गया", "I"),
        ("رات کو دریا چڑھا اور نیچے والا پل بہہ گیا", "-"),
        ("ᱧᱤᱫᱟᱹ ᱜᱟᱰᱟ ᱯᱮᱨᱮᱡ ᱮᱱᱟ ᱟᱨ ᱯᱩᱞ ᱟᱹᱛᱩ ᱮᱱᱟ", " |"),
        (SENTENCE, " //"),
        ("མཚན་མོ་ཆུ་བོ་རྒྱས་ནས་ཟམ་པ་ ཁྱེར་སོང་བ་རེད", "།"),
        ("ra'ta' bu:unny na:a pahr ga:a'p ra'ta' deree'ch x:te:e'", "."),
        ("la³ jmo²³ tsa²³ ñi² jna¹³ kia¹ tsa²³ juu² lia¹", "."),
    ],
)
@pytest.mark.parametrize("between", [" ", "\n"])
def test_a_text_shows_its_own_stop_and_spelling(sentence, stop, between):
    assert measured(between.join([sentence + stop] * 3), "prose_share") == 1


@pytest.mark.parametrize(
    "line", ["{} >", "{} 12 €", "{} 50%", "{} a", "| {} |", "{} | red | 3 kg |"]
)
def test_what_ends_links_prices_and_rows_is_no_stop(line):
    long = line.format(f"{SENTENCE} and then {SENTENCE.lower()} again today")
    assert measured("\n".join([long] * 3), "prose_share") <= 0.5


@pytest.mark.parametrize("palochka", ["\u04c0", "\u04cf", "I", "\u0406", "1", "l"])
def test_a_palochka_is_no_capital_however_it_is_typed(palochka):
    text = "ц#ыхум #эщ и#эщ, #уэху щ#эн ф#ыуэ елъагъу.".replace("#", palochka)
    assert measured(text, "capital_share") == 0 and measured(text, "prose_share") == 1


def test_cherokee_has_no_capitals_and_a_glued_menu_keeps_its_own():
    assert measured("ᏂᎦᏓ ᎠᏂᏴᏫ ᏂᎨᎫᏓᎸᎾ ᎠᎴ ᎤᏂᏠᏱ.", "capital_share") == 0
    assert measured("newsSport newsStyle", "capital_share") == 2 / 18


@pytest.mark.parametrize(
    "sentence",
    [
        "Ngugi wa Thiong'o was born in Kamiriithu, Kiambu County, Kenya.",
        "Marie Curie (1867-1934) won the prize for physics in 1903, and for chemistry in 1911.",
        "Real Madrid beat Manchester City 3-1 after goals by Rodrygo Goes and Karim Benzema.",
    ],
)
def test_names_dates_and_scores_leave_a_sentence_prose(sentence):
    assert measured(sentence, "prose_share") == 1


@pytest.mark.parametrize("language", demo.texts())
def test_articles_are_prose_in_every_script_with_or_without_their_lines(language):
    text = articles(language)[0]
    for form in (text, text.replace("\n", " "), text.replace("\n", " \r\n\r\n")):
        assert measured(form, "prose_share", language) > 0.9
        assert measured(form, "foreign_share", language) == 0


def test_foreign_text_is_counted_where_the_language_is_known():
    mixed = f"{ENGLISH[:1000]}\n{articles('fra_Latn')[0][:1000]}"
    assert measured(mixed, "foreign_share") == pytest.approx(0.5, abs=0.11)
    assert measured(mixed, "foreign_share", "qaa_Latn") is None


def test_words_repeat_and_formulas_do_not():
    assert measured(f"{SENTENCE}. " * 4, "repeated_word_share") == 0.75
    assert measured(LESSON, "repeated_word_share") == 0 < measured(LESSON, "duplicated_5_n_grams")


@pytest.mark.parametrize("text", ["", " \n", "12", ".", "[", "a.[1", "\ud7ff" * 70, "字。" * 500])
def test_odd_texts_have_values_and_their_pieces_cover_them(text):
    found = pieces(pa.array([text]))
    covered = "".join(
        text[start:end] for start, end in zip(found["start"], found["end"], strict=True)
    )
    assert covered == text.strip()
    for metric in METRICS:
        assert (value := measured(text, metric.name)) is None or value >= 0


def test_good_texts_stay_and_each_kind_of_junk_has_its_reason(tmp_path):
    lines = ENGLISH.split("\n")
    texts = {
        "lesson": LESSON,
        "quotes": "\n".join(f"“{line}” " for line in articles("eng_Latn")[1].split("\n")),
        "few_letters": f"{SENTENCE}.",
        "foreign_text": articles("fra_Latn")[0],
        "filler_text": f"{articles('eng_Latn')[2]} Lorem ipsum dolor sit amet.",
        "mostly_signs": "\n".join(f"{SENTENCE[:at]}: " + "12.5 | " * at for at in range(20, 30)),
        "repeated_text": f"{SENTENCE}. " * 9,
        "word_stuffing": " ".join(
            f"{word}{'.' * (at % 9 == 8)}"
            for at, word in enumerate(random.Random(0).choices(SENTENCE.lower().split(), k=200))
        ),
        "many_fragments": "\n".join([lines[0], *ENGLISH.split()[::2], lines[1]]),
        "many_capitals": articles("eng_Latn")[3].upper(),
        "many_teasers": "\n".join(f"{line[:90]}..." for line in lines),
        "not_fluent": ENGLISH.replace(".", "").replace(",", ""),
    }
    records = [record(name, [text], language="eng_Latn") for name, text in texts.items()]
    records += [record(f"filler{at}", paragraphs(at)) for at in range(3)]
    off = dict.fromkeys(["repeated_passages", "duplicate_check"], "off")
    corpus = built(tmp_path, records, thresholds=off)
    failed = dict(rows(corpus, "select id, failed_rules from verdicts where language = 'eng_Latn'"))
    assert failed.pop("lesson") == failed.pop("quotes") == []
    assert [name for name, rules in failed.items() if name not in rules] == []
