sources:
  - name: workspace
    tables:
      - name: mix_languages
        description: "What `fineduck mix` was asked for and has counted, one row per mix and language."
        columns:
          - &mix {name: mix, data_type: varchar, description: "The name of its folder, or `plan-only`."}
          - &language {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
          - &method {name: method, data_type: varchar, description: "`shares`, `temperature` or `unimax`."}
          - &budget {name: budget, data_type: bigint, description: Training tokens in the whole mix.}
          - {name: temperature, data_type: double, description: Null for the other methods.}
          - {name: asked_share, data_type: double, description: Null unless the method is `shares`.}
          - {name: max_epochs, data_type: double, description: The cap on passes over a language.}
          - &documents {name: documents, data_type: bigint, description: Documents that training can draw from.}
          - {name: bytes, data_type: bigint, description: "Their size, each counted `weight` times."}
          - {name: counted_bytes, data_type: bigint, description: The part of that which was tokenized.}
          - {name: counted_tokens, data_type: bigint, description: The tokens in that part.}
          - &validation
            name: validation_tokens
            data_type: bigint
            description: "Tokens held out for validation, beside the budget."

models:
  - name: mix_plan
    description: "One row per mix and language, with its part of the token budget. Empty until `fineduck mix`."
    columns:
      - *mix
      - *language
      - *method
      - *budget
      - *documents
      - name: available_tokens
        data_type: bigint
        description: "Tokens in one epoch: each document `weight` times, with its end token."
      - {name: is_estimate, data_type: boolean, description: Whether that is scaled up from a sample.}
      - {name: max_tokens, data_type: bigint, description: The most that the cap on epochs allows.}
      - {name: tokens, data_type: bigint, description: Its training tokens.}
      - {name: share, data_type: double, description: Those as a share of the budget.}
      - {name: epochs, data_type: double, description: Those over `available_tokens`.}
      - {name: is_capped, data_type: boolean, description: Whether it has reached the cap.}
      - *validation
