"""Rewrites language_codes.csv and language_tree.csv from qwanqwa (the `seeds` extra)."""

import csv
from itertools import pairwise
from pathlib import Path

import qq

FOLDER = Path(__file__).parent
# A language of more countries than this is not named by any one of them.
MOST_REGIONS = 3
# FineWeb2 files Persian under its macrolanguage, which has no place in the tree.
SAME_PLACE = {"fas": "pes", "srd": "src", "doi": "dgo", "kpe": "xpe"}


def write(name: str, header: str, rows: list[tuple[str | None, ...]]) -> None:
    with (FOLDER / name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([header.split(), *rows])


def main() -> None:
    languages = {
        each.iso_639_3: each for each in qq.Database.load().all_languoids if each.iso_639_3
    }
    codes: list[tuple[str | None, ...]] = []
    parents: dict[str, str] = {}
    for code, language in sorted(languages.items()):
        ancestors = languages[SAME_PLACE.get(code, code)].family_tree
        path = [code, *(each.iso_639_3 or each.glottocode or each.id for each in ancestors)]
        parents.update(pairwise(path))
        regions = sorted({region.name.split(",")[0] for region in language.regions if region.name})
        codes.append(
            (
                code,
                language.name,
                language.endonym if language.endonym != language.name else None,
                ancestors[-1].name if ancestors else None,
                " ".join(
                    sorted({language.iso_639_1 or code, language.iso_639_2b or code} - {code})
                ),
                " ".join(script.iso_15924 for script in language.canonical_scripts),
                language.wikipedia.code if language.wikipedia else None,
                ";".join(regions) if len(regions) <= MOST_REGIONS else None,
            )
        )
    write(
        "language_codes.csv",
        "code name endonym family other_codes scripts wikipedia regions",
        codes,
    )
    write("language_tree.csv", "node parent", sorted(parents.items()))


if __name__ == "__main__":
    main()
