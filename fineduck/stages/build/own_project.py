"""The user's models as part of the dbt project, and dbt's errors as places in their files."""

import re
import shutil
import tempfile
from difflib import SequenceMatcher
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import jinja2
import yaml

from fineduck.base import code
from fineduck.base.errors import FineduckError
from fineduck.dbt import manifest, project, runner
from fineduck.dbt.project import Node
from fineduck.store import own_models
from fineduck.store.workspace import Workspace
from fineduck.udfs.runtime.cache import cached

# Where they lie in the project that dbt sees.
_FOLDER = "models/own"
_NAME = re.compile(r"[a-z][a-z0-9_]*")
_MATERIALIZATIONS = ("per_language", "table", "incremental", "view", "ephemeral")
_JINJA = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])


def stage(workspace: Workspace, within: Path, with_rules: bool = True) -> Path:
    """Return a new copy of the packaged project with the user's models in it."""
    root = within / "project"
    shutil.copytree(runner.FOLDER / "models", root / "models", copy_function=shutil.copyfile)
    for folder in (root / "models").glob("**/"):
        folder.chmod(0o700)
    for name in ("dbt_project.yml", "macros", "seeds", "tests"):
        (root / name).symlink_to(runner.FOLDER / name)
    _require_usable_names(workspace)
    for name in workspace.model_files:
        path = root / _FOLDER / _staged_name(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_runnable(workspace, name), "utf-8")
    with (root / project.models()[project.RULES_MODEL].path).open("a") as file:
        for name in own_models.read_by_rules(workspace) if with_rules else ():
            file.write(f"-- depends_on: {{{{ ref('{name}') }}}}\n")
    return root


def _staged_name(name: str) -> Path:
    """dbt passes over `.SQL`, and SQL does not tell `Spam` from `spam`."""
    return Path(name).with_name(Path(name).name.lower())


def _require_usable_names(workspace: Workspace) -> None:
    models, ours = workspace.own_models(), {*project.models(), *project.nodes("seed")}
    for file in (name for name in workspace.model_files if name.lower().endswith(".sql")):
        name = Path(file).stem.lower()
        if not _NAME.fullmatch(name):
            problem = "is no name for a model. Use a to z, digits and _"
        elif name in ours or models[name] != file:
            problem = f"takes the name of {models[name] if name not in ours else 'one of fineduck’s tables'}. Rename it"
        else:
            continue
        raise FineduckError(f"{workspace.models / file} {problem}.")


def _text(workspace: Workspace, name: str) -> str:
    try:
        return workspace.model_files[name].decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise FineduckError(f"{workspace.models / name} is not UTF-8. Save it as UTF-8.") from None


def _runnable(workspace: Workspace, name: str) -> str:
    text = _text(workspace, name)
    if name.lower().endswith((".yml", ".yaml")):
        try:
            yaml.safe_load(text)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else None
            raise fault_at(workspace, name, line, f"YAML: {error.problem}") from None
    if not name.lower().endswith(".sql"):
        return text
    try:
        _JINJA.parse(text)
    except jinja2.TemplateSyntaxError as error:
        raise fault_at(workspace, name, error.lineno, f"Jinja: {error.message}") from None
    if not text.strip():
        raise fault_at(workspace, name, 1, "it is empty. Write a select, or delete the file")
    return text


def parsed(workspace: Workspace) -> dict[str, Node]:
    """Return the user's models as dbt's manifest has them, or say which file is broken."""

    def parse() -> manifest.Manifest:
        with tempfile.TemporaryDirectory(prefix="fineduck-") as scratch:
            folder = stage(workspace, Path(scratch), with_rules=False)
            whole = manifest.summary(
                manifest.parse(folder, manifest.prime(Path(scratch, "target")))
            )
        return {"nodes": [node for node in whole["nodes"] if node["path"].startswith(_FOLDER)]}

    made_from = runner.version(), code.of("dbt"), workspace.model_files
    try:
        own = project.nodes_of(cached("dbt-own", made_from, parse), "model")
    except manifest.ParseError as error:
        said = str(error)
        raise fault(workspace, said) or FineduckError(
            f"{workspace.models}: {_brief(said)}"
        ) from None
    feeders = own_models.read_by_rules(workspace)
    for name, model in own.items():
        allowed = _MATERIALIZATIONS[: -1 if name in feeders else None]
        if model.materialized not in allowed:
            problem = (
                f"it cannot be '{model.materialized}' here. Leave the setting out, or use view"
            )
            raise fault(workspace, problem, model.path) or FineduckError(problem)
    try:
        TopologicalSorter({name: model.parents for name, model in own.items()}).prepare()
    except CycleError as error:
        read, reader, *_ = circle = error.args[1]
        problem = f"it reads '{read}', which leads back to it: {' > '.join(reversed(circle))}"
        raise fault(workspace, problem, own[reader].path) or FineduckError(problem) from None
    own_models.require_no_circle(workspace, own, feeders)
    return own


def fault(workspace: Workspace, said: str, path: str | None = None) -> FineduckError | None:
    """Return dbt's message as an error in the user's file that it is about, if there is one."""
    for name in sorted(workspace.model_files, key=len, reverse=True):
        if f"own/{_staged_name(name).as_posix()}" in (path or said):
            problem = _brief(said)
            return fault_at(workspace, name, _line_named(_text(workspace, name), problem), problem)
    return None


def _brief(said: str) -> str:
    said = re.sub(r"^\w+ Error( in \w+ \S+ \(.*?\))?\s+", "", said.strip())
    said = re.sub(r"^Model '.*?' \(.*?\) depends on a (node|source)", r"it reads a table", said)
    return " ".join(re.split(r"\n\s*> (?:in|called)", said)[0].split())[:400]


def _line_named(text: str, problem: str) -> int | None:
    for name in re.findall(r"""['"](?:\w+\.)?(\w+)['"]""", problem):
        if found := re.search(rf"(?m)^(?!\s*--).*\b{name}\b", text, re.IGNORECASE):
            return text.count("\n", 0, found.end()) + 1
    return None


def sql_fault(workspace: Workspace, model: str, compiled: str, said: str) -> FineduckError:
    """`said` is DuckDB's message about the compiled SQL, whose lines Jinja may have moved."""
    name = workspace.own_models()[model]
    text, problem = _text(workspace, name), " ".join(re.split(r"\n+LINE \d+:", said)[0].split())
    if not (stated := re.search(r"\nLINE (\d+):", said)):
        return fault_at(workspace, name, _line_named(text, problem), problem)
    made, written = (
        [line.strip() for line in each.split("\n")] for each in (compiled, text.rstrip())
    )
    at = min(int(stated[1]), len(made)) - 1
    runs = SequenceMatcher(None, made, written, autojunk=False).get_opcodes()
    _, start, _, first, end = next(run for run in runs if run[1] <= at < run[2])
    if (lines := range(first, end)) and written[min(first + at - start, end - 1)] != made[at]:
        line = max(lines, key=lambda each: SequenceMatcher(None, made[at], written[each]).ratio())
    else:
        line = min(first + at - start, max(first, end - 1))
    return fault_at(workspace, name, line + 1, problem)


def fault_at(workspace: Workspace, name: str, line: int | None, problem: str) -> FineduckError:
    place = f"{workspace.models / name}{f', line {line}' if line else ''}"
    return FineduckError(f"{place}: {problem}{'' if problem.endswith(('.', '?', '!')) else '.'}")
