"""Junk to test with. Pornography is a bare run of the model's listed words, so that no such text is kept here."""

import csv
import random

from tests.models.recipe.support import record
from tests.support import ROOT, articles

CASINO = (
    "Jisajili leo kwenye kasino bora ya mtandaoni na upate bonasi ya kukaribisha hadi asilimia mia moja. Cheza "
    "sloti, ruleti na poka, weka dau lako kwenye mechi zote kubwa, na ushinde jakpoti ya mamilioni kila wiki. "
    "Kubeti ni rahisi kwa simu yako, na mkeka wako unalipwa papo hapo. Weka amana sasa upate mizunguko ya bure."
)
CRUSHERS = (
    "Jiwe crusher mashine kwa ajili ya kuuza ni ubora wa juu na bei ya ushindani. Sisi ni mtengenezaji wa "
    "kitaalamu na muuzaji katika China, na kiwanda yetu inaweza kutoa bidhaa umeboreshwa kwa wateja. Vifaa vya "
    "kusagwa ina ufanisi wa juu, matumizi ya chini ya nishati, na matengenezo rahisi. Kama una nia ya bidhaa "
    "zetu, tafadhali jisikie huru kuwasiliana nasi kwa maelezo zaidi, na sisi kutoa huduma bora kwa ajili yenu."
)


def listed(language, kind):
    with (ROOT / "training/junk/words.csv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file)
        own = [row for row in rows if row["languages"][:8] == language and row["kind"] == kind]
    return own[0]["words"].replace("*", "").split()


def keywords(language="swh_Latn", seed=0, count=8):
    chance = random.Random(seed)
    words = [
        *chance.sample(listed(language, "explicit"), count),
        *listed(language, "suggestive")[:4],
    ]
    return " ".join(words) + "."


def stories(language="swh_Latn"):
    return [
        record(f"story{at}", [text], language=language)
        for at, text in enumerate(articles(language))
    ]
