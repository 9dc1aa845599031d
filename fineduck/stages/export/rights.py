"""The opt-outs and licences of the exported languages, and the card's sections on them."""

from collections.abc import Collection

from fineduck.base.messages import counted, some
from fineduck.base.sql_files import SqlFiles
from fineduck.sources import site_rules
from fineduck.stages.export import counts
from fineduck.stages.export.card import markdown
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.outputs.folder import Parts
from fineduck.store.queries import warehouse
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

LISTED_LICENCES = 50
_ANY = "any"
_SIGNALS = {
    "robots_txt": "robots.txt",
    "noai": "a noai tag or header",
    "content_signal": "a Content-Signal or Content-Usage header",
    "tdm_reservation": "a reservation of text and data mining",
    "input_column": "robots.txt, as the input reports it",
}
_SQL = SqlFiles(__file__)
_TABLES = "from recipe_steps, opt_outs, verdicts, outcomes, workspace.signals"
_WORDS = "select language, words, weighted_words from outcomes where filter_reason is null"


def _languages_with(connection: Connection, rule: str) -> set[str]:
    query = f"select language from recipe_steps where step = '{rule}'"
    return {language for (language,) in connection.execute(query).fetchall()}


def only_open(connection: Connection) -> set[str]:
    """Return the languages that keep openly licensed documents alone."""
    return _languages_with(connection, "no_open_licence")


def figures(shards: Shards, languages: Collection[str]) -> Parts:
    """Return each language's figures for the manifest, from which later cards take them."""
    with database.connect(shards.workspace) as connection:
        warehouse.attach(connection, shards, languages, _TABLES)
        honouring, licensed = _languages_with(connection, "opted_out"), only_open(connection)
        found: Parts = {
            language: {
                "counts": {},
                "opt_outs": {},
                "licences": {},
                "removes_opt_outs": language in honouring,
                "is_only_open": language in licensed,
            }
            for language in languages
        }
        for row in database.records(connection, _SQL["opt_outs"]):
            language, signal = row.pop("language"), row.pop("signal")
            found[language]["opt_outs"][signal or _ANY] = row
        for language, name, documents in connection.execute(_SQL["licences"]).fetchall():
            found[language]["licences"][name] = documents
        for language, words, weighted in connection.execute(_WORDS).fetchall():
            found[language]["counts"]["kept"] = {"words": words, "rehydrated_words": weighted}
    return found


def kept_opt_outs(parts: Parts, languages: Collection[str]) -> int:
    return sum(parts[each]["opt_outs"].get(_ANY, {}).get("kept", 0) for each in languages)


def opt_outs_section(workspace: Workspace, parts: Parts) -> str:
    signals = {name for part in parts.values() for name in part.get("opt_outs", {})}
    outcomes = {
        name: counts.total(part.get("opt_outs", {}).get(name, {}) for part in parts.values())
        for name in sorted({_ANY, *signals})
    }
    whole = outcomes.pop(_ANY)
    ignoring = [name for name, part in sorted(parts.items()) if not part.get("removes_opt_outs")]
    said = []
    if len(ignoring) < len(parts):
        said.append(f"{_were(whole['removed'], 'document')} removed as opted out.")
    if ignoring:
        where = f" in {some(ignoring, 20)}" if len(ignoring) < len(parts) else ""
        said.append(f"Opt-outs were not applied{where}.")
    if not site_rules.are_known(workspace):
        said.append("No robots.txt file was read.")
    if whole["kept"]:
        said.append(f"**{_were(whole['kept'], 'opted-out page')} kept.**")
    if any(
        part.get("opt_outs", {}).get(_ANY, {}).get("otherwise") and "removed" in part["counts"]
        for part in map(parts.__getitem__, ignoring)
    ):
        said.append("The `_removed` subsets may hold opted-out pages.")
    if not outcomes:
        return " ".join([*said, "No opt-out was found in what was read."])
    rows = [
        (_SIGNALS.get(name, name), each["removed"], each["otherwise"], each["kept"])
        for name, each in outcomes.items()
    ]
    return markdown.paragraphs(
        " ".join([*said, "A page may give several signals."]),
        markdown.table(["signal", "removed as opted out", "removed otherwise", "kept"], rows),
    )


def _were(number: int, noun: str) -> str:
    return f"{counted(number, noun)} {'was' if number == 1 else 'were'}"


def licences_section(parts: Parts) -> str:
    declared = counts.total(part.get("licences", {}) for part in parts.values())
    kept = counts.total(part.get("counts", {}).get("kept", {}) for part in parts.values())
    licensed = [name for name, part in sorted(parts.items()) if part.get("is_only_open")]
    where = f" in {some(licensed, 20)}" if len(licensed) < len(parts) else ""
    only = f"Only documents that declare an open licence were kept{where}. The column `licence_name` gives it."
    ranked = sorted(declared.items(), key=lambda each: (-each[1], each[0]))
    rest = [
        ("others", sum(number for _, number in ranked[LISTED_LICENCES:])),
        ("none declared", kept["documents"] - declared.total()),
    ]
    rows = [*ranked[:LISTED_LICENCES], *(row for row in rest if row[1])]
    return markdown.paragraphs(
        only if licensed else "",
        markdown.table(["declared licence", "kept documents"], rows)
        if declared
        else "No kept document was found to declare a licence.",
    )
