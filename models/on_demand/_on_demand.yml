models:
  - name: assigned_tokenizers
    description: "One row per script, and per language whose tokenizer is not its script's. Reads seeds alone."
    columns:
      - {name: code, data_type: varchar, description: ISO 639-3 code; null for the script's default.}
      - {name: script, data_type: varchar, description: ISO 15924 code of the script.}
      - {name: tokenizer, data_type: varchar, description: The best tokenizer.}
      - {name: base_tokenizer, data_type: varchar, description: The best one without extras.}

  - name: measured_anchors
    description: "The rows of the english_anchors seed, as this workspace's English gives them."
    columns:
      - {name: rule, data_type: varchar, description: The rule's name.}
      - {name: corpus, data_type: varchar, description: "`crawl` or `reference`."}
      - {name: sample_size, data_type: bigint, description: English documents measured.}
      - {name: mean, data_type: double, description: The mean.}
      - {name: deviation, data_type: double, description: The population standard deviation.}
      - {name: median, data_type: double, description: The median.}
      - {name: removed_share, data_type: double, description: Share that the English threshold removes.}

  - name: input_columns
    description: "One row per document, with a further column for each of the inputs' other columns."
    config: &open {contract: {enforced: false}, meta: {has_more_columns: true}}
    columns:
      - &doc_key
        name: doc_key
        data_type: uuid
        description: "The document's key, from its input's content and its position there."

  - name: word_list_hits
    description: "One row per document, with a further column for each word list: how often the text has its entries."
    config: *open
    columns: [*doc_key]
