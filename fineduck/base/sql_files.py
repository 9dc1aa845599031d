"""A package's queries, each a file under its `sql/` folder."""

from pathlib import Path


class SqlFiles:
    def __init__(self, module_file: str) -> None:
        self.folder = Path(module_file).with_name("sql")

    def __getitem__(self, name: str) -> str:
        return (self.folder / f"{name}.sql").read_text("utf-8")

    def within(self, folder: str) -> dict[str, str]:
        names = sorted(path.stem for path in (self.folder / folder).glob("*.sql"))
        return {name: self[f"{folder}/{name}"] for name in names}
