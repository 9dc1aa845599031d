sources:
  - name: workspace
    tables:
      - name: site_verdicts
        description: "Parquet under signals/sites/, one row per document and site file that opts it out."
        columns:
          - {name: doc_key, data_type: uuid, description: The document.}
          - {name: kind, data_type: varchar, description: "`robots_txt` or `tdmrep_json`."}
          - {name: cause, data_type: varchar, description: "The file, and its deciding lines."}
