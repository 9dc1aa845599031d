models:
  - name: recipe_steps
    description: One row per language and step that can remove a document.
    columns:
      - &language {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - {name: step, data_type: varchar, description: "The step's name, which is its `filter_reason`."}
      - {name: stage, data_type: varchar, description: Its stage in the funnel.}
      - {name: step_order, data_type: bigint, description: Its place in the recipe.}
      - {name: precedes_dedup, data_type: boolean, description: Whether it comes before deduplication.}
      - {name: is_rule, data_type: boolean, description: Whether it has a threshold.}
      - {name: metric, data_type: varchar, description: "A column of `signals`, or a rank of `verdicts`."}
      - {name: direction, data_type: varchar, description: "`above` or `below`: the side of the threshold that fails."}
      - {name: default_threshold, data_type: double, description: "The recipe's value, before any adaptation."}
      - {name: default_method, data_type: varchar, description: "english, recipe or condition."}
      - {name: description, data_type: varchar, description: What a removed document is like.}

  - name: int_rule_failures
    description: One row per document that fails a quality rule.
    columns:
      - &doc_key
        name: doc_key
        data_type: uuid
        description: "The document's key, from its input's content and its position there."
      - *language
      - name: failed_rules
        data_type: "varchar[]"
        description: "Every quality rule that it fails, in the recipe's order."
      - {name: first_failed, data_type: varchar, description: The first of them.}
      - {name: precedes_dedup, data_type: boolean, description: Whether the first comes before deduplication.}

  - name: int_documents_decided
    description: "One row per document, with its verdict under the recipe, before decontamination and any cut by a score."
    columns:
      - *doc_key
      - *language
      - &filter_reason {name: filter_reason, data_type: varchar, description: The first step that removed it; null if kept.}
      - &duplicate_of_key {name: duplicate_of_key, data_type: uuid, description: The surviving document's key; null on the survivor.}
      - &minhash_cluster_size
        name: minhash_cluster_size
        data_type: bigint
        description: Documents in its cluster; null if removed before dedup.
      - &is_survivor {name: is_survivor, data_type: boolean, description: Whether it came through deduplication.}
      - &similarity {name: similarity, data_type: double, description: "Its similarity to the survivor; null unless `duplicate_check` is on."}
      - &is_withheld {name: is_withheld, data_type: boolean, description: Whether its text may not be shown.}

  - name: int_passage_keepers
    config: {meta: {empty_without: ["int_recipe_choices where map_contains(improvements, 'repeated_passages')"]}}
    description: "One row per cut passage whose keeper was removed, or whose document has its passages restored."
    columns: &keeper_columns
      - *doc_key
      - *language
      - {name: first_character, data_type: integer, description: "Where it starts in `documents.text`, from 1."}
      - {name: kept_in, data_type: uuid, description: "The kept document that has it now, which may be this one; null if none does."}
      - {name: exported_words, data_type: bigint, description: Words in the restored text; null unless it is restored.}
      - {name: exported_bytes, data_type: bigint, description: Its UTF-8 bytes.}
      - {name: final_hash, data_type: ubigint, description: Its hash.}

  - name: scores
    description: "One row per document and score of its current text: the four junk scores, and any scorer's."
    columns:
      - *doc_key
      - *language
      - {name: scorer, data_type: varchar, description: The scorer's name.}
      - {name: value, data_type: double, description: The score.}
      - &model {name: model, data_type: varchar, description: "The model that gave it, with its checksum or commit."}

  - name: edu_scores
    config: {meta: {empty_without: [workspace.scores]}}
    description: One row per document that its language's current Edu model has scored.
    columns:
      - *doc_key
      - *language
      - {name: score, data_type: double, description: "Educational value, from about 0 to 5."}
      - {name: int_score, data_type: bigint, description: The score clipped to 0 to 5 and rounded.}
      - *model

  - name: benchmark_overlaps
    config: {meta: {empty_without: [workspace.benchmark_overlaps]}}
    description: One row per document and benchmark item that share a run of words.
    columns:
      - *doc_key
      - *language
      - {name: benchmark, data_type: varchar, description: The benchmark's file.}
      - {name: item, data_type: varchar, description: "The item's id, or else its line."}
      - name: shared_ngrams
        data_type: bigint
        description: "Distinct runs of words that both have. Each run counts only for the first item with it."

  - name: int_documents_cut
    description: "One row per document, with its verdict after reviewers' drops, decontamination and the cuts by scores."
    config: {meta: {registered: {ranks: failed_cuts}}}
    columns:
      - *doc_key
      - *language
      - *filter_reason
      - *duplicate_of_key
      - *minhash_cluster_size
      - *is_survivor
      - *similarity
      - *is_withheld
      - {name: failed_cuts, data_type: "varchar[]", description: The decontamination or score rules that it fails; null if none applies.}

  - name: int_exported_scores
    description: "One row per scored document, with the scores that the export shows."
    config: {meta: {registered: {scores: language}}}
    columns:
      - *doc_key
      - *language

sources:
  - name: workspace
    tables:
      - name: passage_keepers
        description: "The last build's `int_passage_keepers`, for the views that a user's rule may read."
        columns: *keeper_columns
