models:
  - name: warnings
    description: One row per thing that a language's user should look at.
    columns: &warning_columns
      - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - {name: kind, data_type: varchar, description: The kind of warning.}
      - {name: message, data_type: varchar, description: What is wrong and what to do.}

  - name: int_language_warnings
    description: One row per language that the identifier models badly, and per script with many unidentified documents.
    columns: *warning_columns

  - name: int_reference_warnings
    description: One row per fault in a language's reference, or in the word lists made from it.
    config:
      meta:
        empty_without:
          - reference_corpora
          - language_recipes where not is_crawled
          - stopword_lists where status = 'misfit'
    columns: *warning_columns

  - name: int_rule_warnings
    description: One row per rule that removes an unusual share of a language, or of one of its inputs.
    columns: *warning_columns
