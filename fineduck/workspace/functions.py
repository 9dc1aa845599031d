"""The text functions in SQL, with the workspace's identifier, tokenizers and bands."""

from functools import cache, lru_cache

import pyarrow as pa

from fineduck.config import languages
from fineduck.workspace import identification
from fineduck.workspace.database import Connection
from fineduck.workspace.folder import Workspace
from fineduck.workspace.tokenizer_choice import TokenizerChoice
from udfs import registry


def register(connection: Connection, workspace: Workspace) -> None:
    choice = cache(lambda: TokenizerChoice.of(workspace))

    model = cache(lambda: identification.model_of(workspace).or_builtin())

    @lru_cache(4096)
    def tokenizer_of(name: str) -> str:
        return choice()(languages.resolve(name, [name] if languages.is_label(name) else ()))

    def identify(texts: pa.Array) -> list[tuple[str, float]]:
        from udfs.scripts import scripts_of

        return [
            identity[:2] for identity in identification.identify(model(), texts, scripts_of(texts))
        ]

    registry.register(
        connection, registry.Choices(tokenizer_of, identify, workspace.settings.dedup.banding)
    )
