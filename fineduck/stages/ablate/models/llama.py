"""A Llama-style model, trained by the Trainer of transformers with FineWeb2's optimizer settings."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from json import loads
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from fineduck.stages.ablate.models import Schedule
from fineduck.udfs import ModelError
from fineduck.udfs.tokenizers.subwords import Subwords

# The paper's 500 steps of 14,000.
WARMUP_SHARE = 1 / 28

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


@dataclass(frozen=True)
class Hooks:
    on_step: Callable[[int], None]
    on_checkpoint: Callable[[int, Any], None]


class _Sequences(torch.utils.data.Dataset[dict[str, torch.Tensor]]):
    def __init__(self, tokens: np.ndarray, length: int) -> None:
        self._rows = tokens.reshape(-1, length)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, at: int) -> dict[str, torch.Tensor]:
        ids = torch.from_numpy(self._rows[at].astype(np.int64))
        return {"input_ids": ids, "labels": ids}


class _OneDevice(transformers.TrainingArguments):
    """The Trainer would multiply the batch by the number of GPUs, and so change the experiment."""

    @property
    def n_gpu(self) -> int:
        return min(1, int(super().n_gpu))


class _Checkpoints(transformers.TrainerCallback):
    def __init__(self, steps: list[int], hooks: Hooks) -> None:
        self._steps, self._hooks = steps, hooks

    def on_step_end(self, args: Any, state: Any, control: Any, **given: Any) -> None:
        self._hooks.on_step(state.global_step)
        if state.global_step in self._steps:
            model = given["model"]
            self._hooks.on_checkpoint(state.global_step, model.eval())
            model.train()
            control.should_save = True


def new_model(schedule: Schedule, end: int) -> Any:
    config = {
        "vocab_size": schedule.vocabulary,
        "hidden_size": schedule.hidden_size,
        "intermediate_size": schedule.intermediate_size,
        "num_hidden_layers": schedule.layers,
        "num_attention_heads": schedule.heads,
        "max_position_embeddings": schedule.sequence_length,
        "rms_norm_eps": 1e-5,
        "tie_word_embeddings": True,
        "bos_token_id": end,
        "eos_token_id": end,
    }
    if schedule.initializer_range:
        config["initializer_range"] = schedule.initializer_range
    return transformers.LlamaForCausalLM(transformers.LlamaConfig.from_dict(config))


def train(
    tokens: np.ndarray,
    schedule: Schedule,
    subwords: Subwords,
    seed: int,
    folder: Path,
    hooks: Hooks,
    threads: int | None,
    keep_checkpoints: bool,
) -> None:
    """Read the tokens once, going on from the folder's last checkpoint if it has one."""
    if threads:
        torch.set_num_threads(threads)
    steps, has_gpu = schedule.scored_steps[-1], torch.cuda.is_available()
    arguments = _OneDevice(
        output_dir=str(folder),
        max_steps=steps,
        per_device_train_batch_size=schedule.micro_batch_size,
        gradient_accumulation_steps=schedule.batch_size // schedule.micro_batch_size,
        learning_rate=schedule.learning_rate,
        lr_scheduler_type="cosine_with_min_lr",
        lr_scheduler_kwargs={"min_lr_rate": 0.1},
        warmup_steps=round(WARMUP_SHARE * steps),
        adam_beta2=0.95,
        weight_decay=0.1,
        bf16=has_gpu and torch.cuda.is_bf16_supported(),
        dataloader_pin_memory=has_gpu,
        seed=seed,
        save_strategy="no",
        save_total_limit=None if keep_checkpoints else 1,
        logging_strategy="no",
        report_to="none",
        disable_tqdm=True,
    )
    transformers.set_seed(seed)
    trainer = transformers.Trainer(
        new_model(schedule, subwords.end),
        arguments,
        data_collator=transformers.default_data_collator,
        train_dataset=_Sequences(tokens, schedule.sequence_length),
        # Saved with each checkpoint, so that an evaluation harness can load it.
        processing_class=transformers.PreTrainedTokenizerFast(
            tokenizer_object=subwords.tokenizer,
            bos_token=subwords.end_token,
            eos_token=subwords.end_token,
        ),
        callbacks=[_Checkpoints(schedule.scored_steps, hooks)],
    )
    trainer.remove_callback(transformers.PrinterCallback)
    saved = _last_whole_checkpoint(folder)
    try:
        if saved < steps:
            trainer.train(str(folder / f"checkpoint-{saved}") if saved else None)
    except torch.OutOfMemoryError:
        raise ModelError(
            "the GPU ran out of memory. Give a --preset file with a lower micro_batch_size."
        ) from None
    for state in folder.glob("checkpoint-*/optimizer.pt"):
        state.unlink()


def _last_whole_checkpoint(folder: Path) -> int:
    """The Trainer writes its state last."""
    steps = [0]
    for path in folder.glob("checkpoint-*/trainer_state.json"):
        with suppress(ValueError):
            steps.append(loads(path.read_bytes())["global_step"])
    return max(steps)
