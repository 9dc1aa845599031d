"""The text functions in SQL, with the workspace's identifier, tokenizers and bands."""

from functools import cache, lru_cache

import pyarrow as pa

from fineduck.config import languages
from fineduck.store.database import Connection
from fineduck.store.shards import identification, lessons
from fineduck.store.shards.tokenizer_choice import TokenizerChoice
from fineduck.store.workspace import Workspace
from fineduck.udfs import registry


def register(connection: Connection, workspace: Workspace) -> None:
    choice = cache(lambda: TokenizerChoice.of(workspace))

    model = cache(lambda: identification.model_of(workspace).or_builtin())

    @lru_cache(4096)
    def label_of(name: str) -> str:
        return languages.resolve(name, [name] if languages.is_label(name) else ())

    def identify(texts: pa.Array) -> list[tuple[str, float]]:
        from fineduck.udfs.language.scripts import scripts_of

        return [
            identity[:2] for identity in identification.identify(model(), texts, scripts_of(texts))
        ]

    choices = registry.Choices(
        lambda name: choice()(label_of(name)),
        identify,
        workspace.settings.dedup.banding,
        cache(lambda: lessons.of(workspace)),
        label_of,
    )
    registry.register(connection, choices)
