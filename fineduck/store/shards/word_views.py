"""Queries for the three dbt sources in a signals file. `word_blocks` says how their words are stored."""

from fineduck.base.sql_files import SqlFiles

SQL = SqlFiles(__file__)
BLOCK = {
    "block_doc_keys": "uuid[]",
    "block_spelled": "varchar[]",
    # The hashes of so many of the spelled words are left out, and made when they are read.
    "block_unhashed": "bigint",
    "block_hashes": "ubigint[]",
    "block_words": "bigint[][]",
    "block_counts": "integer[][]",
    "block_parts": "bigint[][]",
}


def query(source: str, stored: str) -> str:
    """Return a query for `signals`, `document_words` or `vocabulary`, given one for the stored rows."""
    if source == "signals":
        return f"select * exclude ({', '.join(BLOCK)}) from ({stored})"
    return f"with stored as ({stored}), blocks as ({SQL['word_blocks']}) from ({SQL[source]})"
