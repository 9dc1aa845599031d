"""A mix's tokenizer: the one that is named, or else one trained on the corpus."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import pyarrow.compute as pc
from tokenizers import Tokenizer

from fineduck.base import code, hub, storage
from fineduck.base.errors import FineduckError, suggestion
from fineduck.base.messages import note
from fineduck.base.workers import Workers
from fineduck.sources.benchmarks.held_out import Screen
from fineduck.stages.mix import encoding
from fineduck.store.database import Connection
from fineduck.store.outputs import finishing, texts
from fineduck.udfs.tokenizers.subwords import Subwords

TRAINED = "trained on the corpus"


def named(name: str | None, end_token: str | None) -> tuple[str, Subwords | None]:
    """Return a name that reveals no local path, and the tokenizer, or None if one must be trained."""
    if not name or name.lower() == "none":
        if end_token:
            raise FineduckError("--end-token goes with --subword-tokenizer. Name that too.")
        return TRAINED, None
    name = os.path.expanduser(name)
    if not os.path.exists(name) and (name.lower().endswith(".json") or os.path.isabs(name)):
        raise FineduckError(f"there is no file {name}. Give a tokenizer.json, or a hub model.")
    tokenizer = hub.subword_tokenizer(name)
    if end_token and tokenizer.token_to_id(end_token) is None:
        added = [token.content for token in tokenizer.get_added_tokens_decoder().values()]
        hint = suggestion(end_token, added) if added else "Leave out --end-token to add one."
        raise FineduckError(f"{name} has no token {end_token}. {hint}")
    words = Subwords(tokenizer, end_token)
    if words.is_end_new:
        note(
            f"Warning: {name} has none of the usual end tokens, so {words.end_token} is added as "
            f"id {words.end}. To use one of its own, name that with --end-token."
        )
    return Path(name).resolve().name if os.path.exists(name) else name, words


def trained(
    connection: Connection, workers: Workers, folder: Path, wider: bool, screen: Screen | None
) -> Subwords:
    """Train on texts that validation cannot take. The last result is cached in `folder`."""
    reach = encoding.MOST_ENTRIES * encoding.BYTES_PER_ENTRY
    turns = f"from int_mix_turns where not is_candidate and (is_first or bytes_before < {reach})"
    wanted = f"select *, true as is_edited {turns}"
    listed = f"select doc_key, final_hash from ({wanted}) order by bytes_before"
    made_from = storage.fingerprint(
        connection.execute(listed).fetchall(), wider, screen and screen.stamp, code.everything()
    )
    path = folder / f"{made_from}.json"
    with suppress(FineduckError):
        if path.exists():
            return Subwords(hub.subword_tokenizer(str(path)))
    note("No --subword-tokenizer is given, so one is trained on the corpus.")
    finished = (
        finishing.finished(rows, wider)
        for rows in texts.bounded(connection, wanted, encoding.JOB_BYTES)
    )
    clean = (rows.filter(pc.invert(encoding.overlapping(screen, rows))) for rows in finished)
    sample = [text for rows in clean for text in rows["text"].to_pylist()]
    ((_, (made,)),) = workers.map(encoding.trained, encoding.trained, [(None, [sample])])
    shutil.rmtree(folder, ignore_errors=True)
    storage.write_text(path, made)
    return Subwords(Tokenizer.from_str(made))
