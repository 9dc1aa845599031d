"""The SQL files of this package, and the reference text that ablations and fertility share."""

from fineduck.base.sql_files import SqlFiles
from fineduck.store import database
from fineduck.store.database import Connection, set_variables
from fineduck.store.shards.listing import Shards

SQL = SqlFiles(__file__)


def reference_texts(
    connection: Connection, shards: Shards, language: str, most_bytes: int, most_characters: int
) -> list[str]:
    """Return up to `most_characters` of each of some documents, about `most_bytes` in all."""
    held = shards.holding([language], "reference")
    files = [shard.file(shards.workspace, "documents") for shard in held]
    query = database.files_query(files, {"doc_key": "uuid", "text": "varchar"})
    connection.execute(f"create or replace temporary view reference_documents as {query}")
    set_variables(connection, language=language, bytes=most_bytes, characters=most_characters)
    return [text for (text,) in connection.execute(SQL["reference"]).fetchall()]
