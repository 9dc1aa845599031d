models:
  - name: int_sites
    config: {meta: {empty_without: [workspace.signals where url is not null]}}
    description: "One row per language and site, with how many of its texts each junk score flags."
    columns:
      - &language {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - &site {name: site, data_type: varchar, description: "The host, without a label such as www or m."}
      - &texts {name: texts, data_type: bigint, description: Its distinct texts in the language.}
      - {name: adult, data_type: bigint, description: Those whose own `adult` score is above 0.5.}
      - {name: gambling, data_type: bigint, description: The same for `gambling`.}
      - {name: machine_translated, data_type: bigint, description: The same for `machine_translated`.}
      - {name: junk, data_type: bigint, description: The same for `junk`.}
      - {name: translation_plugin, data_type: bigint, description: Those that have a `translation_mark`.}
      - &languages
        name: languages
        data_type: bigint
        description: "The most languages that one of its pages is in; null under 20 languages or 4 families."

  - name: int_pooled_scores
    description: "One row per document, with the junk scores that rules read: its text's, weighed with its site's."
    columns:
      - &doc_key
        name: doc_key
        data_type: uuid
        description: "The document's key, from its input's content and its position there."
      - *language
      - {name: adult_score, data_type: double, description: How likely it is pornography.}
      - {name: gambling_score, data_type: double, description: How likely it is an advert for gambling.}
      - {name: machine_translated_score, data_type: double, description: How likely a machine translated or spun it.}
      - {name: junk_score, data_type: double, description: How likely it is junk of any kind.}
      - name: marked_share
        data_type: double
        description: "1 if it has a `translation_mark`, or else the share of its site's texts in the language that do."

  - name: suspect_sites
    description: One row per language, site and reason to suspect it. The rules decide on each page; this only lists.
    columns:
      - *language
      - *site
      - name: reason
        data_type: varchar
        description: "A junk score or `translation_plugin`, which flags most of its texts; or `many_languages`."
      - *texts
      - name: flagged_texts
        data_type: bigint
        description: "Those that are flagged; for `many_languages`, as `machine_translated`."
      - *languages

  - name: int_unsure_documents
    description: One row per document that `--junk-model encoder` scores again.
    columns:
      - *doc_key
      - *language
