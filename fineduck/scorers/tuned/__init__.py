"""The filter that `fineduck tune` learns from a reviewer's labels."""

from pathlib import Path

from fineduck.base import storage
from fineduck.scorers.junk import junk_version
from fineduck.scorers.scorer import Model, Score, Scorer


class Tuned(Scorer):
    name, title, cut = "tuned", "tuned", "the tuned filter"
    metric, description = "keep_score", "How like the texts that reviewers kept it is, from 0 to 1"
    setting, command = "tuned_model", "fineduck build"
    model_remedy = "Make one with `fineduck tune --save`."
    filter_rule, rescue_rule = "tuned_filter", "tuned_rescue"
    due = "stg_documents"

    def default_model(self, language: str) -> str | None:
        return None

    def code(self) -> str:
        return storage.fingerprint(super().code(), junk_version())

    def load(self, model: Model, threads: int) -> Score:
        from fineduck.scorers.tuned.model import Filter

        return Filter.read(Path(model))


SCORER = Tuned()
