"""The built-in identifier, on texts of our own. tests/acceptance holds it to real ones."""

import base64
import json
import random
import unicodedata
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fineduck import demo
from fineduck.config import languages
from fineduck.udfs import language as identifiers
from fineduck.udfs.language import builtin
from fineduck.udfs.language.builtin import features, profiles
from fineduck.udfs.language.builtin.alphabet import LATIN
from tests.support import SHARED, articles
from tests.udfs.language.support import identified, invented, labels

TEXTS = {language: articles(language)[1] for language in demo.texts()}
IN_OTHER_SCRIPTS = {
    "uzn_Latn": "Bugun ertalab shahrimizda yangi kutubxona ochildi. Unda bolalar uchun ham, kattalar "
    "uchun ham juda ko‘p kitoblar bor va o‘quvchilar darsdan keyin bu yerga kelib o‘qishlari mumkin.",
    "uzn_Cyrl": "Бугун эрталаб шаҳримизда янги кутубхона очилди. Унда болалар учун ҳам, катталар учун "
    "ҳам жуда кўп китоблар бор ва ўқувчилар дарсдан кейин бу ерга келиб ўқишлари мумкин.",
    "srp_Cyrl": "Јутрос је у нашем граду отворена нова библиотека. Деца ће овде увек моћи да нађу лепо "
    "место за учење, а председник општине је рекао да ће цена чланарине следећег месеца бити нижа.",
    "srp_Latn": "Jutros je u našem gradu otvorena nova biblioteka. Deca će ovde uvek moći da nađu lepo "
    "mesto za učenje, a predsednik opštine je rekao da će cena članarine sledećeg meseca biti niža.",
    "kaz_Cyrl": "Бүгін таңертең біздің қалада жаңа кітапхана ашылды. Онда балалар үшін де, үлкендер "
    "үшін де көптеген кітаптар бар және оқушылар сабақтан кейін осында келіп оқи алады.",
    "kaz_Latn": "Bügın tañerteñ bızdıñ qalada jaña kıtaphana aşyldy. Onda balalar üşın de, ülkender "
    "üşın de köptegen kıtaptar bar jäne oquşylar sabaqtan keiın osynda kelıp oqi alady.",
    "kaz_Arab": "بۇگىن تاڭەرتەڭ ءبىزدىڭ قالادا جاڭا كىتاپحانا اشىلدى. وندا بالالار ءۇشىن دە، ۇلكەندەر "
    "ءۇشىن دە كوپتەگەن كىتاپتار بار جانە وقۋشىلار ساباقتان كەيىن وسىندا كەلىپ وقي الادى.",
    "pan_Guru": "ਅੱਜ ਸਵੇਰੇ ਸਾਡੇ ਸ਼ਹਿਰ ਵਿੱਚ ਇੱਕ ਨਵੀਂ ਲਾਇਬ੍ਰੇਰੀ ਖੁੱਲ੍ਹੀ ਹੈ। ਇਸ ਵਿੱਚ ਬੱਚਿਆਂ ਲਈ ਬਹੁਤ ਸਾਰੀਆਂ ਕਿਤਾਬਾਂ ਹਨ।",
    "pnb_Arab": "اج سویرے ساڈے شہر وچ اک نویں لائبریری کھلی اے۔ ایہدے وچ بچیاں لئی تے وڈیاں لئی بہت ساریاں "
    "کتاباں نیں تے پڑھن والیاں نوں سکول توں بعد ایتھے آن دی اجازت اے۔",
}  # fmt: skip


def test_it_is_small_mapped_and_has_our_labels():
    model = identifiers.load("builtin")
    assert sum(path.stat().st_size for path in builtin.WEIGHTS.iterdir()) <= 30_000_000
    assert isinstance(model.known.shelves[0].buckets.base, np.memmap)
    assert len(model.labels) >= 1100 and model.labels == list(builtin.languages())
    assert [label for label in model.labels if not languages.is_label(label)] == []


@pytest.mark.parametrize(
    "change",
    [
        str.upper,
        str.title,
        lambda text: text.upper() + " und",
        lambda text: text + "\nClick here to share on Facebook. All rights reserved.",
    ],
    ids=["capitals", "title", "one lower", "foreign words"],
)
def test_neither_case_nor_a_few_foreign_words_mislead_it(change):
    found = identified(map(change, TEXTS.values()))
    assert [each.language for each in found] == list(TEXTS)
    assert min(each.language_score for each in found) > 0.9


def test_capitals_and_loose_accents_change_no_score():
    texts = [
        TEXTS["fra_Latn"],
        TEXTS["tur_Latn"],
        "Die große Straße führt über den Fluß.",
        "Καλημέρα σας, τι κάνετε;",
    ]
    expected = identified(texts)
    assert identified(text.upper() for text in texts) == expected
    assert identified(unicodedata.normalize("NFD", text) for text in texts[:3]) == expected[:3]


