"""FineWeb-Edu's score: a head that `fineduck edu train` wrote, or a ready classifier."""

from pathlib import Path

from fineduck.scorers.scorer import Model, Score, Scorer

ENGLISH_MODEL = "HuggingFaceFW/fineweb-edu-classifier"


class Edu(Scorer):
    name, title, cut = "edu", "Edu", "an Edu cut"
    metric, description = "score", "Educational value, from about 0 to 5"
    high, is_rounded = 5, True
    unscored_reason = "not_scored"
    setting, command = "edu_model", "fineduck edu score"
    model_remedy = (
        "Make one with `fineduck edu train`, or name one with `fineduck edu score --model`."
    )

    def default_model(self, language: str) -> str | None:
        return ENGLISH_MODEL if language == "eng_Latn" else None

    def load(self, model: Model, threads: int) -> Score:
        from fineduck.scorers.edu import models

        if _is_head(model):
            return models.Head.read(Path(model)).scorer(threads)
        models.transformer()
        return models.Pretrained.find(str(model)).classifier(threads)

    def check(self, model: Model) -> None:
        from fineduck.scorers.edu import models

        if self.uses_gpu(model):
            models.transformer()
        if not _is_head(model):
            found = models.Pretrained.find(str(model))
            with found.loading():
                models.transformer().require_regression(found.name, found.commit)

    def pinned(self, name: str) -> str:
        from fineduck.scorers.edu import models

        models.transformer()
        return str(models.Pretrained.find(name))

    def uses_gpu(self, model: Model) -> bool:
        from fineduck.scorers.edu import models

        return not _is_head(model) or models.Head.read(Path(model)).about["kind"] == "encoder"


def _is_head(model: Model) -> bool:
    return isinstance(model, Path) and not model.is_dir()


SCORER = Edu()
