"""Fingerprints of fineduck's own code, which is part of what every output is made from."""

import re
from collections.abc import Collection
from functools import cache
from importlib import metadata
from pathlib import Path

from fineduck.base.storage import fingerprint
from fineduck.udfs.runtime.cache import installed, source_of

PACKAGE = Path(__file__).parents[1]


def _versions(libraries: Collection[str]) -> list[str]:
    wanted = {re.sub(r"[-.]", "_", name).lower() for name in libraries}
    return [each for each in installed() if each.partition("-")[0].lower() in wanted]


@cache
def of(*parts: str, libraries: tuple[str, ...] = ()) -> str:
    """Cover some folders or files of the package, such as `udfs`, for an output that is costly."""
    return fingerprint([source_of(PACKAGE / part) for part in parts], _versions(libraries))


def modules(folder: str, but: Collection[str]) -> list[str]:
    """Return a folder's modules as parts for `of`. A new module is covered without being named."""
    paths = sorted((PACKAGE / folder).glob("[!.]*.py"))
    return [f"{folder}/{path.name}" for path in paths if path.stem not in but]


@cache
def everything() -> str:
    """Cover the whole package and the libraries that it requires."""
    required = [each for each in metadata.requires("fineduck") or () if "extra ==" not in each]
    return of("", libraries=tuple(re.split(r"[^\w.-]", each)[0] for each in required))
