"""A small workspace that uses packs, other columns, repairs, rights, word lists, lessons and labels."""

from fineduck import demo
from fineduck.config import settings
from fineduck.demo import sites
from tests.extract.support import saved
from tests.fineduck.stages.teach import support as teaching
from tests.support import articles, write_jsonl

SETTINGS = """\
extractor = "builtin"
only_language = [
    "arb_Arab", "cmn_Hani", "eng_Latn", "fra_Latn", "hin_Deva", "swh_Latn", "tha_Thai", "tpi_Latn",
]
blocklist = ["takedowns.txt"]
decontaminate = ["quiz.jsonl"]
robots = ["robots"]
prefer = ["june"]
[learn_language]
swh_Latn = ["lesson.txt"]
[word_lists]
betting = "betting.txt"
[remove_where]
shops = "host like 'shop.%'"
gambling = "betting >= 9"
unrated = "stars = 7"
numbers = "doc_key in (select doc_key from page_numbers where numbers > 12)"
[rehydration]
max_weight = 3
min_documents = 2
[export]
removed = true
wider_masking = true
keep_columns = ["stars"]
[languages.eng_Latn]
dedup_scope = "global"
[languages.tpi_Latn]
recipe = "fineduck"
[languages.swh_Latn]
recipe = "fineduck"
"""
MODEL = (
    r"select doc_key, language, len(regexp_extract_all(text, '\d+')) as numbers "
    "from {{ ref('documents') }}"
)


def write_settings(workspace):
    saved(workspace / "fineduck.toml", f"format = {settings.FORMAT}\n{SETTINGS}")
    saved(workspace / "takedowns.txt", "digest.example\n")
    saved(workspace / "robots/deals.example.txt", "User-agent: GPTBot\nDisallow: /\n")
    saved(workspace / "lesson.txt", "\n".join(articles("swh_Latn")))
    saved(workspace / "betting.txt", "kasino\njackpot\n")
    saved(workspace / "models/page_numbers.sql", MODEL)
    write_jsonl(workspace / "quiz.jsonl", [{"question": articles("tha_Thai")[3].split("\n")[1]}])


def write_inputs(folder):
    """Return the commands that read them and learn a filter, to be run in that folder."""
    (folder / "small").mkdir(parents=True)
    demo.write_archive(folder / "crawl.warc.gz")
    sites.crawl(folder)
    write_jsonl(folder / "clean.jsonl", [{"text": text} for text in articles("swh_Latn")])
    for number in range(10):
        records = teaching.crawl(2 * number, 2 * number + 2)
        write_jsonl(folder / f"small/{number}.jsonl", [{**r, "stars": number} for r in records])
    teaching.label_file(folder / "labels.csv", teaching.truthful(0, 18))
    return [
        ["ingest", "small", sites.ARCHIVE, "--dump", "june"],
        ["ingest", "crawl.warc.gz", "--reference", "swh=clean.jsonl", "--dump", "may"],
        ["build", "--honour-opt-outs"],
        ["tune", "--labels", "labels.csv", "--save"],
        ["build"],
    ]
