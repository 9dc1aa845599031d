"""The wider masking on real documents: planted numbers found, its time, and maskings to read."""

import hashlib
import random
import re
import sys
import time
from collections.abc import Iterator

import polars as pl

from benchmarks import data, planted, timing
from fineduck.udfs.edits.finishing import finish_documents, mended
from fineduck.udfs.masking import KINDS, numbers, passwords, phones
from fineduck.udfs.masking.emails import EMAIL
from fineduck.udfs.masking.ips import IPV4, IPV6

UNSEEN = ["hplt3_labelled", "dclm_human", "ginco_slovene", "japanese_web", "macocu_audit"]


def finished(documents: pl.DataFrame, wider: bool = True) -> pl.DataFrame:
    columns = documents.select("text", pl.col("url").cast(pl.String), "language", wider=wider)
    result = finish_documents(*(column.to_arrow() for column in columns))
    return pl.Series(result).struct.unnest().unnest("masked")


def documents() -> pl.DataFrame:
    """Each distinct text, in one of four parts. The rules were written on those that are not `held_out`."""
    files = sorted(data.SHARED.glob("web/*.parquet"))
    frame = pl.concat(pl.read_parquet(f, columns=["id", "text", "url", "language"]) for f in files)
    frame = frame.unique("text", keep="first", maintain_order=True)
    parts = pl.Series([hashlib.sha256(each.encode()).digest()[0] % 4 for each in frame["id"]])
    return frame.with_columns(
        pl.col("language").replace(data._FINEWEB2_LABELS), part=parts, held_out=parts % 2 == 1
    )


def _gap(neighbour: str, country: planted.Country) -> str:
    """Unspaced scripts, too, keep a number apart from another, and from Latin text."""
    return " " if neighbour.isascii() or neighbour.isdigit() else country.space


def plant(hosts: pl.DataFrame, each: int, seed: int = 0) -> pl.DataFrame:
    """Put one number at a random space of each of so many documents a country."""
    chance, rows = random.Random(seed), []
    for name, country in planted.COUNTRIES.items():
        texts = hosts.filter(language=country.language)["text"].str.head(1000)
        texts = texts.filter(texts.str.contains(" "))
        for _ in range(each):
            kind = chance.choice(["phones"] * 4 + ["cards", "ibans" if country.iban else "cards"])
            if kind == "cards":
                number = planted.card(chance)
            else:
                number = (planted.phone if kind == "phones" else planted.iban)(country, chance)
            if chance.random() < 0.4:
                number = planted.in_own_digits(number, country)
            cue = chance.choice(country.cues) if kind == "phones" and chance.random() < 0.5 else ""
            url = chance.choice([None, f"https://www.example.{country.domain}/page"])
            text = texts[chance.randrange(len(texts))]
            place = chance.choice([found.start() for found in re.finditer(" ", text)])
            before, after = text[:place], text[place + 1 :]
            before += _gap(before[-1:], country) + cue
            after = _gap(after[:1], country) + after
            rows.append((name, kind, bool(cue), url, country.language, before, number, after))
    names = ["country", "kind", "cued", "url", "language", "before", "number", "after"]
    return pl.DataFrame(rows, names, orient="row", infer_schema_length=None)


def found(plants: pl.DataFrame) -> pl.DataFrame:
    """A number is found if the text is the one that its replacement would have given."""
    replacement = pl.col("kind").replace_strict(numbers.REPLACEMENTS)
    got, wanted = (
        finished(plants.with_columns(text=pl.concat_str("before", middle, "after")))["text"]
        for middle in ("number", replacement)
    )
    return plants.with_columns(found=got == wanted)


def seconds(frame: pl.DataFrame, wider: bool) -> float:
    # Or a second run would remember every number.
    phones._valid.cache_clear()
    start = time.process_time()
    finished(frame, wider)
    return time.process_time() - start


