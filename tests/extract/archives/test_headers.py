"""Heads are read as warcio reads them."""

import random
from io import BytesIO

from warcio.statusandheaders import StatusAndHeadersParser

from fineduck.extract.archives.headers import read_head

PARTS = [b"A", b"a", b"b", b":", b": ", b" ", b"\t", b"\r\n", b"\n", b"\r", b"\xa0", "é".encode()]


def test_any_head_has_the_fields_and_the_end_that_warcio_finds():
    chance = random.Random(0)
    for _ in range(5000):
        block = b"HTTP/1.1 200 OK\r\n" + b"".join(chance.choices(PARTS, k=30))
        theirs = StatusAndHeadersParser([], verify=False).parse(stream := BytesIO(block))
        ours = read_head(block)
        assert (ours.fields, ours.size) == (theirs.headers, stream.tell()), block
        assert ours.named.get("a") == theirs.get_header("a")
