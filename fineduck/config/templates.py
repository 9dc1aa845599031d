"""Jinja's templates, with their compiled code kept in the user's cache."""

import marshal
import sys
from contextlib import suppress
from pathlib import Path
from types import CodeType

import jinja2
import platformdirs
import xxhash

from fineduck.base import storage


def compiled(environment: jinja2.Environment, text: str) -> jinja2.Template:
    return jinja2.Template.from_code(
        environment, _code(environment, text), environment.make_globals(None)
    )


def _code(environment: jinja2.Environment, text: str) -> CodeType:
    key = storage.fingerprint(text, list(environment.extensions), jinja2.__version__, sys.version)
    path = platformdirs.user_cache_path("fineduck") / "templates" / key
    with suppress(OSError):
        seal, _, stored = path.read_bytes().partition(b"\n")
        if seal == _seal(stored):
            found: CodeType = marshal.loads(stored)
            return found
    stored = marshal.dumps(code := environment.compile(text))
    with suppress(OSError), storage.replacing(path, move=Path.replace) as temporary:
        temporary.write_bytes(_seal(stored) + b"\n" + stored)
    return code


def _seal(content: bytes) -> bytes:
    return xxhash.xxh3_64_hexdigest(content).encode()
