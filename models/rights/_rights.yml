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

  - name: int_site_files_chosen
    config: {materialized: view, tags: [on_demand]}
    description: >-
      One row per site of the crawl and kind of file, with the file that governs the site's pages: the latest of the
      site's own, or else of the same host with or without `www.`, after up to five redirects.
    columns:
      - {name: site, data_type: varchar, description: "Host and port, in one spelling."}
      - {name: kind, data_type: varchar, description: "`robots_txt` or `tdmrep_json`."}
      - {name: body_hash, data_type: ubigint, description: A hash of the file's kind and text.}
      - {name: file_url, data_type: varchar, description: "The file's address, after that of any redirect to it."}
      - {name: file_date, data_type: timestamp, description: "When the file was fetched, if known."}
