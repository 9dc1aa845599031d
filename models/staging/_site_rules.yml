sources:
  - name: workspace
    tables:
      - name: site_files
        description: "Parquet under signals/sites/, one row per fetch of a robots.txt, a tdmrep.json or a redirect."
        columns:
          - {name: site, data_type: varchar, description: "Host and port, if `url` is the usual address of a site's file."}
          - {name: kind, data_type: varchar, description: "`robots_txt`, `tdmrep_json` or `redirect`."}
          - {name: url, data_type: varchar, description: "Where it was fetched, in one spelling."}
          - {name: date, data_type: timestamp, description: "When it was fetched, if known."}
          - {name: is_given, data_type: boolean, description: "Whether it is from the setting `robots`, not from an input."}
          - {name: body_hash, data_type: ubigint, description: A hash of a file's kind and text.}
          - {name: body, data_type: varchar, description: "A redirect's target, or a file's text unless an earlier row has it."}

      - name: page_sites
        description: "The site of each page that is being judged by site files, or that has been."
        columns:
          - {name: site, data_type: varchar, description: "Host and port, in one spelling."}

      - name: site_verdicts
        description: "Parquet under signals/sites/, one row per document and site file that opts it out."
        columns:
          - {name: doc_key, data_type: uuid, description: The document.}
          - {name: kind, data_type: varchar, description: "`robots_txt` or `tdmrep_json`."}
          - {name: cause, data_type: varchar, description: "The file, and its deciding lines."}

      - name: training_labels
        description: "One row per label of Content-Signal or Content-Usage that covers training."
        columns:
          - {name: place, data_type: bigint, description: "From 1, for the narrowest label, which decides."}
          - {name: label, data_type: varchar, description: "The label, such as `train-ai`."}
