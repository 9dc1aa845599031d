"""A mix's card and tokenizer files."""

import json
import textwrap
from collections.abc import Collection

import numpy as np
import yaml

from fineduck.stages.mix import folder
from fineduck.stages.mix.results import Mix
from fineduck.store.outputs.folder import CARD
from fineduck.udfs.tokenizers.subwords import Subwords

_CARD = """\
---
{header}---

# A training mix

Made by `fineduck mix` with seed {seed}. `mix.json` has the plan, and each shard's size and checksums.

{plan}

`parquet/` holds the texts, and `megatron/` the same documents in the same order as {kind} tokens of
`tokenizer.json`. Training documents are shuffled and already repeated, so read them once.

## Megatron-LM

With `MIX` set to this folder, add to your training command:

```sh
{paths}
--tokenizer-type HuggingFaceTokenizer --tokenizer-model "$MIX" --data-cache-path "$CACHE"
```

Give no weights: Megatron then weighs the shards by their size. `--data-path` takes the same list as
`--train-data-path`, with `--split 100,0,0` and no other list. Let `CACHE` be a new folder outside this one.

## Hugging Face datasets

```python
datasets.load_dataset(MIX, split="train", streaming=True)
```
"""
_OPTIONS = {"train": "--train-data-path", "validation": "--valid-data-path"}


def small_files(mix: Mix, words: Subwords, kind: str, shards: Collection[str]) -> dict[str, str]:
    splits = sorted({shard.partition("/")[0] for shard in shards})
    data_files = [{"split": split, "path": f"parquet/{split}/*.parquet"} for split in splits]
    header = {"configs": [{"config_name": "default", "data_files": data_files}]}
    card = _CARD.format(
        header=yaml.safe_dump(header, sort_keys=False),
        seed=mix.seed,
        plan=textwrap.indent(mix.plan_text(), "    "),
        kind=np.dtype(kind).name,
        paths="\n".join(
            rf"""{_OPTIONS[split]} $(ls "$MIX"/megatron/{split}/*.idx | sed 's/\.idx$//') """ + "\\"
            for split in splits
        ),
    )
    # With this, `AutoTokenizer` opens the folder and knows the end token.
    config = {"tokenizer_class": "PreTrainedTokenizerFast", "eos_token": words.end_token}
    return {
        folder.TOKENIZER: words.tokenizer.to_str(),
        folder.TOKENIZER_CONFIG: json.dumps(config, indent=1),
        CARD: card,
    }
