"""Answers that are lists. They differ from `list` only in printing as their commands do."""

from dataclasses import astuple, fields
from typing import Any

from fineduck.base.messages import counted, shown
from fineduck.base.text_tables import Lines, Row, table


def cells(answers: list[Any]) -> tuple[list[str], list[Row]]:
    """Return the names of these dataclasses' fields, and a row for each."""
    rows: list[Row] = [
        [" ".join(value) if isinstance(value, list) else value for value in astuple(each)]
        for each in answers
    ]
    return [field.name for field in fields(answers[0])], rows


class Rows(list[Any]):
    """Dataclasses of one kind, shown as a table."""

    _if_empty = "No rows."

    def __repr__(self) -> str:
        return "\n".join(table(*cells(self))) if self else self._if_empty


def fault_lines(faults: list[Any]) -> Lines:
    return (shown(f"{fault.path} {fault.problem}.") for fault in faults)


def remedies(faults: list[Any]) -> str:
    return " ".join(dict.fromkeys(fault.remedy for fault in faults))


class Faults(list[Any]):
    def __repr__(self) -> str:
        return "\n".join([*fault_lines(self), self._outcome()]) if self else "All files are sound."

    def _outcome(self) -> str:
        return shown(f"Found {counted(len(self), 'fault')}. {remedies(self)}")


class RepairedFaults(Faults):
    def _outcome(self) -> str:
        return f"Repaired {counted(len(self), 'fault')}."
