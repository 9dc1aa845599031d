models:
  - name: int_variant_members
    description: >
      One row per document of an ablation's variant: those that come through its `stage`.
      `fineduck ablate` passes its options to this model and the later ones as SQL variables.
    columns:
      - &doc_key
        name: doc_key
        data_type: uuid
        description: "The document's key, from its input's content and its position there."
      - &language {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - &is_edited {name: is_edited, data_type: boolean, description: Whether the variant has its edited text.}
      - &final_hash {name: final_hash, data_type: ubigint, description: A hash of the text that the variant has.}
      - {name: weight, data_type: bigint, description: How often the variant holds it.}
      - {name: bytes, data_type: bigint, description: "The edited text's UTF-8 bytes, and one for the end token."}

  - name: int_variant_draws
    description: "One row per copy of a member, shuffled by `seed`, for the first `reach` bytes."
    columns:
      - *doc_key
      - *language
      - *is_edited
      - *final_hash
      - &place {name: place, data_type: bigint, description: "Its number among the draws, from 1."}

  - name: int_variant_sample
    description: "One row per draw, until they have `budget` tokens."
    columns:
      - *doc_key
      - *language
      - *is_edited
      - *final_hash
      - *place
      - {name: is_overlapping, data_type: boolean, description: "Whether it holds evaluation text, and is passed over."}
      - {name: token_count, data_type: bigint, description: "Its tokens: 0 if it overlaps, and the last is cut to fit."}
