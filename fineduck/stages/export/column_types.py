"""A kept column in a form that the file's format and `datasets` can both hold."""

from typing import Any

from duckdb.sqltypes import DuckDBPyType

from fineduck.store.database import quoted

# A dtype of `datasets`, or {"list": Type}, or {"struct": [[name, Type], ...]}.
Type = Any

_PLAIN = {
    "boolean": "bool",
    **{
        f"{sign}{name}": f"{sign}int{bits}"
        for sign in ("", "u")
        for name, bits in (("tinyint", 8), ("smallint", 16), ("integer", 32), ("bigint", 64))
    },
    "float": "float32",
    "double": "float64",
    "date": "date32",
    "timestamp": "timestamp[us]",
    "timestamp_s": "timestamp[s]",
    "timestamp_ms": "timestamp[ms]",
    "timestamp_ns": "timestamp[ns]",
    "timestamp with time zone": "timestamp[us, tz=UTC]",
    "time": "time64[us]",
    "blob": "binary",
}


def converted(value: str, kind: DuckDBPyType, is_json: bool, depth: int = 0) -> tuple[str, Type]:
    """Return the SQL that converts the expression `value`, and the type that a reader gives it."""
    item = f"item_{depth}"
    if kind.id in {"list", "array"}:
        inner, of = converted(item, _children(kind)[0][1], is_json, depth + 1)
        return f"list_transform({value}, lambda {item}: {inner})", {"list": of}
    if kind.id == "map":
        inner, of = _struct(item, kind, is_json, depth + 1)
        return f"list_transform(map_entries({value}), lambda {item}: {inner})", {"list": of}
    if kind.id == "struct":
        return _struct(value, kind, is_json, depth)
    dtype = _PLAIN.get(kind.id)
    if kind.id == "decimal":
        dtype = "decimal128({precision}, {scale})".format_map(dict(kind.children))
    if dtype is None:
        return f"{value}::varchar", "string"
    return _for_json(value, dtype) if is_json else (value, dtype)


def _children(kind: DuckDBPyType) -> list[Any]:
    return list(kind.children)


def _struct(value: str, kind: DuckDBPyType, is_json: bool, depth: int) -> tuple[str, Type]:
    fields = {
        name: converted(f"({value}).{quoted(name)}", inner, is_json, depth)
        for name, inner in _children(kind)
    }
    packed = ", ".join(f"{quoted(name)} := {sql}" for name, (sql, _) in fields.items())
    return (
        f"if({value} is null, null, struct_pack({packed}))",
        {"struct": [[name, of] for name, (_, of) in fields.items()]},
    )


def _for_json(value: str, dtype: str) -> tuple[str, Type]:
    if dtype == "binary":
        return f"to_base64({value})", "string"
    if dtype.startswith("float"):
        return f"if(isfinite({value}), {value}, null)", dtype
    if dtype.startswith("timestamp"):
        return f"replace({value}::varchar, ' ', 'T')", dtype
    # `datasets` casts a string to any of these but a time. As numbers, they would lose digits.
    if dtype.startswith(("date", "decimal", "uint64", "time")):
        return f"{value}::varchar", "string" if dtype.startswith("time") else dtype
    return value, dtype
