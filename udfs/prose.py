"""What a text's pieces add up to: how much of it is prose, and the marks that repairs are chosen by."""

import polars as pl

from udfs.pieces import COUNTS

# A shorter line is a fragment, unless it is a sentence.
FULL_LINE = 40
# A line of this size was wrapped, if the next one starts in lower case.
LEAST_WRAPPED = 30
LONGEST_VERSE = 60

# What a line is, by its first character.
_FORMS = {
    **dict.fromkeys(map(ord, "-–—*•·▪●◦0123456789"), "item"),
    **dict.fromkeys(map(ord, "\"'“”„‘«»「『"), "speech"),
}

_row, _size, _letters = pl.col("row"), pl.col("size"), pl.col("letters")
_ends_line, _ends_sentence = pl.col("ends_line"), pl.col("ends_sentence")


def _numbered(is_last: pl.Expr) -> pl.Expr:
    """Number the groups of pieces that end where this holds."""
    return is_last.shift(1, fill_value=True).cum_sum().set_sorted()


def _with_sentences(pieces: pl.DataFrame) -> pl.DataFrame:
    """Add how far each piece's sentence counts as `prose`: 1, a half or 0.

    It counts if it is no row of a table and is not mostly capitalized: whole if it ends as a sentence
    does, and half if it is cluttered, trails off or is merely long. A line that ends in an
    ellipsis is taken for a teaser.
    """
    goes_on = (_row == _row.shift(-1)) & pl.col("starts_lower").shift(-1) & (_size >= LEAST_WRAPPED)
    numbered = pieces.with_columns(
        sentence=_numbered(_ends_sentence | (_ends_line & ~goes_on.fill_null(False)))
    )
    sentences = numbered.group_by("sentence", maintain_order=True).agg(
        pl.col(COUNTS).sum(),
        pl.col("ends_sentence", "pauses", "trails_off", "ends_line").last(),
        pl.col("is_unspaced", "is_code").any(),
    )
    is_running = (2 * pl.col("capitalized") < pl.col("words")) & (pl.col("bars") < 2)
    # Thai and its neighbours have no mark to miss.
    is_marked = (
        _ends_sentence | pl.col("pauses") | (pl.col("is_unspaced") & (_size >= LONGEST_VERSE))
    )
    # Clause upon clause in small letters is a paragraph that only lacks its last stop.
    is_marked |= (
        (_size >= 4 * FULL_LINE)
        & pl.col("commas").is_between(2, _size / 30)
        & (10 * pl.col("capitalized") < pl.col("words"))
        & (_letters > 0.72 * _size)
    )
    # Menus that lost their spaces, or dates and prices. Zulu has one such capital in many a sentence.
    is_cluttered = (pl.col("glued") >= 2) | ((5 * pl.col("signs") > _letters) & ~pl.col("is_code"))
    weight = (
        pl.when(pl.col("trails_off"))
        .then(0.5 * ~_ends_line)
        .when(is_marked & ~is_cluttered)
        .then(1.0)
        .otherwise(0.5 * (is_marked | (_size >= FULL_LINE)))
    )
    weights = sentences.select(prose=weight * is_running)
    return numbered.hstack(weights[numbered["sentence"] - 1])


def _per_text(grouped: pl.DataFrame, texts: int) -> pl.DataFrame:
    rows = pl.DataFrame({"row": pl.int_range(texts, dtype=pl.Int32, eager=True)})
    return rows.join(grouped, on="row", how="left", maintain_order="left").drop("row")


def totals(pieces: pl.DataFrame, texts: int) -> pl.DataFrame:
    """Return each text's `COUNTS`, and its letters in prose, in fragments and before an ellipsis."""
    is_line = _ends_line & _ends_line.shift(1, fill_value=True)
    # A headline needs no stop, and would weigh on a short article.
    is_headline = (
        is_line & _row.is_first_distinct() & ~_row.is_last_distinct() & (_size < 3 * FULL_LINE)
    )
    prose = (
        pl.when(is_headline)
        .then(pl.max_horizontal("prose", pl.col("prose").shift(-1)))
        .otherwise("prose")
    )
    sums = (
        _with_sentences(pieces)
        .with_columns(prose=prose)
        .with_columns(is_short=is_line & (_size < FULL_LINE))
        .group_by("row")
        .agg(
            pl.col(COUNTS).sum(),
            prose_letters=(_letters * pl.col("prose")).sum(),
            fragment_letters=(_letters * (pl.col("is_short") & (pl.col("prose") == 0))).sum(),
            trailing_letters=(_letters * pl.col("trails_off")).sum(),
        )
    )
    return _per_text(sums, texts).fill_null(0)


def marks(pieces: pl.DataFrame, texts: int) -> pl.DataFrame:
    """Return each text's `line_marks` and `sentence_marks`, with places as SQL counts them."""
    placed = _with_sentences(pieces).with_columns(
        first_character=pl.col("start") + 1, last_character="end", line=_numbered(_ends_line)
    )
    lines = placed.group_by("line", maintain_order=True).agg(
        pl.col("row", "first_character").first(),
        pl.col("last_character").last(),
        pl.col("hash", "size").sum(),
        form=pl.when(pl.col("bars").sum() > 0)
        .then(pl.lit("row"))
        .when(pl.col("is_code").any())
        .then(pl.lit("code"))
        .otherwise(pl.col("opening").first().replace_strict(_FORMS, default=None)),
        is_label=~(_ends_sentence | pl.col("pauses") | pl.col("has_digit")).any()
        & ~pl.col("starts_lower").first(),
        leads_on=pl.col("pauses").last(),
    )
    # A verse ends as a sentence does, but its line is short.
    in_paragraph = (pl.col("prose") > 0) & (_size.sum().over("line") >= LONGEST_VERSE)
    shared = ["hash", "first_character", "last_character", "size"]
    lists = {
        "line_marks": (lines, [*shared, "form", "is_label", "leads_on"]),
        "sentence_marks": (placed.with_columns(is_prose=in_paragraph), [*shared, "is_prose"]),
    }
    return pl.concat(
        [
            _per_text(rows.group_by("row").agg(pl.struct(fields).alias(name)), texts)
            for name, (rows, fields) in lists.items()
        ],
        how="horizontal",
    )
