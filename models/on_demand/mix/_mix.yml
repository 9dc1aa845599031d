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

      - name: mix_reaches
        description: "One row per language, while `fineduck mix` runs: how far into its draws it is tokenized."
        columns:
          - *language
          - {name: reach, data_type: bigint, description: Bytes from the start of the language's draws.}

      - name: token_counts
        description: "One row per text that has been tokenized, while `fineduck mix` or `fineduck ablate` runs."
        columns:
          - &doc_key
            name: doc_key
            data_type: uuid
            description: "The document's key, from its input's content and its position there."
          - &final_hash {name: final_hash, data_type: ubigint, description: A hash of the text before masking.}
          - &tokens {name: tokens, data_type: bigint, description: "The masked text's tokens, with the end token."}
          - &finished_hash {name: finished_hash, data_type: ubigint, description: A hash of the masked text.}
          - {name: is_overlapping, data_type: boolean, description: Whether it holds evaluation text.}

models:
  - name: int_mix_pool
    description: >
      One row per document that a mix may hold: those kept, but for the test split and any copy of its texts.
      `fineduck mix` passes its options to this model and the later ones as SQL variables, here `rehydrate`.
    columns: &pool
      - *doc_key
      - *language
      - &split_hash {name: split_hash, data_type: ubigint, description: Shared by a page's copies in all dumps.}
      - *final_hash
      - {name: weight, data_type: bigint, description: How often one epoch holds it.}
      - &bytes {name: bytes, data_type: bigint, description: "The text's UTF-8 bytes, and one for the end token."}

  - name: int_mix_turns
    description: >
      One row per distinct page and text of the pool, in an order in which the languages take turns,
      so that each gives as many bytes.
    columns:
      - *doc_key
      - *language
      - *final_hash
      - *split_hash
      - *bytes
      - name: is_candidate
        data_type: boolean
        description: Whether it is in the tenth of its language that validation may take. A tokenizer learns from the rest.
      - {name: is_first, data_type: boolean, description: "Whether it is its language's first candidate, or first other text."}
      - {name: bytes_before, data_type: bigint, description: "Bytes of earlier candidates, or of earlier other texts."}

  - name: int_mix_validation
    description: >
      One row per document that is held out: each language's first candidate, then more of those within
      `reach` bytes, until there are `wanted` tokens.
    columns:
      - *doc_key
      - *language
      - *final_hash
      - *split_hash
      - *finished_hash
      - *tokens
      - &tokens_before {name: tokens_before, data_type: bigint, description: Tokens of the split's earlier rows.}

  - name: int_mix_members
    description: "One row per document that training may take: the pool without validation's texts and pages."
    columns: *pool

  - name: int_mix_draws
    description: "One row per copy of a member in one epoch, shuffled within its language by `seed`."
    columns:
      - *doc_key
      - *language
      - *final_hash
      - *bytes
      - &place {name: place, data_type: bigint, description: "Its number among the language's draws, from 1."}
      - {name: bytes_before, data_type: bigint, description: Bytes of the language's earlier draws.}

  - name: int_mix_counted
    description: "One row per draw within its language's reach."
    columns:
      - *doc_key
      - *language
      - *final_hash
      - *bytes
      - *place
      - name: tokens
        data_type: bigint
        description: "Null until it is tokenized, and 0 if masking makes its text equal to one of validation."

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

  - name: int_mix_rows
    description: "One row per row of the mix named `mix`, shuffled by `seed` and divided into shards of about `shard_tokens`."
    columns:
      - {name: split, data_type: varchar, description: "`train` or `validation`."}
      - *doc_key
      - *language
      - *final_hash
      - *tokens
      - {name: token_count, data_type: bigint, description: "The tokens that are written: fewer if it is cut to fit."}
      - *tokens_before
      - {name: place, data_type: bigint, description: "Tokens of all earlier rows, with training before validation."}
      - {name: shard, data_type: varchar, description: "Its shard, such as train/00000."}
      - {name: batch, data_type: bigint, description: "Its row group, of about `batch_tokens`."}
