sources:
  - name: workspace
    tables:
      - name: labels
        description: "The files under labels/, one row per reviewer and text."
        columns: &label_columns
          - {name: reviewer, data_type: varchar, description: Who gave the label.}
          - {name: label, data_type: varchar, description: "`keep`, `drop`, `wrong_language` or `not_sure`."}
          - {name: labelled_at, data_type: timestamp, description: "When, in UTC."}
          - {name: text_hash, data_type: ubigint, description: "A hash of the text as extracted, as in `stg_documents`."}
          - {name: language, data_type: varchar, description: The text's language when it was labelled.}
          - {name: id, data_type: varchar, description: The id of the document that had the text.}
          - &is_drawn {name: is_drawn, data_type: boolean, description: "Whether it was drawn at random; null if a file did not say."}
          - {name: predates_identifier, data_type: boolean, description: Whether the language identifier has changed since.}
          - {name: record, data_type: ubigint, description: "A hash that names the text's record, as in `stg_documents`."}

models:
  - name: labels
    description: One row per reviewer and text that they have labelled. It needs no build.
    columns: *label_columns

  - name: int_documents_labelled
    config: {meta: {empty_without: [workspace.labels]}}
    description: "One row per document whose text or record has a label, with what most of its reviewers said."
    columns:
      - &doc_key
        name: doc_key
        data_type: uuid
        description: "The document's key, from its input's content and its position there."
      - &language {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - {name: label, data_type: varchar, description: "The majority's label; a tie is `not_sure`."}
      - *is_drawn

  - name: int_dropped_copies
    config: {meta: {empty_without: [int_documents_labelled]}}
    description: "One row per unreviewed near-duplicate of a document that reviewers removed."
    columns:
      - *doc_key
      - *language
      - {name: label, data_type: varchar, description: "`drop` or `wrong_language`."}

  - name: int_rescues
    config: {meta: {empty_without: [int_documents_labelled, workspace.early_scores]}}
    description: "One row per document that fails a quality rule, and that a label or a score lets pass."
    columns:
      - *doc_key
      - *language
      - {name: rescued_by, data_type: varchar, description: "`reviewer`, or the rule that its score meets."}

  - name: reviewer_agreement
    description: One row per pair of reviewers who have both decided on some text.
    columns:
      - {name: reviewer, data_type: varchar, description: One of the two.}
      - {name: other_reviewer, data_type: varchar, description: The other.}
      - {name: texts, data_type: bigint, description: Texts that both have decided on.}
      - {name: agreement, data_type: double, description: "Share of those texts that both keep or both remove."}
      - {name: kappa, data_type: double, description: "Cohen's kappa: 1 is full agreement, and 0 is chance."}
