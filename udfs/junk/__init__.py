"""The small model that knows junk by its words.

A text is cut into pieces of words (`pieces`), each of which has a weight for each score (`model`).
This module only names the scores and the model's file, so importing it does not load Numba.
"""

from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights.safetensors")
# Each score, and what a high one says of a text.
SCORES = {
    "adult": "pornography",
    "gambling": "an advert for gambling",
    "machine_translated": "translated or spun by a machine",
    "junk": "junk of any kind",
}
