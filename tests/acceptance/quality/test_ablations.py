"""An ablation on real web text, real tokenizers' fertility, and the curves in Chromium."""

import random

import polars as pl
import pytest

from benchmarks.data import NINE
from fineduck import Corpus
from fineduck.udfs.tokenizers import subwords
from tests import pages
from tests.extract.support import saved
from tests.fineduck.stages.ablate.support import REDUCED_PRESET, records, seeded_tasks, write_scores
from tests.support import cli, need_extra, rows, write_jsonl

pytestmark = pytest.mark.figures

# Two multilingual ones, and GPT-2's, which was learned from English.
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


def cloze_tasks(shared, folder, most):
    """A treebank's sentence goes on for 6 words, among the same words shuffled or others' words."""
    gold = pl.read_parquet(shared / "segmentation" / "gold.parquet").filter(language="fra_Latn")
    sentences = [words for words in map(str.split, gold["text"]) if len(words) >= 14][:most]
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


def wikipedia(shared, folder, languages, full_size):
    """Return the reference. Reduced, it has these languages only, so no other tokenizer is loaded."""
    whole = shared / "reference" / "wikipedia.parquet"
    if full_size:
        return whole
    chosen = pl.read_parquet(whole).filter(pl.col("language").is_in(languages))
    chosen.write_parquet(folder / whole.name)
    return folder / whole.name


def test_three_seeds_on_french_web_text(shared, tmp_path, full_size):
    need_extra("accelerate", "ablate")
    names = ["hplt2_unlabelled", "turku_core", "turku_lines"] if full_size else ["turku_lines"]
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(
        *(shared / "web" / f"{name}.parquet" for name in names),
        references=[wikipedia(shared, tmp_path, ["fra_Latn"], full_size)],
        settings={"lid": "input", "only_language": ["fra_Latn"]},
    )
    options = list(cloze_tasks(shared, tmp_path, None if full_size else 30))
    if not full_size:
        options += ["--preset", saved(tmp_path / "preset.toml", REDUCED_PRESET)]
    result = cli("ablate", "-w", corpus.folder, "--workers", 1, *options)
    print(
        "",
        result.stderr,
        result.stdout,
        rows(corpus, "select stage, documents from funnel order by stage_order"),
        sep="\n",
    )
    trained, checkpoints, tasks = 4 * 3, 10 if full_size else 5, 3
    assert rows(corpus, "select count(distinct (model, seed)), count(*) from ablation_scores") == [
        (trained, trained * checkpoints * tasks)
    ]
    assert rows(corpus, "select is_selected from ablation_tasks where task = 'bits_per_byte'") == [
        (True,)
    ]


def learned_tokenizers(shared, folder, languages):
    """Stand-ins for the hub's: one learned from these languages, and one from English."""
    web = pl.read_parquet(shared / "web" / "hplt2_unlabelled.parquet")
    for name, labels in {"multilingual": languages, "english": ["eng_Latn"]}.items():
        texts = web.filter(pl.col("language").is_in(labels))["text"][::4].to_list()
        subwords.trained(texts, 2000).save(path := str(folder / f"{name}.json"))
        yield path


def test_a_tokenizer_learned_from_english_cuts_other_languages_finer(shared, tmp_path, full_size):
    languages = NINE if full_size else ["fra_Latn", "rus_Cyrl"]
    tokenizers = TOKENIZERS if full_size else list(learned_tokenizers(shared, tmp_path, languages))
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(
        references=[wikipedia(shared, tmp_path, languages, full_size)],
        settings={"only_language": languages},
    )
    corpus.build(languages)
    found = corpus.fertility(*tokenizers, languages=languages)
    print("", *found, sep="\n")
    fertility = {(row.language, row.subword_tokenizer): row.fertility for row in found}
    assert len(fertility) == len(languages) * len(tokenizers)
    multilingual, english = tokenizers[0], tokenizers[-1]
    assert all(fertility[label, english] > fertility[label, multilingual] for label in languages)
