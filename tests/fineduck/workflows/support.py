from fineduck.dbt import project
from fineduck.store.queries import query
from fineduck.store.workspace import Workspace


def table_rows(corpus):
    with query.connect(Workspace(corpus.folder)) as connection:
        return {
            name: connection.execute(f"from {name} order by all").fetchall()
            for name in project.built_tables()
        }


def written(corpus):
    files = (corpus.folder / "tables").glob("*/*.parquet")
    return {
        (path.parent.name, path.stem): (path.stat().st_ino, path.stat().st_mtime_ns)
        for path in files
    }


def changed(before, after):
    return {key for key in before.keys() | after.keys() if before.get(key) != after.get(key)}
