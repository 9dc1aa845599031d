"""An ablation on real web text, real tokenizers' fertility, and the curves in Chromium."""

import random

import polars as pl
import pytest

from benchmarks.data import NINE
from fineduck import Corpus
from tests import pages
from tests.fineduck.stages.ablate.support import records, seeded_tasks, write_scores
from tests.support import cli, need_extra, rows, write_jsonl

TOKENIZERS = [
    "FacebookAI/xlm-roberta-base",
    "google-bert/bert-base-multilingual-cased",
    "openai-community/gpt2",
]


def test_the_report_draws_the_spread_and_says_what_is_noise(built_copy, tmp_path):
    tasks, names = seeded_tasks(0), ["a", "b", "c", pages.MARKUP]
    tasks["constant"] = 0 * tasks["flat"] + 0.5
    (tmp_path / "baselines.csv").write_text("task,baseline\ngood,0.25\nconstant,0.25")
    scores = write_scores(tmp_path / "scores.csv", records(tasks, names))
    built_copy.load_scores(scores, language="fr", baselines=tmp_path / "baselines.csv")
    alone = write_scores(tmp_path / "alone.csv", records({"alone": tasks["good"][:, :1]}))
    built_copy.load_scores(alone, language="fr", name="one-seed")

    with pages.chromium() as browser, pages.visiting(browser, built_copy.report().as_uri()) as page:
        pages.opened(page, "fra_Latn")
        page.get_by_text("Show all 6 curves").click()
        page.wait_for_selector('main[aria-busy="false"] [data-chart="curves of random"] .trace')

        def finding(task):
            return page.inner_text(f'[data-chart="curves of {task}"] + .finding')

        assert "leads b, a by more than the noise. Its difference from" in finding("aggregate")
        assert pages.MARKUP in finding("aggregate")
        assert finding("constant").startswith("No variant is best")
        assert finding("alone").startswith("With one seed")
        traces = page.eval_on_selector('[data-chart="curves of noisy"]', "node => node.data")
        band, line, noisy = traces[1], traces[5], tasks["noisy"][0]
        assert band["y"] == pytest.approx([*noisy.max(axis=0), *noisy.min(axis=0)[::-1]], abs=1e-5)
        assert line["y"] == pytest.approx(noisy.mean(axis=0), abs=1e-5)
        assert page.locator('[data-chart="curves of noisy"] .js-fill').count() == 4
        assert not {"undefined", "NaN", "null", "false"} & set(page.inner_text("main").split())


def cloze_tasks(shared, folder):
    """A treebank's sentence goes on for 6 words, among the same words shuffled or others' words."""
    gold = pl.read_parquet(shared / "segmentation" / "gold.parquet").filter(language="fra_Latn")
    sentences = [words for words in map(str.split, gold["text"]) if len(words) >= 14]
    generator = random.Random(0)
    wrong_endings = {
        "word_order": lambda at, _: generator.sample(sentences[at][8:14], 6),
        "continuation": lambda at, other: sentences[at - other][8:14],
    }
    for name, wrong in wrong_endings.items():
        items = [
            {
                "question": " ".join(words[:8]),
                "choices": list(
                    map(" ".join, [words[8:14], *(wrong(at, other) for other in (7, 17, 27))])
                ),
                "answer": 0,
            }
            for at, words in enumerate(sentences)
        ]
        yield f"--task={write_jsonl(folder / f'{name}.jsonl', items)}"


@pytest.mark.long
def test_three_seeds_on_french_web_text(shared, tmp_path):
    need_extra("accelerate", "ablate")
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(
        *(
            shared / "web" / f"{name}.parquet"
            for name in ("hplt2_unlabelled", "turku_core", "turku_lines")
        ),
        references=[shared / "reference" / "wikipedia.parquet"],
        settings={"lid": "input", "only_language": ["fra_Latn"]},
    )
    result = cli("ablate", "-w", corpus.folder, "--workers", 1, *cloze_tasks(shared, tmp_path))
    print(
        "",
        result.stderr,
        result.stdout,
        rows(corpus, "select stage, documents from funnel order by stage_order"),
        sep="\n",
    )
    assert rows(corpus, "select count(distinct (model, seed)), count(*) from ablation_scores") == [
        (12, 360)
    ]
    assert rows(corpus, "select is_selected from ablation_tasks where task = 'bits_per_byte'") == [
        (True,)
    ]


@pytest.mark.long
def test_fertility_of_hub_tokenizers_in_the_nine_languages(shared, tmp_path):
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(
        references=[shared / "reference" / "wikipedia.parquet"], settings={"only_language": NINE}
    )
    corpus.build(NINE)
    found = corpus.fertility(*TOKENIZERS, languages=NINE)
    print("", *found, sep="\n")
    fertility = {(row.language, row.subword_tokenizer): row.fertility for row in found}
    assert len(fertility) == 27
    # GPT-2's vocabulary was learnt from English.
    assert all(fertility[label, TOKENIZERS[2]] > fertility[label, TOKENIZERS[0]] for label in NINE)
