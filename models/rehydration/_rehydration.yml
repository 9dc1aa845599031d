models:
  - name: removal_rates
    description: One row per language and pool of cluster sizes.
    columns:
      - &language {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - {name: min_cluster_size, data_type: bigint, description: The smallest cluster size that the row covers.}
      - {name: documents, data_type: bigint, description: Surviving documents with such a cluster.}
      - {name: removal_rate, data_type: double, description: Share of them that the rules then remove.}
      - {name: overall_removal_rate, data_type: double, description: That share for the whole language.}

  - name: rehydration_weights
    description: One row per language and step of the weights.
    columns:
      - *language
      - name: min_cluster_size
        data_type: bigint
        description: "The size from which the weight holds, up to the next row's."
      - {name: weight, data_type: bigint, description: How often a training document is repeated.}
      - &source {name: source, data_type: varchar, description: "`crawl` or `frozen`."}

  - name: test_splits
    description: "One row per language, with the size of its test split."
    columns:
      - *language
      - {name: deduplicated_documents, data_type: bigint, description: Documents that came through deduplication.}
      - {name: test_share, data_type: double, description: Share of text hashes that go to the test split.}
      - *source

unit_tests:
  - name: weights_run_from_1_at_the_overall_rate_to_the_maximum_at_the_lowest
    model: rehydration_weights
    given:
      - input: ref('removal_rates')
        rows:
          - {language: swh_Latn, min_cluster_size: 1, removal_rate: 0.7, overall_removal_rate: 0.6}
          - {language: swh_Latn, min_cluster_size: 2, removal_rate: 0.4, overall_removal_rate: 0.6}
          - {language: swh_Latn, min_cluster_size: 5, removal_rate: 0.2, overall_removal_rate: 0.6}
          - {language: eng_Latn, min_cluster_size: 1, removal_rate: 0.7, overall_removal_rate: 0.6}
          - {language: eng_Latn, min_cluster_size: 2, removal_rate: 0.2, overall_removal_rate: 0.6}
      - input: ref('language_recipes')
        rows: [{language: swh_Latn, rehydrates: true}, {language: eng_Latn, rehydrates: false}]
      - input: source('workspace', 'weight_settings')
        rows: [{max_weight: 4}]
      - input: source('workspace', 'frozen_weights')
        rows: [{language: tha_Thai, min_cluster_size: 1, weight: 3}]
    expect:
      rows:
        - {language: swh_Latn, min_cluster_size: 1, weight: 1}
        - {language: swh_Latn, min_cluster_size: 2, weight: 2}
        - {language: swh_Latn, min_cluster_size: 5, weight: 4}
        - {language: eng_Latn, min_cluster_size: 1, weight: 1}
        - {language: tha_Thai, min_cluster_size: 1, weight: 3}

  - name: the_test_split_is_1_percent_up_to_100000_documents_and_none_under_1000_unless_frozen
    model: test_splits
    given:
      - input: ref('removal_rates')
        rows:
          - {language: bar_Latn, documents: 999}
          - {language: swh_Latn, documents: 1000}
          - {language: fra_Latn, documents: 100000000}
          - {language: tha_Thai, documents: 1000}
      - input: source('workspace', 'frozen_test_shares')
        rows: [{language: tha_Thai, test_share: 0.5}]
    expect:
      rows:
        - {language: bar_Latn, test_share: 0}
        - {language: swh_Latn, test_share: 0.01}
        - {language: fra_Latn, test_share: 0.001}
        - {language: tha_Thai, test_share: 0.5}
