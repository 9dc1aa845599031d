"""The base class of learned scores."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from fineduck.base import code

# A file or folder, or else a name, such as a hub's.
Model = Path | str
# From texts to a number for each.
Score = Callable[[Sequence[str]], Any]


class Scorer(ABC):
    """Scores each document that no other rule removes. The rules in the group `name` read the score."""

    name: str
    # The score's column in `signals` and the export, and what it means.
    metric: str
    description: str
    low, high = 0, 1
    # Whether there is also `int_<metric>`, the score clipped and rounded.
    is_rounded = False
    # The setting that names a model, at the top of `fineduck.toml` and for each language.
    setting: str | None = None
    # A rule of its group, if any: a document that scores at least its threshold skips the quality
    # rules. Such a scorer runs at each build, before the models.
    rescue_rule: str | None = None
    # The built-in scores that it gives anew, a column for each. Such a scorer has no rules or columns
    # of its own, and runs before the models too.
    refines: tuple[str, ...] = ()
    # The documents that it scores.
    due = "int_documents_decided where filter_reason is null"
    # What to run for missing scores, and to get a model.
    command = "fineduck run"
    model_remedy = "Set one in fineduck.toml."

    @property
    def title(self) -> str:
        return self.name

    @property
    def is_early(self) -> bool:
        """Whether a build needs its scores before the models run."""
        return bool(self.rescue_rule or self.refines)

    @property
    def outputs(self) -> tuple[str, ...]:
        """Its scores' names in the table `scores`."""
        return self.refines or (self.name,)

    @property
    def cut(self) -> str:
        return f"a cut by {self.title}"

    @property
    def unscored_reason(self) -> str:
        return f"not_scored_{self.name}"

    @property
    def rank_metric(self) -> str:
        return f"{self.metric}_rank"

    @property
    def rounded_metric(self) -> str | None:
        return f"int_{self.metric}" if self.is_rounded else None

    def columns(self) -> dict[str, str]:
        """Return the type of each of its columns in `signals`."""
        rounded = {self.rounded_metric: "bigint"} if self.rounded_metric else {}
        return {self.metric: "double", **rounded}

    def ranges(self) -> dict[str, tuple[float, float]]:
        """Return what its rules may read, with the range of a threshold."""
        return {**dict.fromkeys(self.columns(), (self.low, self.high)), self.rank_metric: (0, 1)}

    def default_model(self, language: str) -> str | None:
        """Scores are stored under a model's name, so a scorer that needs no model still returns one."""
        return "1"

    def code(self) -> str:
        """Return a fingerprint of its own module or package, and of the features that models read."""
        file = Path(inspect.getfile(type(self)))
        return code.of(str(file.parent if file.name == "__init__.py" else file), "udfs/features")

    @abstractmethod
    def load(self, model: Model, threads: int) -> Score: ...

    def knows(self, language: str) -> bool:
        return True

    def in_language(self, loaded: Score, language: str) -> Score:
        """Return what `load` gave, as it scores this language."""
        return loaded

    def check(self, model: Model) -> None:  # noqa: B027
        """Fail on a model that the user named and that cannot be used."""

    def pinned(self, name: str) -> str:
        """Return a name under which the model cannot change."""
        return name

    def uses_gpu(self, model: Model) -> bool:
        return False
