"""Graphs of names, such as that of the models."""

from collections.abc import Collection, Iterable, Mapping


def ancestors(graph: Mapping[str, Collection[str]], names: Iterable[str]) -> set[str]:
    """Return the names and all that they read, where `graph` gives each one's parents."""
    found, waiting = set(), list(names)
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += graph.get(name, ())
    return found
