"""The built-in extractor: a small network picks a page's main text, line by line.

page.py parses, tree.py and attributes.py turn the result into arrays, lines.py finds the visible
lines, features.py describes them, network.py scores them and writing.py writes the chosen ones.
"""

from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights.safetensors")
