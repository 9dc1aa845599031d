"""The user's cache gives back a value only if it is current and whole."""

from fineduck.udfs.runtime.cache import cached


def test_a_cached_value_is_made_again_only_if_outdated_or_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / name)
    assert cached("value", 1, lambda: "first") == "first"
    assert cached("value", 1, lambda: "second") == "first"
    (path,) = [path for path in tmp_path.glob("*/value-*") if not path.suffix]
    path.write_bytes(path.read_bytes().replace(b"first", b"frost"))
    assert cached("value", 1, lambda: "third") == "third"
    assert cached("value", 2, lambda: "fourth") == "fourth"


def test_a_value_is_made_where_it_cannot_be_cached(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "file" / name)
    assert cached("value", 1, lambda: "made") == "made"