def test_the_cases_in_capitals(shared):
    cases = [
        json.loads(line)
        for line in (SHARED.parent / "cases/capitals.jsonl").read_text().splitlines()
    ]
    assert labels(case["text"] for case in cases) == [case["id"].split("-")[1] for case in cases]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("indonesian", ["ind_Latn"]),
        ("palochka", ["kbd_Cyrl"] * 3),
        ("tibetan-shad", ["bod_Tibt"]),
        ("stand-in-stops", ["ben_Beng"]),
        ("arabic-variants", ["arb_Arab"] * 2 + ["fas_Arab"] * 2),
    ],
)
def test_the_cases_with_a_close_relative_or_a_stand_in_letter(shared, name, expected):
    lines = (SHARED.parent / f"cases/texts/{name}.jsonl").read_text().splitlines()
    found = identified(json.loads(line)["text"] for line in lines)
    assert [each.language for each in found] == expected
    assert min(each.language_score for each in found) > 0.9


def test_teaching_lifts_only_the_prior_of_a_language_known_from_a_list():
    model = identifiers.load("builtin")
    listed = next(
        label
        for label, row in builtin.languages().items()
        if row["sources"] == "unilex" and label.endswith("_Latn")
    )
    taught = model.taught(dict.fromkeys([listed, "fra_Latn", "qaa_Latn"], TEXTS["fra_Latn"]))
    before, after = (dict(zip(each.labels, each.priors, strict=True)) for each in (model, taught))
    assert before[listed] < 0
    assert after == before | {listed: 0, "qaa_Latn": 0}


def test_a_language_is_known_in_each_of_its_scripts():
    assert labels(IN_OTHER_SCRIPTS.values()) == list(IN_OTHER_SCRIPTS)


def test_text_in_no_known_language_is_und_in_its_script():
    noise = base64.b64encode(random.Random(0).randbytes(900)).decode()
    found = labels([*invented(), noise, "ᚠᛇᚻ ᛒᛦᚦ ᚠᚱᚩᚠᚢᚱ ᚠᛁᚱᚪ", "12 345 ...", ""])
    assert found == ["und_Latn"] * 5 + ["und_Runr", "und_Zyyy", "und_Zyyy"]


def test_a_few_words_or_half_a_page_give_a_lower_score():
    russian, english = TEXTS["rus_Cyrl"], " ".join(articles("eng_Latn"))
    whole, few, half = identified(
        [russian, "на море", f"{russian} {english[: int(1.3 * len(russian))]}"]
    )
    assert few.language_score < 0.9 and half.language_score < 0.9 < whole.language_score


def test_a_long_text_is_judged_by_all_of_it():
    assert labels([TEXTS["eng_Latn"] * 3 + TEXTS["swh_Latn"] * 300]) == ["swh_Latn"]


@settings(deadline=None, max_examples=60)
@given(
    st.lists(
        st.text()
        | st.sampled_from(["ß" * 3000, "a " * 3000, "\u0301'", "字" * 2500, *TEXTS.values()])
    )
)
def test_a_text_gets_the_same_probabilities_in_any_batch(texts):
    model = identifiers.load("builtin")
    together = model(pa.array(texts, pa.string()))
    assert together == [model(pa.array([text]))[0] for text in texts]
    assert all(0 < sum(score for _, score in ranking) <= 1.001 for ranking in together)


def test_a_profile_holds_the_counts_of_plain_python():
    text = " ".join(
        word for word in " ".join(articles("swh_Latn")).lower().split() if word.isalpha()
    )[:1900]
    words = set(text.split())
    runs = Counter(
        run
        for word in words
        for size in range(1, 5)
        for start in range(len(word) + 3 - size)
        if (run := f" {word} "[start : start + size]) != " "
    )
    counts = profiles.counted(pa.array([text]), LATIN, identifiers.load("builtin").known.alphabet)
    kinds = (counts.features & features.KIND_BITS).tolist()
    assert sorted(zip(kinds, (counts.counts // profiles.UNIT).tolist(), strict=True)) == sorted(
        [(0, 1)] * len(words) + [(len(run), count) for run, count in runs.items()]
    )

    shelf, levels = (
        profiles.shelved({0: profiles.profile(counts, 10**6)}, 1),
        np.zeros(len(kinds), np.uint8),
    )
    profiles.look_up(counts.features, shelf, 0, levels)
    is_right = levels == profiles.levels_of(counts.counts / profiles.UNIT)
    # Only the rarest are dropped from a full bucket.
    assert is_right.mean() > 0.85 and is_right[counts.counts > 2 * profiles.UNIT].mean() > 0.98
