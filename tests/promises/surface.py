"""All that a program may rely on, as one flat list of facts. Record it once for each release.

python -m tests.promises.surface WORKSPACE_OF_THE_DEMO RELEASE
"""

import dataclasses
import inspect
import json
import sys
import textwrap
from pathlib import Path
from typing import get_args, get_type_hints

import click

import fineduck
from fineduck import Corpus
from fineduck.cli import changes, main
from fineduck.config.seeds import packaged
from fineduck.config.settings import Settings

FOLDER = Path(__file__).parent
TEXT = "Le marché ouvre à 7 h... Écrivez à ana@mail.example !\n\n- du pain\n- du pain\nCafÃ© #1."
CALLS = {
    "words": "words(?, 'French')",
    "metrics": "metrics(?, 'fr')",
    "minhash_bands": "minhash_bands(?, 'fra_Latn')",
    "identify_language": "identify_language(?)",
    "finish": "finish(?)",
    "finish_document": "finish_document(?, null, 'fra_Latn', true)",
}
# A better identifier may give another score.
VARYING = {"identify_language.language_score", "metrics.foreign_share"}
REMEMBERED = """--extractor resiliparse --only-language fr --text-column body --date-order dmy --lid input
    --published fetch --frozen /f.toml --blocklist /b --decontaminate /d --output /o --file-format jsonl
    --rehydrate --removed --configs --subword-tokenizer gpt2 -w /no-workspace
    --recipe fineduck --learn-language fr=/l --archived-pdfs --robots /r --prefer may --word-list w=/w
    --honour-opt-outs --only-open-licences --wider-masking --keep-column stars
    --title T --licence odc-by --author A --contact c@example.org --card-text /c"""
SEEDS = [
    "rules",
    "recipes",
    "recipe_rules",
    "banned_words",
    "domain_kinds",
    "english_anchors",
    "ai_crawlers",
]


def commands(command=main, name="fineduck"):
    required = []
    for place, parameter in enumerate(command.params):
        about = parameter.to_info_dict()
        kind = about["type"]
        if isinstance(parameter, click.Argument):
            before = [each for each in command.params[:place] if isinstance(each, click.Argument)]
            names = [f"argument {len(before) + 1}"]
        else:
            names = [*parameter.opts, *parameter.secondary_opts]
        required += names[:1] * parameter.required
        for each in names:
            facts = {key: about.get(key) for key in ("default", "is_flag", "multiple", "nargs")}
            limits = {key: kind[key] for key in ("min", "max", "case_sensitive") if key in kind}
            yield f"{name} {each}", {"type": kind["name"], **facts, **limits}
            yield from ((f"{name} {each} {choice}", True) for choice in kind.get("choices", ()))
    yield f"{name}: required", required
    for child, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {child}")


def flat(name, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from flat(f"{name}.{key}", inner)
    else:
        yield name, value


def remembered():
    """What each option means, as the setting that it changes."""
    given = main.commands["run"].make_context("run", REMEMBERED.split()).params
    yield from flat("option sets", changes.settings(given))


def settings():
    schema = Settings.model_json_schema()

    def walk(name, node):
        node = {**schema["$defs"].get(node.get("$ref", "").rpartition("/")[2], {}), **node}
        for key in ("default", "minimum", "maximum", "exclusiveMinimum"):
            if key in node:
                yield f"{name}: {key}", node[key]
        for choice in [*node.get("enum", ()), *filter(None, [node.get("type")])]:
            yield f"{name}: takes {choice}", True
        for inner in node.get("anyOf", ()):
            yield from walk(name, inner)
        for key in ("items", "additionalProperties", "propertyNames"):
            if isinstance(node.get(key), dict):
                yield from walk(f"{name}.*", node[key])
        for key, inner in node.get("properties", {}).items():
            yield from walk(f"{name}.{key}", inner)

    yield from walk("setting", schema)


def tables(corpus):
    columns = corpus.arrow(
        "select table_name, column_name, data_type from duckdb_columns() where schema_name = 'main' "
        "and not internal and not regexp_matches(table_name, '^(int|stg)_')"
    )
    for row in columns.to_pylist():
        yield f"column {row['table_name']}.{row['column_name']}", row["data_type"]


def seeds():
    for name in SEEDS:
        yield f"seed {name}", list(packaged(name)[0])
    for name, key in (("rules", "rule"), ("recipes", "recipe")):
        for row in packaged(name):
            yield (
                f"{key} {row[key]}",
                [cell for column, cell in row.items() if column != "description"],
            )


def functions(corpus):
    for name, call in CALLS.items():
        (row,) = corpus.arrow(f"select {call} as result", [TEXT]).to_pylist()
        for key, value in flat(name, row["result"]):
            yield f"function {key}", type(value).__name__ if key in VARYING else value


def answer_types():
    """The API names them under TYPE_CHECKING alone."""
    names = {}
    for kind in Corpus.__mro__[:-1]:
        source = inspect.getsource(sys.modules[kind.__module__])
        block = source.partition("if TYPE_CHECKING:\n")[2].partition("\n\n\n")[0]
        exec(textwrap.dedent(block), names)
    return names


def fields(name, kind):
    for inner in get_args(kind):
        yield from fields(name, inner)
    if dataclasses.is_dataclass(kind):
        for field, inner in get_type_hints(kind).items():
            yield f"{name}.{field}", True
            yield from fields(f"{name}.{field}", inner)


def api():
    yield from ((f"fineduck.{name}", True) for name in fineduck.__all__)
    names = answer_types()
    for name, method in inspect.getmembers(Corpus, inspect.isfunction):
        if name.startswith("_") and name != "__init__":
            continue
        parameters = inspect.signature(method).parameters.values()
        for place, each in enumerate(parameters):
            is_placed = each.kind != each.KEYWORD_ONLY
            default = None if each.default is each.empty else repr(each.default)
            yield (
                f"Corpus.{name}({each.name})",
                [each.kind.name, place if is_placed else None, default],
            )
        needed = [each for each in parameters if each.default is each.empty]
        yield f"Corpus.{name}: required", [each.name for each in needed]
        returned = get_type_hints(method, localns=names)["return"]
        yield f"Corpus.{name} returns", getattr(returned, "__name__", None)
        yield from fields(f"Corpus.{name}()", returned)


def surface(demo):
    parts = (commands(), remembered(), settings(), tables(demo), seeds(), functions(demo), api())
    return json.loads(
        json.dumps({key: value for part in parts for key, value in part}, default=str)
    )


if __name__ == "__main__":
    facts = sorted(surface(Corpus(sys.argv[1])).items())
    with (FOLDER / f"{sys.argv[2]}.jsonl").open("x", encoding="utf-8") as file:
        file.writelines(json.dumps(fact, ensure_ascii=False) + "\n" for fact in facts)
