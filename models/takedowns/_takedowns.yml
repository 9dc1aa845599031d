models:
  - name: taken_down_documents
    config: {meta: {empty_without: [workspace.takedowns]}}
    description: One row per document and takedown that removes it.
    columns:
      - name: doc_key
        data_type: uuid
        description: "The document's key, from its input's content and its position there."
      - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - {name: takedown, data_type: varchar, description: The id or URL that was given.}
      - {name: is_copy, data_type: boolean, description: "Whether it is removed for copying the text, and not for its address or id."}
