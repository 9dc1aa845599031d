"""Real models, of a few thousand parameters."""

import math
import shutil

import pytest
from tokenizers import Tokenizer

from fineduck import Corpus, FineduckError
from fineduck.stages.ablate import presets
from fineduck.stages.ablate.evaluation import read_tasks
from fineduck.stages.ablate.models import Exam, Question, Schedule
from fineduck.udfs.tokenizers.subwords import Subwords
from tests.fineduck.stages.ablate.support import HELD_OUT
from tests.support import cli, need_extra, rows, write_jsonl

pytestmark = pytest.mark.xdist_group("transformers")

WORDS = ["marché", "pluie", "rivière", "école", "xylophone", "et", "de la", "kiwi"]
ITEMS = [
    {"question": f"Voici {first}", "choices": WORDS[at : at + 3], "answer": at % 3}
    for first in WORDS
    for at in range(6)
]
SCORES = "select model, seed, step, task, score from ablation_scores order by all"


def design(corpus):
    folder = corpus.folder
    return {
        "variants": ["language", "filters"],
        "seeds": 2,
        "preset": folder / "micro.toml",
        "tasks": [folder / "words.jsonl"],
    }


@pytest.fixture(scope="module")
def trained(referenced, tmp_path_factory):
    need_extra("accelerate", "ablate")
    folder = shutil.copytree(referenced.folder, tmp_path_factory.mktemp("trained") / "workspace")
    task = write_jsonl(folder / "words.jsonl", ITEMS)
    result = cli(
        *("ablate", "-w", folder, "--language", "fr", "--workers", 1, "--seeds", 2, "--task", task),
        *("--variant", "language", "--variant", "filters", "--preset", folder / "micro.toml"),
    )
    assert result.exit_code == 0, result.stderr
    assert "within the noise of" in result.stdout
    return Corpus(folder, workers=1)


def test_every_model_is_scored_at_each_checkpoint_and_learns(trained):
    scores = {row[:4]: row[4] for row in rows(trained, SCORES)}
    assert len(scores) == 2 * 2 * 2 * 2
    ((uniform,),) = rows(
        trained, "select baseline from ablation_tasks where task = 'bits_per_byte'"
    )
    curves = [
        tuple(scores[model, seed, step, "bits_per_byte"] for step in (5, 10))
        for model in ("language", "filters")
        for seed in (1, 2)
    ]
    assert all(uniform > early > late for early, late in curves)
    assert len(set(curves)) == 4


def test_scores_equal_the_saved_models_own_loss(trained):
    import torch
    import transformers

    from fineduck.stages.ablate.models.scoring import Scorer

    saved = trained.folder / "ablations/fra_Latn/filters/seed-1/checkpoint-10"
    model = transformers.AutoModelForCausalLM.from_pretrained(saved)
    tokenizer = transformers.AutoTokenizer.from_pretrained(saved)
    end = [tokenizer.eos_token_id]

    def encode(text):
        return tokenizer.encode(text, add_special_tokens=False)

    def nats(context, ids):
        labels = torch.tensor([[-100] * len(context) + ids])
        return model(torch.tensor([context + ids]), labels=labels).loss.item() * len(ids)

    def accuracy(cost):
        costs = [
            [cost(end + encode(item["question"]), encode(f" {each}")) for each in item["choices"]]
            for item in ITEMS
        ]
        return sum(
            own.index(min(own)) == item["answer"] for own, item in zip(costs, ITEMS, strict=True)
        ) / len(ITEMS)

    # The opening of the reference, in windows of the model's 32 tokens.
    opening = HELD_OUT[:256]
    ids = end + encode(opening)
    total = sum(nats(ids[at : at + 1], ids[at + 1 : at + 32]) for at in range(0, len(ids) - 1, 31))
    scores = {row[:4]: row[4] for row in rows(trained, SCORES)}
    assert scores["filters", 1, 10, "bits_per_byte"] == pytest.approx(
        total / math.log(2) / len(opening.encode()), abs=1e-4
    )
    assert scores["filters", 1, 10, "words"] == pytest.approx(
        accuracy(lambda context, ids: nats(context, ids) / len(ids)), abs=1e-6
    )

    questions = [Question(item["question"], item["choices"], item["answer"]) for item in ITEMS]
    subwords = Subwords(Tokenizer.from_file(str(saved / "tokenizer.json")))
    pmi = Scorer(subwords, 32, Exam([], {"words": questions}, uses_pmi=True)).accuracy(
        model, "words"
    )
    assert pmi == pytest.approx(accuracy(lambda context, ids: nats(context, ids) - nats(end, ids)))


