"""Secrets in every input format, random commands, and a search of each file that is written for others."""

import csv
import gzip
import io
import json
import random
import textwrap
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from reportlab.pdfbase import pdfdoc
from stdnum import luhn
from warcio.warcwriter import WARCWriter

from fineduck import Corpus
from tests.extract import makers
from tests.extract.support import saved
from tests.fineduck.stages.teach.support import label_file
from tests.models.recipe.support import paragraphs
from tests.models.safety.support import RECIPES, files_in, text_of
from tests.support import page, rows, warc_record

pytestmark = pytest.mark.figures

TABLES = ["jsonl", "json", "csv", "parquet", "arrow"]
WITH_URLS = ["warc", "wacz", "wet", *TABLES]
FILES = ["html", "txt", "pdf", "epub", "zip"]
FORMATS = {
    "opted": ["warc", "wacz", "wet", "html", "pdf", "epub", *TABLES],
    "blocked": WITH_URLS,
    **dict.fromkeys(["taken", "dropped", "masked", "open"], WITH_URLS + FILES),
}
NOAI = '<meta name="robots" content="noai">'


@dataclass
class Page:
    fate: str
    form: str
    name: str
    secret: str
    lines: list
    url: str | None
    date: str = "2024-05-01"

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def html(self):
        return page(self.text).replace(
            "<body>", f"<head>{NOAI * (self.fate == 'opted')}</head><body>"
        )

    @property
    def row(self):
        # A copy has no mark of its own.
        robots = "disallowed" if self.fate == "opted" and "copy" not in self.name else "allowed"
        return {
            "id": self.name,
            "text": self.text,
            "url": self.url,
            "date": self.date,
            "robotstxt": robots,
        }


def planted(fate, form, chance):
    name = f"{fate}-{form}"
    secret = "Siri" + "".join(chance.choices("bdfghjklmnpstvwz", k=10))
    url = f"https://{name}.example/habari/{name}" if form in WITH_URLS else None
    if fate == "masked" and url and chance.random() < 0.3:
        return Page(
            fate, form, name, secret, paragraphs(name), url.replace("//", f"//ali:{secret}@")
        )
    if fate == "masked":
        card = f"555555{chance.randrange(10**9):09}"
        secret = chance.choice(
            [card + luhn.calc_check_digit(card), f"+25471{chance.randrange(10**7):07}"]
        )
    first, *rest = paragraphs(name)
    return Page(fate, form, name, secret, [f"Hii {secret} {first.lower()}", *rest], url)


def copy_of(original, chance):
    """An earlier capture of what is opted out or blocked, and a scraper's page of any other."""
    name, url = f"{original.name}-copy", original.url
    urls = {
        "opted": f"{url}?utm_source=barua",
        "blocked": f"{url}".replace("/habari/", "/chapisha/habari/"),
    }
    added = [] if original.fate == "blocked" else ["Asante kwa kusoma habari hii."]
    lines = original.lines + added
    url = urls.get(original.fate, f"https://{name}.example/nakala")
    return Page(
        original.fate, chance.choice(TABLES), name, original.secret, lines, url, "2020-01-01"
    )


def plain_record(kind, url, text):
    writer = WARCWriter(buffer := io.BytesIO(), gzip=True)
    fields = {"WARC-Date": "2024-05-01T00:00:01Z", "WARC-Record-ID": f"<{kind}:{url}>"}
    payload = io.BytesIO(text.encode())
    writer.write_record(
        writer.create_warc_record(
            url, kind, payload, warc_content_type="text/plain", warc_headers_dict=fields
        )
    )
    return buffer.getvalue()


def table(form, pages):
    records = [each.row for each in pages]
    if form == "csv":
        writer = csv.DictWriter(text := io.StringIO(), records[0])
        writer.writeheader()
        writer.writerows(records)
        return text.getvalue()
    if form == "parquet":
        pq.write_table(pa.Table.from_pylist(records), buffer := io.BytesIO())
        return buffer.getvalue()
    if form == "arrow":
        return makers.arrow(pa.Table.from_pylist(records).to_pydict())
    return json.dumps(records) if form == "json" else "\n".join(map(json.dumps, records))


def write(folder, pages):
    of = {form: [each for each in pages if each.form == form] for form in WITH_URLS + FILES}
    files = {f"rows.{form}": table(form, of[form]) for form in TABLES if of[form]}
    if of["warc"]:
        files["pages.warc.gz"] = b"".join(warc_record(each.url, each.html) for each in of["warc"])
        both = (
            warc_record(each.url, each.html)
            + plain_record("resource", f"urn:text:{each.url}", each.text)
            for each in of["wacz"]
        )
        files["crawl.wacz"] = makers.zipped(
            {"archive/data.warc.gz": b"".join(both), "datapackage.json": "{}"}
        )
        files["texts.warc.wet.gz"] = b"".join(
            plain_record("conversion", each.url, each.text) for each in of["wet"]
        )
        rules = "User-agent: *\nContent-Signal: ai-train=no\n"
        files["robots.warc.gz"] = warc_record(
            "https://opted-wet.example/robots.txt", rules, headers={"Content-Type": "text/plain"}
        )
        files["texts.zip"] = makers.zipped({f"{each.name}.txt": each.text for each in of["zip"]})
    files |= {f"{each.name}.html": each.html for each in of["html"]}
    files |= {f"{each.name}.txt.gz": gzip.compress(each.text.encode()) for each in of["txt"]}
    files |= {f"{each.name}.pdf": pdf(each) for each in of["pdf"]}
    files |= {f"{each.name}.epub": epub(each) for each in of["epub"]}
    for name, content in files.items():
        saved(folder / name, content)
    return folder


