models:
  - name: opt_outs
    config:
      meta:
        empty_without:
          - workspace.site_verdicts
          - >-
            workspace.signals where
            coalesce(page_robots, header_robots, input_robots, page_tdm_reservation, header_tdm_reservation) is not null
    description: "One row per document and signal by which its owner opted out, whether or not the rule `opted_out` is on."
    columns:
      - name: doc_key
        data_type: uuid
        description: "The document's key, from its input's content and its position there."
      - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - {name: signal, data_type: varchar, description: "`robots_txt`, `noai`, `content_signal`, `tdm_reservation` or `input_column`."}
      - {name: cause, data_type: varchar, description: "What the site or page says, quoted."}
