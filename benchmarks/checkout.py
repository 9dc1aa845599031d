"""A copy of fineduck itself, to run with other code or weights."""

import shutil
from pathlib import Path

ROOT = Path(__file__).parents[1]
PARTS = ("extract", "udfs", "fineduck", "models", "macros", "seeds", "tests/dbt")


def copy_checkout(folder: Path, *more: str) -> None:
    """`more` names folders to copy beside those that the product needs."""
    for part in (*PARTS, *more):
        shutil.copytree(ROOT / part, folder / part, symlinks=True)
    for name in ("dbt_project.yml", "profiles.yml"):
        shutil.copy(ROOT / name, folder)
