"""Files from the Hugging Face hub, without telemetry."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from fineduck.base.errors import FineduckError
from fineduck.udfs import ModelError

if TYPE_CHECKING:
    from tokenizers import Tokenizer


def is_no_path(written: str, home: Path) -> bool:
    """Tell the name of a hub model or a dump from a path, also one whose file is missing."""
    is_path = written.startswith(("/", ".", "~")) or written.endswith((".json", ".safetensors"))
    return not (is_path or os.path.exists(home / written))


@contextmanager
def reaching(what: str, remedy: str, is_local: bool = False) -> Iterator[None]:
    """The hub's clients raise many types, in messages of many lines."""
    from huggingface_hub import constants

    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        yield
    except (FineduckError, ModelError):
        raise
    except Exception as error:
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:160].rstrip(".")
        action = f"load {what}" if is_local else f"get {what} from the Hugging Face hub"
        raise FineduckError(f"cannot {action} ({cause}). {remedy}") from error


def download(repository: str, file: str, remedy: str, revision: str | None = None) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    with reaching(f"{repository}/{file}", remedy):
        cached = try_to_load_from_cache(repository, file, revision=revision)
        if isinstance(cached, str):
            return cached
        return hf_hub_download(repository, file, revision=revision)


def subword_tokenizer(name: str) -> "Tokenizer":
    """Load a `tokenizer.json`, a folder that holds one, or a hub model's, to count whole texts."""
    from tokenizers import Tokenizer

    path = os.path.join(name, "tokenizer.json") if os.path.isdir(name) else name
    if not os.path.isfile(path):
        if not is_no_path(name, Path.cwd()):
            raise FineduckError(
                f"the subword tokenizer {path} does not exist. Name another with --subword-tokenizer."
            )
        path = download(name, "tokenizer.json", "Give a model that has one, or the file's path.")
    try:
        tokenizer = Tokenizer.from_file(path)
    except Exception as error:
        raise FineduckError(
            f"{name} is no subword tokenizer ({error}). Give a tokenizer.json."
        ) from error
    tokenizer.no_truncation()
    tokenizer.no_padding()
    # With dropout, a BPE cuts the same text differently each time.
    if getattr(tokenizer.model, "dropout", None):
        tokenizer.model.dropout = None
    return tokenizer
