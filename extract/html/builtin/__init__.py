"""The built-in extractor: a small neural network picks a page's main text, line by line.

page.py parses and runs the steps: tree.py and attributes.py turn the tree into arrays, lines.py
finds the visible lines, regions.py groups them, features.py describes them, network.py scores them,
selection.py picks them, and writing.py writes them out.
"""

from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights.safetensors")
