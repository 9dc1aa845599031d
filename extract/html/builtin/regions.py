"""Regions: the runs of two or more lines that an element holds.

Nested elements that hold the same lines are one region, and those around a single line are part of
that line. So the network sees a page's structure, not the depth of its wrappers.
"""

from typing import NamedTuple

import numpy as np

from fineduck.extract.html.builtin import tags
from fineduck.extract.html.builtin.compiled import Array, fold, kernel


class Outline(NamedTuple):
    """Region 0 is the whole page, and each comes after the one around it."""

    starts: Array  # each region's first line
    ends: Array
    parents: Array  # the region around each region
    region_of: Array  # the region around each line
    templates: Array  # the first line with the same path of tags and classes as each line
    looks: Array  # a hash that sibling regions share if they have the same path
    cues: Array
    owners: Array  # each cue's line, or its region plus the number of lines


@kernel
def outline(nodes: Array, lines: Array, all_cues: Array) -> Outline:
    count = len(lines)
    first, last = np.full(len(nodes), count, np.int64), np.zeros(len(nodes), np.int64)
    for at in range(count):
        for node in range(lines[at]["first_node"], lines[at]["last_node"] + 1):
            if nodes[node]["roles"] & (tags.TEXT | tags.HIDDEN) == tags.TEXT:
                first[node], last[node] = at, at + 1
    for node in range(len(nodes) - 1, 0, -1):
        parent = nodes[node]["parent"]
        first[parent], last[parent] = min(first[parent], first[node]), max(last[parent], last[node])

    starts, ends = np.zeros(len(nodes), np.int64), np.full(len(nodes), count, np.int64)
    parents, looks = np.zeros(len(nodes), np.int64), np.zeros(len(nodes), np.int64)
    within, paths = np.zeros(len(nodes), np.int64), np.zeros(len(nodes), np.int64)
    cues, owners = np.empty_like(all_cues), np.empty(len(all_cues), np.int64)
    regions, kept = 1, 0
    for at in range(1, len(nodes)):
        node, span = nodes[at], last[at] - first[at]
        region = within[at] = within[node["parent"]]
        if span <= 0 or node["roles"] & tags.TEXT:
            continue
        paths[at] = fold(paths[node["parent"]], node["look"])
        if 1 < span < ends[region] - starts[region]:
            starts[regions], ends[regions], parents[regions] = first[at], last[at], region
            looks[regions] = fold(paths[at], region)
            region = within[at] = regions
            regions += 1
        for cue in range(node["first_cue"], node["last_cue"]):
            cues[kept], owners[kept] = all_cues[cue], first[at] if span == 1 else count + region
            kept += 1

    region_of, keys = np.empty(count, np.int64), np.empty(count, np.int64)
    for at in range(count):
        region_of[at], keys[at] = within[lines[at]["holder"]], paths[lines[at]["holder"]]
    return Outline(
        starts[:regions], ends[:regions], parents[:regions], region_of, firsts_of(keys),
        looks[:regions], cues[:kept], owners[:kept],
    )  # fmt: skip


@kernel
def firsts_of(keys: Array) -> Array:
    """Return, for each key, the index of its first occurrence."""
    places = np.full(2 * len(keys) + 1, -1, np.int64)
    firsts = np.empty(len(keys), np.int64)
    for at in range(len(keys)):
        slot = keys[at] % len(places)
        while places[slot] >= 0 and keys[places[slot]] != keys[at]:
            slot = (slot + 1) % len(places)
        if places[slot] < 0:
            places[slot] = at
        firsts[at] = places[slot]
    return firsts
