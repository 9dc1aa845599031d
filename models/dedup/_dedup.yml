models:
  - name: int_early_buckets
    description: "One row per document, scope and band, in languages that deduplicate before the quality rules."
    columns: &bucket_columns
      - &language {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - &scope {name: scope, data_type: varchar, description: "`global` or `dump`: where duplicates were looked for."}
      - {name: pool, data_type: ubigint, description: "A hash of language, scope and dump; only documents of one pool are linked."}
      - &doc_key
        name: doc_key
        data_type: uuid
        description: "The document's key, from its input's content and its position there."
      - {name: band, data_type: utinyint, description: "The MinHash band, from 1."}
      - {name: band_hash, data_type: ubigint, description: The document's hash in that band.}

  - name: int_early_links
    config:
      tags: [band_join]
      meta: {empty_without: ["language_recipes where dedup_timing = 'early'"]}
    description: "One row per near-duplicate edge, in languages that deduplicate before the quality rules."
    columns: &link_columns
      - *language
      - *scope
      - *doc_key
      - {name: anchor_key, data_type: uuid, description: The lowest key in a bucket that the document shares.}

  - name: int_early_clusters
    config: {meta: {empty_without: [int_early_links]}}
    description: One row per document and scope in `int_early_links`. No quality threshold rebuilds it.
    columns: &cluster_columns
      - *language
      - *scope
      - *doc_key
      - &survivor_key {name: survivor_key, data_type: uuid, description: "The document that stays: the most preferred, then the earliest."}
      - &cluster_size {name: cluster_size, data_type: bigint, description: Documents in the cluster.}
      - &similarity {name: similarity, data_type: double, description: "Its similarity to the survivor; null unless `duplicate_check` is on."}

  - name: int_crawl_sample
    description: "One row per sampled document: up to 50,000 per language, screened and deduplicated."
    columns:
      - *language
      - *doc_key
      - {name: place, data_type: bigint, description: "Its place in the sample, so that a smaller sample is a prefix."}

  - name: int_late_buckets
    description: "One row per document, scope and band, among those that passed the rules before dedup."
    columns: *bucket_columns

  - name: int_late_links
    config:
      tags: [band_join]
      meta: {empty_without: ["language_recipes where dedup_timing = 'late'"]}
    description: "One row per near-duplicate edge, in languages that deduplicate after some quality rules."
    columns: *link_columns

  - name: int_late_clusters
    config: {meta: {empty_without: [int_late_links]}}
    description: "One row per linked document and scope, among those that passed the rules before dedup."
    columns: *cluster_columns

  - name: int_reclustered
    config: {meta: {empty_without: ["recipe_steps where stage = 'custom' or (is_rule and metric is null)", "language_recipes where least_similarity is not null"]}}
    description: "One row per scope and member of a cluster whose survivor fails a user's rule or is not its best copy."
    columns:
      - *language
      - *scope
      - *doc_key
      - {name: survivor_key, data_type: uuid, description: "The survivor of its new cluster; null if it fails a user's rule."}
      - *cluster_size
      - *similarity

  - name: int_clusters
    description: "One row per linked document and scope, with its final cluster, from early and late deduplication alike."
    columns:
      - *language
      - *scope
      - *doc_key
      - {name: survivor_key, data_type: uuid, description: "The document that stays; null if a user's rule took this one out of its cluster."}
      - *cluster_size
      - *similarity
      - {name: is_chosen_scope, data_type: boolean, description: Whether the verdicts use this scope.}

  - name: int_families
    config: {meta: {empty_without: ["int_recipe_choices where map_contains(improvements, 'same_template')"]}}
    description: "One row per page that is no duplicate, but is made from one template with many others."
    columns:
      - *language
      - *doc_key
      - {name: family_size, data_type: bigint, description: The pages of its template.}
      - {name: stays, data_type: boolean, description: "Whether it is one of the first few: those that pass the rules, then by preference and date."}

  - name: int_early_chains
    config: {meta: {empty_without: ["int_early_clusters where cluster_size >= 4"]}}
    description: "One row per cluster of `int_early_clusters` that chains dissimilar documents together."
    columns: &chain_columns
      - *language
      - *survivor_key
      - {name: strays, data_type: bigint, description: "Members that share little with the survivor, estimated from up to 30."}

  - name: int_late_chains
    config: {meta: {empty_without: ["int_late_clusters where cluster_size >= 4"]}}
    description: "One row per cluster of `int_late_clusters` that chains dissimilar documents together."
    columns: *chain_columns

unit_tests:
  - name: only_screened_documents_get_buckets
    model: int_early_buckets
    given:
      - input: source('workspace', 'signals')
        rows:
          - {doc_key: &one 00000000-0000-0000-0000-000000000001, bands: "[7, 8]"}
          - {doc_key: &four 00000000-0000-0000-0000-000000000004, bands: "[7, 8]"}
      - input: ref('int_documents_screened')
        rows:
          - {doc_key: *one, language: swh_Latn}
          - {doc_key: *four, language: swh_Latn, reason: blocked_url}
      - input: ref('language_recipes')
        rows: [{language: swh_Latn, dedup_scope: global, dedup_timing: early}]
    expect:
      rows: [{doc_key: *one, band: 1, band_hash: 7}, {doc_key: *one, band: 2, band_hash: 8}]

  - name: equal_hashes_link_only_within_a_pool_and_band
    model: int_early_links
    given:
      - input: ref('int_early_buckets')
        rows:
          - {doc_key: *one, pool: 1, band: 1, band_hash: 7}
          - {doc_key: &two 00000000-0000-0000-0000-000000000002, pool: 2, band: 1, band_hash: 7}
          - {doc_key: &three 00000000-0000-0000-0000-000000000003, pool: 1, band: 1, band_hash: 7}
          - {doc_key: *four, pool: 1, band: 2, band_hash: 7}
    expect:
      rows: [{doc_key: *three, anchor_key: *one}]

  - name: a_path_is_one_cluster_whose_earliest_document_survives
    model: int_early_clusters
    given:
      - input: ref('int_early_links')
        rows:
          - {language: swh_Latn, scope: global, doc_key: *two, anchor_key: *one}
          - {language: swh_Latn, scope: global, doc_key: *three, anchor_key: *two}
      - {input: ref('language_recipes'), rows: []}
      - {input: "source('workspace', 'signals')", rows: []}
      - input: ref('int_documents_screened')
        rows:
          - {doc_key: *one, date: "2024-01-01"}
          - {doc_key: *two}
          - {doc_key: *three, date: "2020-01-01"}
          - {doc_key: *four, date: "2019-01-01"}
    expect:
      rows:
        - {doc_key: *one, survivor_key: *three, cluster_size: 3}
        - {doc_key: *two, survivor_key: *three, cluster_size: 3}
        - {doc_key: *three, survivor_key: *three, cluster_size: 3}
