"""A model small enough for the demo's pages, and seeded scores."""

import csv

import numpy as np

from tests.support import articles

HELD_OUT = articles("fra_Latn")[3]
PRESET = """\
layers = 1
hidden_size = 16
intermediate_size = 32
heads = 2
vocabulary = 300
sequence_length = 32
batch_size = 2
tokens = 640
learning_rate = 2e-2
checkpoints = 2
"""
REDUCED_PRESET = """\
layers = 1
hidden_size = 32
intermediate_size = 64
heads = 2
vocabulary = 512
sequence_length = 64
tokens = 15_360
checkpoints = 5
held_out_bytes = 5_000
"""
STEPS = np.arange(1, 13) * 100


def seeded_tasks(seed):
    """Return each task's scores by model, seed and step. All have a baseline of 0.25."""
    random = np.random.default_rng(seed)
    rise = np.linspace(0, 1, len(STEPS))
    lead = np.array([0, 0.002, 0.06, 0.061])[:, None, None]

    def noise(deviation):
        return random.normal(0, deviation, (4, 3, len(STEPS)))

    return {
        "good": 0.3 + 0.2 * rise + lead + noise(0.004),
        "noisy": (0.3 + 0.45 * rise + noise(0.12)).clip(0, 1),
        "flat": 0.6 + noise(0.004),
        "random": 0.2 + 0.05 * rise + noise(0.004),
    }


def records(tasks, models="abcd"):
    return [
        (models[model], seed, int(STEPS[at]), task, float(score))
        for task, scores in tasks.items()
        for (model, seed, at), score in np.ndenumerate(scores)
    ]


def write_scores(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("model", "seed", "step", "task", "score"), *rows])
    return path
