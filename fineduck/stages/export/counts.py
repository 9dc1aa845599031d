"""What an export counts in the rows that it writes, and the card's sections on that."""

from collections import Counter
from collections.abc import Iterable, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from fineduck.stages.export.card import markdown
from fineduck.store.outputs.folder import Parts

# Each field of `finish_document`'s counts, and what one and several of them are called.
MASKED = {
    "emails": ("e-mail address", "e-mail addresses"),
    "ip_addresses": ("IP address", "IP addresses"),
    "phones": ("phone number", "phone numbers"),
    "ibans": ("IBAN", "IBANs"),
    "cards": ("card number", "card numbers"),
    "identity_numbers": ("identity number", "identity numbers"),
    "passwords": ("password", "passwords"),
}
_ALWAYS_MASKED = ("emails", "ip_addresses")
_NO_TOKENS = (
    "These are words, as each language's tokenizer splits them. No subword tokenizer was named."
)


def of_rows(rows: pa.RecordBatch, tokens: pa.Array | None) -> Counter[str]:
    """A document counts once, however many copies of it are written."""
    is_first = rows["is_first_copy"]
    masked = rows["masked"].filter(is_first)
    summed = {"documents": is_first, **{kind: masked.field(kind) for kind in MASKED}}
    if tokens is not None:
        summed["tokens"] = tokens.filter(is_first)
        summed["rehydrated_tokens"] = pc.multiply(tokens, rows["weight"]).filter(is_first)
    counts = {name: pc.sum(values, min_count=0).as_py() for name, values in summed.items()}
    return Counter(counts | {"rows": len(rows)})


def total(counts: Iterable[Mapping[str, int]]) -> Counter[str]:
    found: Counter[str] = Counter()
    for each in counts:
        found.update(each)
    return found


def _of(parts: Parts, group: str) -> dict[str, dict[str, int]]:
    """Return the counts of each language that has `kept`, or `removed`, rows."""
    found = {language: part.get("counts", {}).get(group) for language, part in parts.items()}
    return {language: counts for language, counts in sorted(found.items()) if counts}


def tokens_section(parts: Parts) -> str:
    kept = _of(parts, "kept")
    tokenizers = {parts[language]["tokenizer"] for language in kept}
    name = tokenizers.pop() if len(tokenizers) == 1 else None
    unit = "tokens" if name else "words"
    keys = ("documents", unit, f"rehydrated_{unit}")
    rows = [*kept.items(), ("all", total(kept.values()))]
    return markdown.paragraphs(
        f"Tokens are counted by {markdown.text(name)}, without special tokens."
        if name
        else _NO_TOKENS,
        markdown.table(
            ["language", "documents", unit, f"{unit}, rehydrated"],
            [(language, *(counts[key] for key in keys)) for language, counts in rows],
        ),
    )


def masking_section(parts: Parts) -> str:
    rows: list[list[object]] = []
    for group, suffix, whole in (("kept", "", "all"), ("removed", "_removed", "all removed")):
        own = {
            language + suffix: {
                kind: counts[kind]
                for kind in (MASKED if parts[language]["is_masked_widely"] else _ALWAYS_MASKED)
                # An earlier export knew fewer kinds.
                if kind in counts
            }
            for language, counts in _of(parts, group).items()
        }
        for name, counts in [*own.items(), (whole, total(own.values()))] if own else []:
            rows.append([name, *(counts.get(kind, "not masked") for kind in MASKED)])
    return markdown.paragraphs(
        "How many of each were replaced by a placeholder. A document counts once, whatever its weight.",
        markdown.table(["subset", *(several for _, several in MASKED.values())], rows),
    )


def masking_note(parts: Parts) -> str:
    kept, removed = (total(_of(parts, group).values()) for group in ("kept", "removed"))
    found = [f"{kept[kind]:,} {MASKED[kind][kept[kind] != 1]}" for kind in MASKED if kept[kind]]
    others = sum(removed[kind] for kind in MASKED)
    return f"Masked {markdown.listed(found) or 'nothing'} in the kept documents" + (
        f", and {others:,} in the removed ones." if others else "."
    )
