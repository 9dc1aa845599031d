"""A mix's plan, as the API returns it and the command line prints it."""

from dataclasses import dataclass

from fineduck.base.messages import counted, shown
from fineduck.base.text_tables import Figure, table


@dataclass(frozen=True)
class Planned:
    """A language's row of the table `mix_plan`."""

    language: str
    documents: int
    available_tokens: int
    is_estimate: bool
    max_tokens: int
    tokens: int
    share: float
    epochs: float
    is_capped: bool
    validation_tokens: int

    def cells(self) -> list[str]:
        about = "~" if self.is_estimate else ""
        figures = [
            f"{self.documents:,}",
            f"{about}{self.available_tokens:,}",
            f"{self.share:.2%}",
            f"{self.tokens:,}",
            f"{'cap ' if self.is_capped else ''}{about}{self.epochs:.2f}",
            f"{self.validation_tokens:,}",
        ]
        return [self.language, *map(Figure, figures)]


@dataclass(frozen=True)
class HeldOut:
    """A validation part that was given. With `bytes`, a loss converts to bits per byte."""

    names: list[str]
    documents: int
    tokens: int
    bytes: int

    def __str__(self) -> str:
        return shown(
            f"Validation: {', '.join(self.names)}, with {counted(self.documents, 'document')}, "
            f"{self.tokens:,} tokens and {self.bytes:,} bytes."
        )


@dataclass(frozen=True, repr=False, kw_only=True)
class Mix:
    """`location` is its folder, or None while it is only planned."""

    tokens: int
    method: str
    temperature: float | None
    max_epochs: float
    rehydrate: bool
    seed: int
    tokenizer: str
    vocabulary: int
    end_token: str
    end_token_id: int
    plan: list[Planned]
    held_out: HeldOut | None = None
    location: str | None = None

    def plan_text(self) -> str:
        named = {"shares": "the given shares", "unimax": "UniMax"}
        method = named.get(self.method) or f"temperature {self.temperature:g}"
        columns = ["language", "documents", "available", "share", "tokens", "epochs", "validation"]
        lines = [
            f"{counted(self.tokens, 'token')} by {method}, with a cap of {self.max_epochs:g} on epochs.",
            shown(
                f"Tokenizer: {self.tokenizer}, {self.vocabulary:,} entries. "
                f"Each document ends with {self.end_token} ({self.end_token_id})."
            ),
            *([str(self.held_out)] if self.held_out else []),
            "",
            *table(columns, (each.cells() for each in self.plan)),
        ]
        return "\n".join(lines)

    def location_text(self) -> str:
        return f"\nMix: {shown(self.location)}"

    def __repr__(self) -> str:
        return f"{self.plan_text()}\n{self.location_text()}" if self.location else self.plan_text()
