import json
import os

from tests.extract.support import members, stored
from tests.support import articles, cli_process

# Its tokenizer loads in a moment, and the command needs a process of its own.
HINDI = articles("hin_Deva")


def test_a_hub_data_set_is_streamed(corpus, server, tmp_path):
    archive = b"".join(members(HINDI))
    listed = {"type": "file", "path": "a.warc.gz", "size": len(archive), "oid": "0" * 40}
    server.files = {
        "api/datasets/me/pages": json.dumps({"id": "me/pages"}).encode(),
        "api/datasets/me/pages/tree/main": json.dumps([listed]).encode(),
        "datasets/me/pages/resolve/main/a.warc.gz": archive,
    }
    hub = {"HF_ENDPOINT": server.url, "HF_HOME": str(tmp_path / "hub")}
    result = cli_process("ingest", "hf://datasets/me/pages", "--workers", 1, env=os.environ | hub)
    assert result.returncode == 0, result.stderr
    assert stored(corpus) == sorted(HINDI)
