"""What a mix is asked to be, read from what people type and checked before any work."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from fineduck.base.errors import FineduckError
from fineduck.base.messages import note, some
from fineduck.config import languages as language_names
from fineduck.extract.plain_texts import Text
from fineduck.sources.benchmarks import held_out as held_out_files

Amount = int | float | str
Shares = Mapping[str, Amount] | Iterable[str]

MOST_VALIDATION_TOKENS, MOST_EPOCHS = 10_000_000, 10_000
_UNITS = {
    name: 1000**power
    for power, names in enumerate(
        ["k thousand", "m mn million", "b bn g billion", "t tn trillion"], 1
    )
    for name in names.split()
}
_WHOLE = re.compile(r"\d+|\d{1,3}([,_ '.])\d{3}(\1\d{3})+|\d{1,3}[,_ ']\d{3}")
_SCALED = re.compile(rf"(\d*\.?\d+)(?:e\+?(\d\d?)| ?({'|'.join(_UNITS)})t?)")
_SHARE = re.compile(r"(\d*\.?\d+(?:e-\d\d?)?|\d+/[1-9]\d*) ?(%?)")
# This accepts three shares of 33.3%.
_SHARE_TOLERANCE = 0.002


def token_number(value: Amount, option: str, least: int = 1) -> int:
    """Read 10B, 1.5 million, 2e9 or 10,000,000. `1,5B` and `1.000` have two meanings, and fail."""
    is_whole = isinstance(value, float) and value.is_integer()
    text = " ".join(str(int(value) if is_whole else value).lower().split()).removesuffix(" tokens")
    number = None
    if _WHOLE.fullmatch(text):
        number = Fraction(re.sub(r"\D", "", text))
    elif found := _SCALED.fullmatch(text):
        number = Fraction(found[1]) * (_UNITS[found[3]] if found[3] else 10 ** int(found[2]))
    if number is None or number.denominator != 1:
        raise FineduckError(
            f"{option} {value} is no number of tokens. Write it like 10B, 1.5M, 200k or 50000."
        )
    if not least <= number <= 10**15:
        raise FineduckError(f"{option} {value} is out of range. Give from {least:,} to 1000T.")
    return int(number)


def _pairs(shares: Shares) -> list[tuple[str, str]]:
    if isinstance(shares, Mapping):
        return [(name, str(value)) for name, value in shares.items()]
    listed = [shares] if isinstance(shares, str) else shares
    # A comma that no name follows is a decimal comma.
    parts = (part for each in listed for part in re.split(r"[,;](?!\d)", each) if part.strip())
    return [(name, value) for name, _, value in (part.partition("=") for part in parts)]


def _fractions(shares: Shares) -> tuple[tuple[str, float], ...]:
    """Read fractions that add up to 1, or percentages, with or without their sign."""
    read = []
    for name, value in _pairs(shares):
        if not (name.strip() and (found := _SHARE.fullmatch(value.strip().replace(",", ".")))):
            given = f"{name}={value}".removesuffix("=")
            raise FineduckError(f"cannot read --share {given}. Write it like fra=30% or fra=0.3.")
        read.append((name.strip(), float(Fraction(found[1])), bool(found[2])))
    are_percent = any(number > 1 and not has_sign for _, number, has_sign in read)
    found_shares = [(name, n / 100 if sign or are_percent else n) for name, n, sign in read]
    total = sum(share for _, share in found_shares)
    if read and abs(total - 1) > _SHARE_TOLERANCE:
        raise FineduckError(
            f"the shares add up to {100 * total:.4g}%. Give a --share for each language of the "
            "mix, so that they make 100%."
        )
    return tuple(found_shares)


@dataclass(frozen=True, kw_only=True)
class Request:
    tokens: int
    method: str
    shares: tuple[tuple[str, float], ...]
    temperature: float | None
    max_epochs: float
    languages: tuple[str, ...]
    rehydrate: bool
    validation_tokens: int
    held_out: Mapping[str, Sequence[Text]]
    shard_tokens: int
    seed: int

    def chosen(self, present: Collection[str]) -> dict[str, float | None]:
        """Return the labels of the languages to mix, each with the share that it was given."""
        named = language_names.choose(self.languages, present)
        if not self.shares:
            return dict.fromkeys(named)
        found: dict[str, float | None] = {}
        for name, share in self.shares:
            (label,) = language_names.choose([name], present)
            if label in found:
                raise FineduckError(f"--share names {label} twice. Keep one.")
            found[label] = share
        if self.languages and (odd := sorted(set(named) ^ set(found))):
            raise FineduckError(
                f"--language and --share differ in {some(odd)}. The shares choose the languages, "
                "so leave out --language."
            )
        return {label: share for label, share in sorted(found.items()) if share}


def read(
    tokens: Amount,
    *,
    shares: Shares = (),
    temperature: float | None = None,
    unimax: bool = False,
    max_epochs: float = 4,
    languages: Sequence[str] = (),
    rehydrate: bool = True,
    validation_tokens: Amount | None = None,
    held_out: Sequence[str] = (),
    shard_tokens: Amount = "100M",
    seed: int = 1,
) -> Request:
    budget, fractions = token_number(tokens, "--tokens", 100), _fractions(shares)
    if bool(fractions) + (temperature is not None) + unimax > 1:
        raise FineduckError("--share, --temperature and --unimax are three methods. Give one.")
    method = "shares" if fractions else "unimax" if unimax else "temperature"
    if method == "temperature":
        temperature = _temperature(1 if temperature is None else temperature)
    if not 0 < max_epochs <= MOST_EPOCHS:
        raise FineduckError(f"--max-epochs {max_epochs:g} is no cap. Give a number such as 1 or 4.")
    if not isinstance(seed, int):
        raise FineduckError(f"the seed {seed!r} is no whole number.")
    if held_out and validation_tokens is not None:
        raise FineduckError("--held-out is the validation part, so leave out --validation-tokens.")
    if validation_tokens is None:
        validation_tokens = 0 if held_out else min(budget // 100, MOST_VALIDATION_TOKENS)
    return Request(
        tokens=budget,
        method=method,
        shares=fractions,
        temperature=temperature,
        max_epochs=float(max_epochs),
        languages=(languages,) if isinstance(languages, str) else tuple(languages),
        rehydrate=rehydrate,
        validation_tokens=token_number(validation_tokens, "--validation-tokens", 0),
        held_out=held_out_files.read(held_out),
        shard_tokens=token_number(shard_tokens, "--shard-tokens", 1000),
        seed=seed,
    )


def _temperature(value: float) -> float:
    if not (math.isfinite(value) and value >= 0.1):
        raise FineduckError(
            f"--temperature {value:g} is out of range. 1 keeps the corpus's proportions, and a "
            "higher number evens them out."
        )
    if value < 1:
        note(
            "Warning: a temperature below 1 favours the large languages. "
            f"If you mean the exponent {value:g}, give --temperature {1 / value:.3g}."
        )
    return float(value)
