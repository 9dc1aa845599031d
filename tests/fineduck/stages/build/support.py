from tests.manual import blocks, sections

DOCUMENTED = sections("querying", "Your own models")
(EXAMPLE,), (RULE,) = blocks(DOCUMENTED, "sql"), blocks(DOCUMENTED, "toml")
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
