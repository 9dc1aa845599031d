models:
  - name: int_review_pool
    description: >
      One row per text that a review may show and a filter learns from: a random sample, and the labelled texts.
      No withheld document is among them.
    columns:
      - {name: doc_key, data_type: uuid, description: The document that stands for the text.}
      - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - {name: text_hash, data_type: ubigint, description: "A hash of the text as extracted, as in `stg_documents`."}
      - {name: label, data_type: varchar, description: "The label of most of its reviewers, if it has any."}
      - {name: is_drawn, data_type: boolean, description: Whether it was drawn at random when it was labelled.}
      - {name: is_sampled, data_type: boolean, description: Whether it is in the random sample.}
      - {name: stands_for, data_type: double, description: "How many of its language's texts it represents; 0 outside the sample."}
      - {name: removed_by, data_type: varchar, description: "The recipe's first step that it fails, whatever labels and a tuned filter say."}
      - {name: is_in_reach, data_type: boolean, description: "Whether a tuned filter may decide on it: it passes the language stage and the user's own rules, and has words."}

exposures:
  - name: review
    label: Review
    type: application
    description: The page on which `fineduck review` asks for labels, and the filter that `fineduck tune` learns from them.
    owner: {name: fineduck review}
    depends_on:
      - ref('documents')
      - ref('int_review_pool')
      - ref('reviewer_agreement')
