models:
  - name: int_exported_documents
    description: >
      One row per document that an export holds. `fineduck export` sets the SQL variables
      `removed` and `rehydrate` from its settings; unset, both are off.
    columns:
      - name: doc_key
        data_type: uuid
        description: "The document's key, from its input's content and its position there."
      - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - {name: subset, data_type: varchar, description: "The language, with `_removed` for a removed document."}
      - {name: split, data_type: varchar, description: "`train` or `test`."}
      - {name: copies, data_type: bigint, description: How often it is written.}
      - {name: is_edited, data_type: boolean, description: Whether its text is written with the recipe's edits.}
      - {name: minhash_cluster_size, data_type: bigint, description: Documents in its cluster of near-duplicates.}
      - {name: weight, data_type: bigint, description: How often rehydration writes it; null if removed.}
      - {name: filter_reason, data_type: varchar, description: The step that removed it; null if kept.}
