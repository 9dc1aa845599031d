"""Changes to a copy of fineduck itself, one for each kind of code or model that an output rests on."""

import json
from dataclasses import replace

import numpy as np
from safetensors.numpy import load_file, save_file

from fineduck.udfs.junk.model import Model


def edit(name, old, new):
    def apply(folder):
        text = (folder / name).read_text("utf-8")
        assert old in text
        (folder / name).write_text(text.replace(old, new, 1), encoding="utf-8")

    return apply


def retrain_identifier(folder):
    """Like the trainer, this gives the new weights a new checksum."""
    weights = folder / "udfs/language/builtin/weights"
    names, priors = (
        json.loads((weights / "names.json").read_text()),
        np.load(weights / "priors.npy"),
    )
    priors[names["labels"].index("fra_Latn")] -= 12
    np.save(weights / "priors.npy", priors)
    (weights / "names.json").write_text(json.dumps(names | {"checksum": "retrained"}))


def retrain_extractor(folder):
    weights = load_file(path := folder / "extract/html/builtin/weights.safetensors")
    save_file(weights | {"answer": -weights["answer"]}, path)


def retrain_junk_model(folder):
    model = Model.read(path := folder / "udfs/junk/weights.safetensors")
    replace(model, biases=model.biases + 5).save(path)


UPGRADES = {
    "extraction": edit("extract/main_text.py", r'"\r\n", "\n"', '"Orodha", "Safu"'),
    "extractor's weights": retrain_extractor,
    "identifier's weights": retrain_identifier,
    "junk model's weights": retrain_junk_model,
    "character classes": edit("udfs/runtime/characters.py", r"{Sentence_Terminal}", r"{Pd}"),
    "shingles": edit("udfs/dedup/minhash.py", "SHINGLE_WORDS = 5", "SHINGLE_WORDS = 4"),
    "metric": edit("udfs/metrics/definitions.py", "return batch.bytes", "return batch.bytes + 1"),
    "word lists": edit("udfs/metrics/word_lists.py", ".list.len()", ".list.len().mul(2)"),
    "robots.txt": edit("udfs/robots.py", "list(map(rules.objection, urls))", "[None] * len(urls)"),
    "masking": edit("udfs/masking/phones.py", "555-0100", "555-0199"),
    "model": edit("models/rehydration/test_splits.sql", "< 1000, 0,", "< 1000, 0.2,"),
    "macro": edit("macros/fraction.sql", "(({{ part }})", "(0.9 * ({{ part }})"),
    "packaged seed": edit("seeds/rules.csv", "words,below,50", "words,below,90"),
    "export": edit("fineduck/stages/export/card/__init__.py", "'Web corpus'", "'Corpus'"),
    "mix": edit("fineduck/stages/mix/card.py", "# A training mix", "# A mix"),
    "report": edit("fineduck/stages/report/page/report.css", "#f5f6f7", "#ffffff"),
}
