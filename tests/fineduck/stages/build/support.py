import re

from tests.support import ROOT

PAGE = (ROOT / "docs/own-models.md").read_text("utf-8")
(EXAMPLE,), (RULE,) = (
    re.findall(f"```{kind}\n(.*?)```", PAGE, re.DOTALL) for kind in ("sql", "toml")
)
MODELS = {
    "page_numbers.sql": EXAMPLE,
    "sites/Hosts.SQL": "\ufeff{{ config(materialized='table') }}\r\n"
    "select host, count(*) as pages, sum(9007199254740993) as large\r\n"
    "from {{ ref('signals') }} group by host having pages >= {{ var('least', 2) }};  -- done",
    "kept_pages.sql": '{{ config(materialized = "view") }}\n'
    "select doc_key, language, numbers from {{ ref('page_numbers') }}\n"
    "semi join (from {{ ref('verdicts') }} where kept) using (doc_key)",
    "notes.yml": "models: [{name: hosts, description: Pages per site.}]",
}
