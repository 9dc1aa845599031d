from tests.models.recipe.support import paragraphs, record, sentences

FOOTER, ADVERT = "Haki zote zimehifadhiwa na Gazeti la Pwani.", "Tangazo"
WARNING = ["Usitumie dawa hii:", "ikiwa wewe ni mjamzito au una ugonjwa wa ini."]
INGREDIENTS = ["Viungo", "Unga", "Siagi", "Sukari", "Mayai"]
SHARING = ["Tuma", "Chapisha", "Hifadhi", "Pakua"]
LINKS = [
    "Ingia",
    "Jisajili",
    "Tafuta kwenye tovuti yetu yote",
    "Picha",
    "Video",
    "Redio",
    "Kuhusu sisi",
]
MENU = ["Nyumbani", "Habari", "Michezo", "Wasiliana nasi"]
HEADLINE = "Mvua kubwa yanyesha pwani leo"
PASSAGE = " ".join(sentences("passage", 5))
REFRAIN, HEADER = "Tuimbe sote kwa furaha", "Mwaka | Watu"


def verses(seed):
    return [line[:28].strip() for line in sentences(seed, 4)]


def with_passage(seed):
    lines = paragraphs(seed)
    return [*lines[:2], f"{lines[2]} {PASSAGE} {lines[3]}", *lines[4:]]


def song(seed):
    return [*paragraphs(seed, 2), *verses(seed), REFRAIN, *verses(f"{seed}b"), REFRAIN]


def table(seed):
    return [*paragraphs(seed, 3), HEADER, f"2020 | {seed}", *paragraphs(f"{seed}b", 3)]


def act(seed, numbers):
    articles = [*paragraphs(f"act{seed}", 2), *sentences("clause", 1), *paragraphs(seed, 1)]
    numbered = zip(numbers, [*articles, *sentences("binding", 1)], strict=True)
    return [line for number, text in numbered for line in (f"Kifungu cha {number}", text)]


PAGES = {
    **{
        f"news{at}": ("news", [ADVERT, *own, FOOTER], own)
        for at in range(3)
        for own in [paragraphs(f"news{at}")]
    },
    **{f"pair{at}": ("pair", [*paragraphs(f"pair{at}"), FOOTER], None) for at in range(2)},
    **{
        f"revised{at}": ("wiki", [*paragraphs("wiki"), *paragraphs(f"revised{at}", 1)], None)
        for at in range(5)
    },
    **{f"grown{at}": ("live", paragraphs("live", 3 * at + 3), None) for at in range(5)},
    **{f"mirror{at}": (None, paragraphs("mirror"), None) for at in range(3)},
    **{f"song{at}": ("songs", song(f"song{at}"), None) for at in range(3)},
    **{f"table{at}": ("census", table(at), None) for at in range(3)},
    **{
        f"hymn{at}": (
            None,
            [
                *paragraphs(f"hymn{at}"),
                *(f"{each}," for seed in "abcd" for each in verses(seed)),
                *paragraphs(f"h{at}", 1),
            ],
            None,
        )
        for at in range(2)
    },
    **{
        f"{kind}{at}": (
            kind,
            [*paragraphs(f"{kind}{at}", 3), *lines, *paragraphs(f"{at}{kind}", 3)],
            None,
        )
        for at in range(3)
        for kind, lines in {
            "code": ["```", "import math", "def main():", f"    print({at})", "```"],
            "list": ["Utahitaji:", "- mayai mawili", f"- nyanya {at}", "- chumvi"],
            "talk": [f'"Una miaka {at}?"', '"Hapana."', f'"Basi una {at}0."'],
            "psalm": [f"{REFRAIN}.", *paragraphs(f"psalm {at}", 1), f"{REFRAIN}."],
        }.items()
    },
    **{
        f"edited{at}": ("edits", [*paragraphs("edited", 3), *paragraphs(f"edited{at}", 2)], None)
        for at in range(3)
    },
    **{
        f"tracked?{query}": ("ads", [*paragraphs(query, 4), *paragraphs("tracked", 2)], None)
        for query in ("utm_source=a", "fbclid=1", "rev=2")
    },
    "quoted": ("daily", [HEADLINE, *paragraphs("quoted")], None),
    **{
        f"index{at}": ("daily", [*own, HEADLINE, *paragraphs("quoted", 1)], own)
        for at in range(2)
        for own in [paragraphs(f"index{at}")]
    },
    **{
        f"short {title}": ("brief", [*own, *paragraphs("legal", 3)], own)
        for title in MENU[:3]
        for own in [[title, *paragraphs(title, 1)]]
    },
    "menus": (
        None,
        [*MENU, HEADLINE, *paragraphs("menus"), *MENU],
        [HEADLINE, *paragraphs("menus")],
    ),
    "menu": (None, [*MENU, *paragraphs("menu")], paragraphs("menu")),
    "stanza": (
        None,
        [*(line[:19].strip() for line in verses("stanza")), *paragraphs("stanza")],
        None,
    ),
    "inner": (
        None,
        [*paragraphs("inner")[:3], *MENU, *paragraphs("inner")[3:]],
        paragraphs("inner"),
    ),
    "bar": (
        None,
        [*paragraphs("bar")[:3], " | ".join(MENU), *paragraphs("bar")[3:]],
        paragraphs("bar"),
    ),
    **{
        f"sharing{at}": (None, [*paragraphs(f"s{at}"), *SHARING], paragraphs(f"s{at}"))
        for at in range(3)
    },
    **{f"cake{at}": (None, [*paragraphs("cake"), *INGREDIENTS], None) for at in range(3)},
    **{
        f"leaflet{at}": (
            "drugs",
            [*paragraphs(f"l{at}", 2), *WARNING, *paragraphs(f"{at}l", 2)],
            None,
        )
        for at in range(3)
    },
    **{f"act{at}": ("laws", act(at, "12345"), None) for at in range(3)},
    **{
        f"bill{at}": ("bills", act(f"bill{at}", ["I", "II", "III", "IV", "V"]), None)
        for at in range(3)
    },
    "whole": (
        None,
        [*LINKS, "Jumatatu, 3 Mei 2021", HEADLINE, *paragraphs("whole"), *LINKS[::-1], "© 2021."],
        [HEADLINE, *paragraphs("whole")],
    ),
    "listed": (None, [*paragraphs("listed"), "Timu zilizoshinda ni hizi:", *MENU], None),
    "poem": (None, [*MENU, *verses("poem")], None),
    "first": (None, with_passage("first"), None),
    **{
        name: (None, with_passage("later"), [*own[:2], f"{own[2]} {own[3]}", *own[4:]])
        for name in ("later", "later-copy")
        for own in [paragraphs("later")]
    },
}
RECORDS = [
    record(name, lines, site, date=f"{1950 + at}-01-01")
    for at, (name, (site, lines, _)) in enumerate(PAGES.items())
]
