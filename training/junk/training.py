"""From the data to the small model, and to `seeds/junk_reach.csv`, which says where it can be trusted."""

from pathlib import Path

import polars as pl

from fineduck.udfs.junk import SCORES
from fineduck.udfs.junk.model import Model
from training.identifier import corpus
from training.junk import examples, small, vocabulary

# The languages that the teacher's card lists, and four that it lacks but that have labels.
KNOWN = frozenset(
    f"{code}_{script}"
    for script, codes in {
        "Latn": "afr als ast azj bos cat ceb ces cos cym dan deu ekk eng epo eus fil fin fra fry gla gle glg hat hau "
        "haw hrv hun ibo ind isl ita jav kin kmr lat lit ltz lvs mlt mri mww nld nno nob nya plt pol por ron slk slv "
        "smo sna som sot spa srp sun swe swh tuk tur uzn vie wol xho yor zsm zul",
        "Cyrl": "bel bul kaz khk kir mkd rus srp tat tgk ukr",
        "Arab": "arb fas pbt snd uig urd",
        **{
            "Deva": "hin mar npi",
            "Beng": "asm ben",
            "Hebr": "heb ydd",
            "Ethi": "amh",
            "Armn": "hye",
        },
        **{
            "Mymr": "mya",
            "Hani": "cmn",
            "Geor": "kat",
            "Grek": "ell",
            "Gujr": "guj",
            "Jpan": "jpn",
        },
        **{
            "Knda": "kan",
            "Khmr": "khm",
            "Hang": "kor",
            "Laoo": "lao",
            "Mlym": "mal",
            "Orya": "ory",
        },
        **{
            "Guru": "pan",
            "Sinh": "sin",
            "Taml": "tam",
            "Telu": "tel",
            "Thai": "tha",
            "Tibt": "bod",
        },
    }.items()
    for code in codes.split()
)
# The weight of a clean text, in a known language and in any other. Only so many of a source are learned from.
CLEAN_WEIGHTS, MOST_CLEAN_TEXTS = (0.5, 0.15), 50


class Training:
    def __init__(self, data: Path, seed: int) -> None:
        sentences, self._vocabulary = corpus.read(data, [corpus.WEB]), vocabulary.built()
        is_known, place = pl.col("language").is_in(KNOWN), pl.int_range(pl.len())
        clean = examples.clean(data, sentences, seed)
        self._set_aside = clean.filter("is_set_aside")
        clean = clean.filter(~pl.col("is_set_aside")).drop("is_set_aside")
        weight = pl.when(is_known).then(CLEAN_WEIGHTS[0]).otherwise(CLEAN_WEIGHTS[1])
        clean = clean.with_columns(
            *(pl.lit(0.0).alias(name) for name in SCORES),
            weight=weight * (place.over("language", "source") < MOST_CLEAN_TEXTS),
        )
        # Where the teacher does not know a language, only its listed words can be learned from.
        labelled = examples.labelled(data).with_columns(
            pl.when(is_known).then(pl.col("machine_translated", "junk"))
        )
        self.texts = pl.concat(
            [labelled.with_columns(weight=1.0, is_clean=False), clean.with_columns(is_clean=True)]
        )
        self.small = small.Trainer(self._vocabulary, self.texts, sentences.word_lists)

    def reach(self, model: Model) -> pl.DataFrame:
        """Return each language's false alarms, on the clean texts that were set aside."""
        flagged = pl.DataFrame(small.log_odds(model, self._set_aside) > 0, schema=list(SCORES))
        language = pl.col("language")
        return (
            flagged.group_by(self._set_aside["language"])
            .agg(pl.len().alias("clean_texts"), pl.col(*SCORES).mean().round(4))
            .select(
                language,
                language.is_in({*KNOWN, *self._vocabulary.listed}).alias("knows_words"),
                language.is_in(KNOWN).alias("knows_prose"),
                pl.exclude("language"),
            )
            .sort(language)
        )
