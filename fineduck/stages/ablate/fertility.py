"""How finely subword tokenizers cut each language's reference text."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa
from tokenizers import Tokenizer

from fineduck.base import hub
from fineduck.base.errors import FineduckError
from fineduck.base.messages import note, some
from fineduck.config import languages
from fineduck.sources import stamps
from fineduck.stages.ablate.queries import reference_texts
from fineduck.store import database
from fineduck.store.queries import warehouse
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace
from fineduck.udfs import tokenizers
from fineduck.udfs.tokenizers import subwords

SAMPLE_BYTES = 2_000_000
MOST_CHARACTERS = 20_000


@dataclass(frozen=True)
class Fertility:
    """`fertility` is tokens per word. Unknown tokens lower it unfairly, since each may stand for a whole word."""

    language: str
    subword_tokenizer: str
    words: int
    fertility: float
    continued_share: float
    unknown_share: float


def fertility(workspace: Workspace, models: Sequence[str], names: Sequence[str]) -> list[Fertility]:
    shards = Shards(workspace)
    present = shards.languages("reference")
    missing = sorted({languages.resolve(name, present) for name in names} - set(present))
    if missing or not present:
        raise FineduckError(
            f"the workspace has no reference{f' in {some(missing)}' if missing else ''}. Add one with "
            "`fineduck ingest --reference PATH` or `fineduck reference wikipedia`."
        )
    chosen = languages.choose(names, present)
    stamps.require_current(shards, chosen)
    if not models:
        raise FineduckError("there is nothing to measure. Name a subword tokenizer.")
    loaded = {model: hub.subword_tokenizer(model) for model in models}
    unknowns = {model: _unknown_id(tokenizer) for model, tokenizer in loaded.items()}
    rows = []
    with database.connect(workspace) as connection:
        warehouse.attach(connection, shards)
        for label in chosen:
            texts = reference_texts(connection, shards, label, SAMPLE_BYTES, MOST_CHARACTERS)
            if not texts:
                note(f"Warning: cleaning leaves nothing of the reference in {label}.")
                continue
            split = tokenizers.load(shards.treatments("reference")[label]["tokenizer"])
            words = split(pa.array(texts, pa.large_string())).to_lists().to_pylist()
            spans, count = list(map(subwords.word_spans, texts, words)), sum(map(len, words))
            for model, tokenizer in loaded.items():
                cuts = subwords.cuts(tokenizer, unknowns[model], texts, spans)
                shares = (
                    cuts.tokens / count,
                    cuts.continued_words / max(cuts.words, 1),
                    cuts.unknown_tokens / max(cuts.tokens, 1),
                )
                rows.append(Fertility(label, model, count, *(round(each, 4) for each in shares)))
    return rows


def _unknown_id(tokenizer: Tokenizer) -> int | None:
    model = json.loads(tokenizer.to_str())["model"]
    found = (
        tokenizer.token_to_id(model["unk_token"]) if model.get("unk_token") else model.get("unk_id")
    )
    return None if found is None else int(found)
