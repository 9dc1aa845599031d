models:
  - name: int_recipe_choices
    description: "One row per language, with the recipe and the improvements that the settings and seeds give it."
    columns:
      - &language {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - &recipe {name: recipe, data_type: varchar, description: The recipe's name.}
      - &rehydrates {name: rehydrates, data_type: boolean, description: Whether weights may exceed 1.}
      - &dedup_scope {name: dedup_scope, data_type: varchar, description: "`global`, or `dump` to deduplicate within each dump."}
      - {name: stages, data_type: "varchar[]", description: "The stages that the recipes seed lists, in order."}
      - {name: improvements, data_type: "map(varchar, double)", description: The threshold of each one that is on.}
      - {name: overridden, data_type: "varchar[]", description: Those improvements whose threshold a setting gives.}

  - name: language_recipes
    description: "One row per language, with its recipe and all the stages that apply to it."
    columns:
      - *language
      - *recipe
      - {name: tokenizer, data_type: varchar, description: The tokenizer that its words come from.}
      - name: is_crawled
        data_type: boolean
        description: "Whether the crawl has the language, and not just a reference."
      - *rehydrates
      - *dedup_scope
      - {name: stages, data_type: "varchar[]", description: "The recipe's stages, in order."}
      - name: dedup_timing
        data_type: varchar
        description: "`early` if dedup precedes every quality rule, else `late`."
      - name: least_similarity
        data_type: double
        description: "The least similarity of a duplicate to its survivor; null unless `duplicate_check` is on."

  - name: blocked_documents
    config: {meta: {empty_without: [workspace.signals where url is not null]}}
    description: One row per document whose URL is blocked, or that is a blocked page under another address of its site.
    columns:
      - &doc_key
        name: doc_key
        data_type: uuid
        description: "The document's key, from its input's content and its position there."
      - *language
      - {name: list, data_type: varchar, description: "The list that blocks it, or banned_words."}
      - {name: entry, data_type: varchar, description: "The domain, URL or word that matched."}
      - {name: is_copy, data_type: boolean, description: Whether it is blocked as a copy of the page that the entry names.}
      - {name: copies_elsewhere, data_type: bigint, description: "How many of its near-copies stay unblocked, if an entry is this page's own address."}

  - name: int_score_thresholds
    description: "One row per language and rule that comes before all others: `language_score` and `adult_content`."
    columns:
      - *language
      - {name: rule, data_type: varchar, description: The rule's name.}
      - {name: threshold, data_type: double, description: The value past which a document fails; null is off.}
      - {name: method, data_type: varchar, description: How the value was found.}
      - name: source
        data_type: varchar
        description: "Where it comes from: override, frozen, published, reference, crawl or default."
      - {name: sample_size, data_type: bigint, description: Documents that it was derived from; 0 if none.}

  - name: int_documents_screened
    description: "One row per document, with the verdict of the stages up to `language`."
    columns:
      - *doc_key
      - *language
      - {name: date, data_type: timestamp, description: "When the page was fetched, in UTC."}
      - {name: dump, data_type: varchar, description: The crawl that it came from.}
      - {name: language_reason, data_type: varchar, description: "The language stage's step that it fails, even if a label overrules that."}
      - {name: reason, data_type: varchar, description: "The step that removes it, if any."}
      - {name: priority, data_type: bigint, description: "The place of its input or dump in the setting `prefer`, if listed."}
      - {name: is_withheld, data_type: boolean, description: Whether that step also forbids showing its text.}

unit_tests:
  - name: the_first_failing_step_is_the_reason_and_a_score_at_the_threshold_passes
    model: int_documents_screened
    given:
      - input: ref('stg_documents')
        rows:
          - {doc_key: &one 00000000-0000-0000-0000-000000000001, language: swh_Latn, language_score: 0.1}
          - {doc_key: &two 00000000-0000-0000-0000-000000000002, language: swh_Latn, language_score: 0.49}
          - {doc_key: &three 00000000-0000-0000-0000-000000000003, language: swh_Latn, language_score: 0.5}
          - {doc_key: &four 00000000-0000-0000-0000-000000000004, language: zxx_Latn, language_score: 1}
          - {doc_key: &five 00000000-0000-0000-0000-000000000005, language: swh_Latn, language_score: 0.1}
      - input: ref('int_documents_labelled')
        rows: [{doc_key: *one, label: keep}, {doc_key: *five, label: keep}]
      - input: ref('blocked_documents')
        rows: [{doc_key: *one}]
      - {input: ref('taken_down_documents'), rows: []}
      - {input: ref('opt_outs'), rows: []}
      - {input: ref('open_licences'), rows: []}
      - {input: "source('workspace', 'signals')", rows: []}
      - {input: ref('int_recipe_choices'), rows: []}
      - {input: "source('workspace', 'preferences')", rows: []}
      - {input: "source('workspace', 'preferred_documents')", rows: []}
      - input: ref('int_score_thresholds')
        rows: [{language: swh_Latn, rule: language_score, threshold: 0.5}]
    expect:
      rows:
        - {doc_key: *one, reason: blocked_url}
        - {doc_key: *two, reason: language_score}
        - {doc_key: *three, reason: null}
        - {doc_key: *four, reason: no_language}
        - {doc_key: *five, reason: null}

  - name: a_lone_unsure_document_does_not_set_its_own_threshold
    model: int_score_thresholds
    given:
      - input: ref('stg_documents')
        rows: [{language: lij_Latn, language_score: 0.36}]
      - input: ref('language_recipes')
        rows: [{language: lij_Latn, recipe: fineweb2}]
      - input: ref('rules')
        rows: [{rule: language_score, english_threshold: 0.65}]
      - input: ref('recipe_rules')
        rows: [{recipe: fineweb2, rule: language_score, treatment: adapt}]
      - {input: ref('junk_reach'), rows: []}
      - input: source('workspace', 'given_score_thresholds')
        rows: []
    expect:
      rows: [{language: lij_Latn, threshold: 0.636, source: crawl, sample_size: 1}]
