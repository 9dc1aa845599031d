from fineduck.config import seeds
from fineduck.dbt import project
from fineduck.extract.tables.rows import read_rows


def test_packaged_seeds_read_as_a_copy_of_them_would():
    for name in project.nodes("seed"):
        assert seeds.packaged(name) == [row for _, row in read_rows(str(seeds.Seeds().path(name)))]