def pdf(each):
    def draw(canvas):
        for at, line in enumerate(textwrap.wrap(" ".join(each.lines), 80)):
            canvas.drawString(60, 760 - 15 * at, line)
        reservation = f'<a xmlns:tdm="http://www.w3.org/ns/tdmrep/" tdm:reservation="{int(each.fate == "opted")}"/>'
        canvas.setCatalogEntry("Metadata", pdfdoc.PDFStream(content=reservation.encode()))

    return makers.drawn(draw)


def epub(each):
    files = makers.epub_files([makers.chapter(each.text)])
    if each.fate == "opted":
        reserved = '<metadata><meta property="tdm:reservation">1</meta></metadata><manifest>'
        files["OPS/book.opf"] = files["OPS/book.opf"].replace("<manifest>", reserved)
    return makers.zipped(files)


class Project:
    """Each command returns the places that must be clean after it."""

    def __init__(self, folder, recipe, chance):
        self.folder, self.chance = folder, chance
        self.pages = [
            planted(fate, form, chance) for fate, forms in FORMATS.items() for form in forms
        ]
        copied = (each for each in self.pages if each.url or each.fate not in {"opted", "blocked"})
        self.later = write(folder / "later", [copy_of(each, chance) for each in copied])
        self.barred = {each.name for each in self.pages if each.fate in {"opted", "masked"}}
        self.corpus, self.handed_out = Corpus(folder / "workspace", workers=1), []
        self.public = [self.corpus.folder / "corpus", self.corpus.folder / "report.html"]
        self.blocklist = saved(folder / "list.txt", "")
        settings = {
            "recipe": recipe,
            "blocklist": [str(self.blocklist)],
            "export": {"removed": True},
            # Random words are in no language, and fineweb would otherwise keep none of them.
            "thresholds": {"gopher_enough_stop_words": "off"},
        }
        self.corpus.run(write(folder / "first", self.pages), settings=settings)

    def bar(self, fate):
        waiting = [
            each for each in self.pages if each.fate == fate and each.name not in self.barred
        ]
        chosen = self.chance.sample(waiting, min(len(waiting), 7))
        self.barred |= {each.name for each in chosen}
        return chosen

    def key_of(self, each):
        query = "select doc_key::varchar from documents where contains(text, ?) and not ends_with(id, 'copy')"
        ((key,),) = rows(self.corpus, query, each.secret)
        return key

    def hand_out(self, name):
        self.handed_out.append(self.folder / f"{len(self.handed_out)}-{name}")
        return self.handed_out[-1]

    def block(self):
        lines = "".join(f"{each.url}\n" for each in self.bar("blocked"))
        saved(self.blocklist, self.blocklist.read_text() + lines)
        return []

    def drop(self):
        if labels := dict.fromkeys(map(self.key_of, self.bar("dropped")), "no"):
            self.corpus.import_labels(label_file(self.folder / "ali.csv", labels))
        return []

    def take_down(self):
        if not (chosen := self.bar("taken")):
            return []
        named = self.corpus.takedown(
            *(each.url or self.key_of(each) for each in chosen)
        ).still_held_in
        unnamed = [place for place in self.handed_out if str(place) not in named]
        assert self.found(unnamed, chosen) == []
        return self.public

    def add_crawl(self):
        self.corpus.ingest(self.later)
        return []

    def switch_recipe(self):
        self.corpus.run(settings={"recipe": self.chance.choice(RECIPES)})
        return self.public

    def export(self):
        shape = {"file_format": self.chance.choice(["parquet", "jsonl"]), "configs": True}
        self.corpus.export(self.chance.choice([[], ["swh_Latn"]]), settings={"export": shape})
        return self.public

    def mix(self):
        self.corpus.mix("30k", output=(place := self.hand_out("mix")))
        return [place]

    def report(self):
        return [self.corpus.report(self.hand_out("report.html"))]

    def review(self):
        return [self.corpus.review_page(self.hand_out("review.html"))]

    def found(self, places, pages):
        """A second reviewer must read what the first has dropped."""
        texts = {path: text_of(path) for path in files_in(*places)}
        return [
            (each.name, str(path))
            for each in pages
            for path, text in texts.items()
            if each.secret in text
            and not (each.fate == "dropped" and ("_removed/" in str(path) or "review" in path.name))
        ]

    def leaks(self, places):
        return self.found(places, [each for each in self.pages if each.name in self.barred])


BARS = [Project.block, Project.drop, Project.take_down]
OTHERS = [
    Project.add_crawl,
    Project.switch_recipe,
    Project.export,
    Project.mix,
    Project.report,
    Project.review,
]


@pytest.mark.cases("seed", reduced=range(3), full=range(30))
def test_no_secret_that_is_barred_is_in_any_file_for_others(tmp_path, seed):
    chance = random.Random(seed)
    project = Project(tmp_path, RECIPES[seed % len(RECIPES)], chance)
    # The search is sound: it finds every secret that is not barred yet.
    shown = {name for name, _ in project.found(project.public, project.pages)}
    assert shown >= {
        each.name for each in project.pages if each.fate in {"blocked", "taken", "open"}
    }
    assert project.leaks(project.public) == []

    commands = [*BARS, *BARS, *OTHERS, *chance.choices(OTHERS, k=2)]
    chance.shuffle(commands)
    for done, command in enumerate([*commands, Project.export], 1):
        assert project.leaks(command(project)) == [], [each.__name__ for each in commands[:done]]

    left = {name for name, _ in project.found(project.public, project.pages)}
    assert left == {each.name for each in project.pages if each.fate == "open"}