def maskings(frame: pl.DataFrame) -> Iterator[tuple[str, str]]:
    """Yield the language and context of every masking, by matching each line to what it was."""
    placeholders = [EMAIL, IPV4, IPV6, passwords.REDACTED, *numbers.REPLACEMENTS.values()]
    placeholder = re.compile("|".join(map(re.escape, placeholders)))
    originals = {EMAIL: r"(\S+@\S+?)", phones.PHONE: r"(\W{0,4}\d(?:[^\d+]{0,4}\d){6,}?)"}
    result = finished(frame)
    is_masked = result.select(pl.sum_horizontal(KINDS) > 0).to_series()
    frame, result = frame.filter(is_masked), result.filter(is_masked)
    olds = mended(frame["text"].to_arrow()).to_pylist()
    for old, new, language in zip(olds, result["text"], frame["language"], strict=True):
        offset = 0
        for line, masked in zip(old.split("\n"), new.split("\n"), strict=True):
            pieces = re.split(f"({placeholder.pattern})", masked)
            pieces[::2] = map(re.escape, pieces[::2])
            pieces[1::2] = (originals.get(each, "(.+?)") for each in pieces[1::2])
            whole = re.fullmatch("".join(pieces), line)
            # A password goes without a placeholder.
            for start, end in whole.regs[1:] if whole else [(0, len(line))]:
                start, end = offset + start, offset + end
                if not placeholder.fullmatch(old, start, end):
                    shown = (
                        f"{old[max(0, start - 50) : start]}«{old[start:end]}»{old[end : end + 25]}"
                    )
                    yield language, shown.replace("\n", "¶")
            offset += len(line) + 1
    for old, new, language in zip(frame["url"], result["url"], frame["language"], strict=True):
        if old != new:
            yield language, f"«{old}» becomes {new}"


def read() -> None:
    """Print 200 maskings of the web documents that no rule was written or mended on."""
    names = [f"judged/{name}" for name in UNSEEN] + ["languages/hplt3_unlabelled"]
    parts = (pl.read_parquet(data.SHARED / f"{name}.parquet") for name in names)
    frame = pl.concat(
        (each.select(pl.col("^(text|url|language)$")) for each in parts), how="diagonal_relaxed"
    )
    frame = frame.unique("text", maintain_order=True).join(
        documents(), on="text", how="anti", maintain_order="left"
    )
    pool = list(maskings(frame.with_columns(pl.col("language").replace(data._FINEWEB2_LABELS))))
    print(f"200 of {len(pool):,}, in {len(frame):,} documents:")
    print(*("\t".join(row) for row in random.Random(0).sample(pool, 200)), sep="\n")


def main() -> None:
    frame = documents()
    # The first run with the wider masking also loads the libraries.
    times = [(seconds(frame, False), seconds(frame, True)) for _ in range(3)]
    timing.print_table(
        f"Finishing {len(frame):,} documents, CPU seconds",
        ["addresses only", "wider", "ratio"],
        [(f"{plain:.2f}", f"{wider:.2f}", f"{wider / plain:.2f}") for plain, wider in times],
    )
    timing.print_table("Masked", KINDS, finished(frame).select(KINDS).sum().rows())
    plants = found(plant(frame.filter("held_out"), 600, seed=1))
    is_phone = pl.col("kind") == "phones"
    columns = {
        "phones, with a cue": is_phone & pl.col("cued"),
        "without": is_phone & ~pl.col("cued"),
        "without a cue or URL": is_phone & ~pl.col("cued") & pl.col("url").is_null(),
        "IBANs": pl.col("kind") == "ibans",
        "cards": pl.col("kind") == "cards",
        "all": pl.col("kind").is_not_null(),
    }
    shares = (
        pl.concat([plants, plants.with_columns(country=pl.lit("all"))])
        .group_by("country", maintain_order=True)
        .agg(**{name: pl.col("found").filter(rows).mean() for name, rows in columns.items()})
    )
    timing.print_table(
        "Planted numbers found",
        shares.columns,
        [(name, *("" if s is None else f"{s:.1%}" for s in rest)) for name, *rest in shares.rows()],
    )


if __name__ == "__main__":
    read() if sys.argv[1:2] == ["read"] else main()
