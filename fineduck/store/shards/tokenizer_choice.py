"""Which tokenizer a language gets: the user's, else the best assigned one that is installed."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from fineduck.base.errors import FineduckError
from fineduck.base.messages import some
from fineduck.udfs import tokenizers

if TYPE_CHECKING:
    from fineduck.store.workspace import Workspace

Assignment = dict[tuple[str | None, str], tuple[str, str]]


@dataclass(frozen=True)
class TokenizerChoice:
    overrides: dict[str, str]
    assignment: Assignment

    @classmethod
    def of(cls, workspace: "Workspace") -> Self:
        own = workspace.settings.languages.items()
        rows = workspace.seeds.rows("tokenizer_assignment")
        return cls(
            {language: settings.tokenizer for language, settings in own if settings.tokenizer},
            {
                (row["code"], row["script"]): (
                    row["tokenizer"],
                    row["base_tokenizer"] or row["tokenizer"],
                )
                for row in rows
            },
        )

    def assigned(self, language: str) -> tuple[str, str]:
        """Return the best tokenizer, and the one of the base install that stands in for it."""
        code, script = language.split("_")
        keys = [(code, script), (None, script), (None, "Zyyy")]
        return next(
            (self.assignment[key] for key in keys if key in self.assignment), ("icu", "icu")
        )

    def __call__(self, language: str) -> str:
        best, base = self.assigned(language)
        return self.overrides.get(language) or (
            best if tokenizers.installed_version(best) else base
        )

    def require_installed(self, language: str, recorded: str) -> None:
        """Falling back would quietly change a language's verdicts."""
        name = self.overrides.get(language, recorded)
        if not tokenizers.installed_version(name):
            backend = tokenizers.backend_of(name)
            raise FineduckError(
                f"{language} is measured with the tokenizer '{name}', which is not installed. "
                f"Install the '{backend.extra or backend.package}' extra, or set tokenizer = "
                f'"{self.assigned(language)[1]}" under [languages.{language}] in fineduck.toml.'
            )

    def missing_extras(self, languages: Iterable[str]) -> str | None:
        """Return one line that names the extras which these languages would gain from."""
        wanting = defaultdict(list)
        for language in sorted(set(languages) - set(self.overrides)):
            best = self.assigned(language)[0]
            if self(language) != best and language[:3] not in {"und", "zxx"}:
                wanting[tokenizers.backend_of(best).extra].append(language)
        listed = "; ".join(f"'{extra}' for {some(labels, 3)}" for extra, labels in wanting.items())
        if not listed:
            return None
        return f"Stand-in tokenizers are in use. The paper's come with the extras {listed}."
