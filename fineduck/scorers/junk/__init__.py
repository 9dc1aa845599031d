"""`--junk-model encoder`: the small junk model's teacher, for the texts that the small model is unsure of."""

from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path

from fineduck.base import code, storage
from fineduck.base.errors import FineduckError
from fineduck.scorers.scorer import Model, Score, Scorer
from fineduck.udfs import junk

TEACHER = "sentence-transformers/LaBSE@836121a0533e5664b21c7aacc5d22951f2b8b25b"
HEADS = Path(__file__).with_name("heads.safetensors")
# Pornography and gambling are told by their words, so the encoder leaves those scores alone.
REFINED = ("machine_translated", "junk")


@cache
def junk_version() -> str:
    """Cover the small model's code and weights."""
    return storage.fingerprint(code.of("udfs/junk"), storage.checksum(junk.WEIGHTS))


@cache
def _languages() -> list[str]:
    from fineduck.scorers.junk.encoder import Heads

    return Heads.read().languages


class Encoder(Scorer):
    name, title = "junk_encoder", "junk"
    setting, command = "junk_model", "fineduck build"
    refines, due = REFINED, "int_unsure_documents"

    def default_model(self, language: str) -> str | None:
        return None

    def knows(self, language: str) -> bool:
        return language in _languages()

    def code(self) -> str:
        return storage.fingerprint(super().code(), storage.checksum(HEADS), junk_version())

    def check(self, model: Model) -> None:
        if not (find_spec("torch") and find_spec("transformers")):
            raise FineduckError(
                "--junk-model encoder needs PyTorch. In fineduck's folder, run "
                "pip install '.[edu]'; or go without it, with --junk-model builtin."
            )

    def load(self, model: Model, threads: int) -> Score:
        from fineduck.scorers.junk import encoder

        self.check(model)
        return encoder.teacher(threads)

    def in_language(self, loaded: Score, language: str) -> Score:
        from fineduck.scorers.junk.encoder import Heads

        return partial(Heads.read().scores, loaded, language)

    def uses_gpu(self, model: Model) -> bool:
        return True


SCORER = Encoder()
