"""The improvements are the repairs and checks that [thresholds] can turn on in any recipe."""

from importlib.util import find_spec

from fineduck.base.errors import FineduckError
from fineduck.config.seeds import Row, Seeds
from fineduck.config.settings import OUR_RECIPE, Settings

DUPLICATE_CHECK, SAME_TEMPLATE = "duplicate_check", "same_template"
OPTED_OUT, NO_OPEN_LICENCE = "opted_out", "no_open_licence"


def known(seeds: Seeds, settings: Settings | None = None) -> dict[str, Row]:
    """Return the seed's rows by name, but for any whose name a rule of the user's has taken."""
    taken = {row["rule"] for row in seeds.rows("rules")}
    taken.update(settings.remove_where if settings else ())
    rows = seeds.rows("improvements")
    return {row["improvement"]: row for row in rows if row["improvement"] not in taken}


def require_unshadowed(settings: Settings, seeds: Seeds) -> None:
    """A user's rule may share an improvement's name only while no recipe in use has that on."""
    rows = known(seeds, settings)
    for row in seeds.rows("improvements"):
        name, recipes = row["improvement"], (row["recipes"] or "").split()
        if name not in rows and settings.named_recipes().intersection(recipes):
            raise FineduckError(f"the recipe has its own step {name}. Give your rule another name.")


def require_in_range(thresholds: dict[str, float | None], seeds: Seeds) -> None:
    for name, row in known(seeds).items():
        value, low, high = thresholds.get(name), row["lowest"] or 0, row["highest"]
        # Without a highest value the threshold is a count, and so must be whole.
        if value is not None and not low <= value <= (high or int(value)):
            wanted = (
                f"a number from {low:g} to {high:g}" if high else f"a whole number from {low:g}"
            )
            wanted = "1" if low == high else wanted
            raise FineduckError(f'{name} is {value:g}. Give {wanted}, or "off".')


def extractor(settings: Settings) -> str:
    """Our recipe defaults to the built-in extractor, on platforms that have its HTML parser."""
    is_ours = settings.recipe == OUR_RECIPE and "extractor" not in settings.model_fields_set
    return "builtin" if is_ours and find_spec("turbohtml") else settings.extractor
