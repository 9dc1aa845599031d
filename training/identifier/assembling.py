"""Puts trained parts together as a model, and writes the files that `Model.open` reads."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import xxhash

from fineduck.udfs.language.builtin import NAMES, profiles
from fineduck.udfs.language.builtin.judge import Judge
from fineduck.udfs.language.builtin.model import Model, languages_of
from fineduck.udfs.language.builtin.profiles import Profile
from training.identifier.counting import Parts


def model_of(parts: Parts, found: Mapping[str, Profile], judge: Judge) -> Model:
    labels = sorted(found)
    shelf = profiles.shelved({at: found[label] for at, label in enumerate(labels)}, len(labels))
    traits = np.stack([found[label].traits for label in labels])
    known = languages_of(parts.alphabet, parts.scripts, labels, shelf, {}, traits)
    return Model(parts.scripts, labels, known, judge, np.zeros(len(labels)))


def save(model: Model, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    arrays = {"traits": model.known.traits, "priors": model.priors}
    for part in (model.known.alphabet, model.known.shelves[0], model.judge):
        arrays |= part._asdict()
    checksum = xxhash.xxh32(" ".join(model.labels).encode())
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)
        checksum.update(array.tobytes())
    names = {"checksum": checksum.hexdigest(), "scripts": model.scripts, "labels": model.labels}
    (folder / NAMES).write_text(json.dumps(names) + "\n")
