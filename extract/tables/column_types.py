"""The types of an input's columns, in the form that DuckDB's `from_json` takes.

A type is a name such as BIGINT, a list of one type, or an object of fields and their types.
"""

import re
from functools import reduce
from typing import Any

Type = str | list[Any] | dict[str, Any]
Types = dict[str, Type]

UNKNOWN, TEXT = "NULL", "VARCHAR"
# An object with more keys, or one nested deeper, is read as its JSON text.
MOST_FIELDS = 200
DEEPEST = 8

_SIMPLE = {type(None): UNKNOWN, bool: "BOOLEAN", float: "DOUBLE", str: TEXT}
_HUGE_INTEGER = "DECIMAL(38,0)"
_INTEGER = re.compile(r"U?(TINYINT|SMALLINT|INTEGER|BIGINT)|DECIMAL\(38,0\)")
_NUMBER = re.compile(rf"{_INTEGER.pattern}|FLOAT|DOUBLE|DECIMAL\([\d,]+\)")
# A code such as 007 stays text, and a spreadsheet's #N/A or #DIV/0! is null.
_CELL = re.compile(
    r"(?P<BIGINT>-?(?:0|[1-9]\d{0,17}))|(?P<BOOLEAN>true|false)|(?P<NULL>|na|n/a|nan|null|none|#n/a|#nv|#[a-z/0]+[!?])"
    r"|(?P<DOUBLE>-?(?:(?:0|[1-9]\d*)?\.\d+(?:e[+-]?\d+)?|\de[+-]\d+))",
    re.IGNORECASE | re.ASCII,
)


def of_value(value: object, depth: int = 0) -> Type:
    if simple := _SIMPLE.get(type(value)):
        return simple
    if isinstance(value, int):
        return "BIGINT" if abs(value) < 2**63 else _HUGE_INTEGER if abs(value) < 10**38 else TEXT
    if isinstance(value, list) and depth < DEEPEST:
        if all(type(each) is str for each in value):
            return [TEXT if value else UNKNOWN]
        return [reduce(joined, (of_value(each, depth + 1) for each in value))]
    if isinstance(value, dict) and depth < DEEPEST:
        return struct({str(key): of_value(each, depth + 1) for key, each in value.items()})
    return TEXT


def of_cell(cell: str) -> Type:
    """Infer the type of a CSV cell from how it is written."""
    return str(found.lastgroup) if (found := _CELL.fullmatch(cell.strip())) else TEXT


def struct(fields: Types) -> Type:
    """Return text for fields that DuckDB refuses: unnamed, too many, or equal but for case."""
    names = {name.lower() for name in fields if name and name.isprintable()}
    return (fields if len(names) == len(fields) <= MOST_FIELDS else TEXT) or UNKNOWN


def joined(one: Type, other: Type) -> Type:
    """Return the narrowest type that holds the values of both. Text holds any."""
    if one == other or UNKNOWN in (one, other):
        return other if one == UNKNOWN else one
    if isinstance(one, list) and isinstance(other, list):
        return [joined(one[0], other[0])]
    if isinstance(one, dict) and isinstance(other, dict):
        return struct(merged(one, other))
    if isinstance(one, str) and isinstance(other, str):
        if _INTEGER.fullmatch(one) and _INTEGER.fullmatch(other):
            return _HUGE_INTEGER if {"UBIGINT", _HUGE_INTEGER} & {one, other} else "BIGINT"
        if is_number(one) and is_number(other):
            return "DOUBLE"
    return TEXT


def merged(one: Types, other: Types) -> Types:
    return one | {name: joined(one.get(name, UNKNOWN), kind) for name, kind in other.items()}


def is_number(kind: Type) -> bool:
    return isinstance(kind, str) and bool(_NUMBER.fullmatch(kind))


def settled(kind: Type) -> Type:
    """Return the final type: text where all was null, and fields sorted for any order of inputs."""
    if isinstance(kind, list):
        return [settled(kind[0])]
    if isinstance(kind, dict):
        return {name: settled(kind[name]) for name in sorted(kind)}
    return TEXT if kind == UNKNOWN else kind


def sql_name(kind: Type) -> str:
    if isinstance(kind, list):
        return f"{sql_name(kind[0])}[]"
    if isinstance(kind, dict):
        quoted = {name.replace('"', '""'): sql_name(each) for name, each in kind.items()}
        return "STRUCT({})".format(", ".join(f'"{name}" {each}' for name, each in quoted.items()))
    return kind