def test_a_stopped_run_goes_on_to_the_same_scores_and_no_model_is_lost(
    trained, tmp_path, monkeypatch, capsys
):
    from fineduck.stages.ablate.models.scoring import Scorer

    corpus = Corpus(shutil.copytree(trained.folder, tmp_path / "workspace"), workers=1)
    last = corpus.folder / "ablations/fra_Latn/filters/seed-2"
    shutil.rmtree(last)
    score = Scorer.bits

    def until_saved(*arguments):
        if (last / "checkpoint-5").exists():
            raise KeyboardInterrupt
        return score(*arguments)

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(Scorer, "bits", until_saved)
        corpus.ablate("fr", **design(corpus))
    capsys.readouterr()
    corpus.ablate("fr", **design(corpus))
    assert capsys.readouterr().err.count("Training") == 1
    assert rows(corpus, SCORES) == rows(trained, SCORES)

    for change in [{"tokens": 320}, {"normalization": "pmi"}]:
        with pytest.raises(FineduckError, match=r"other data or settings\. Give another --name"):
            corpus.ablate("fr", **design(corpus), **change)
    assert (last / "checkpoint-10" / "model.safetensors").exists()


def test_each_held_out_file_is_scored_and_equal_variants_share_their_model(
    corpus, tmp_path, capsys
):
    need_extra("accelerate", "ablate")
    texts = {
        "short": "Le marché ouvre tôt.",
        "long": "La rivière traverse le village avant l'école.",
    }
    paths = [
        write_jsonl(tmp_path / f"{name}.jsonl", [{"text": text}]) for name, text in texts.items()
    ]
    found = corpus.ablate(
        "fr",
        keep_where={"same": "kept"},
        held_out=paths,
        seeds=1,
        preset=corpus.folder / "micro.toml",
    )
    assert capsys.readouterr().err.count("Training") == 1
    scores = {(row.model, row.task.removesuffix("bits_per_byte")): row.score for row in found.ranks}
    sizes = {f"{name}_": len(text.encode()) for name, text in texts.items()}
    together = sum(scores["same", task] * size for task, size in sizes.items()) / sum(
        sizes.values()
    )
    assert scores["same", "short_"] != scores["same", "long_"]
    assert scores["filters", ""] == scores["same", ""] == pytest.approx(together, abs=1e-5)


def test_the_papers_preset_has_its_size_and_first_weights_their_range():
    need_extra("accelerate", "ablate")
    import torch

    from fineduck.stages.ablate.models.llama import new_model

    shape = presets.load("paper").model_dump(include=set(Schedule.__dataclass_fields__))
    with torch.device("meta"):
        model = new_model(Schedule(**shape, scored_steps=[1]), end=0)
    assert round(model.num_parameters() / 1e9, 2) == 1.46
    wide = presets.load("tiny").model_dump(include=set(shape)) | {"initializer_range": 0.08}
    weights = new_model(Schedule(**wide, scored_steps=[1]), end=0).lm_head.weight
    assert weights.std().item() == pytest.approx(0.08, rel=0.02)


@pytest.mark.parametrize(
    "item",
    [
        {"question": "Q", "choices": ["x", "y"], "answer": 1},
        {"question": "Q", "choices": {"text": ["x", "y"], "label": ["A", "B"]}, "answerKey": "B"},
        {"question": "Q", "choices": {"text": ["x", "y"], "label": ["1", "2"]}, "answerKey": "2"},
        {"ctx": "Q", "endings": ["x", "y"], "label": "1"},
        {"Query": "Q", "Options": ["x", "y"], "Gold": "y"},
    ],
)
def test_common_layouts_give_the_same_question(tmp_path, item):
    (task,) = read_tasks([write_jsonl(tmp_path / "arc.jsonl", [item])])
    assert (task.name, task.facts.baseline, task.questions) == (
        "arc",
        0.5,
        [Question("Q", ["x", "y"], 1)],
    )


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        (
            {"question": "Q", "choices": ["x", "y"], "answer": 2},
            "line 1: the answer '2' names none",
        ),
        ({"question": "Q", "choices": [1, 2, 3], "answer": 2}, "one choice's text and another's"),
        ({"question": "Q", "choices": ["x", "y"]}, "line 1: there is no answer"),
        ({"question": "Q", "answer": "x"}, "line 1 is no multiple-choice item"),
        (
            {"question": "Q", "choices": ["x", None], "answer": 0},
            "line 1 is no multiple-choice item",
        ),
    ],
)
def test_a_bad_item_is_named_with_its_line(tmp_path, item, cause):
    with pytest.raises(FineduckError, match=cause):
        read_tasks([write_jsonl(tmp_path / "arc.jsonl", [item])])


@pytest.mark.parametrize(("other_answer", "expected"), [("0", 1), ("x", 0)])
def test_other_items_tell_a_numbers_text_from_a_place(tmp_path, other_answer, expected):
    items = [
        {"question": "Q", "choices": ["1", "2"], "answer": "1"},
        {"question": "Q", "choices": ["x", "y"], "answer": other_answer},
    ]
    (task,) = read_tasks([write_jsonl(tmp_path / "sums.jsonl", items)])
    assert [question.answer for question in task.questions] == [expected, 0]
