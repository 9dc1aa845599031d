models:
  - name: int_metric_samples
    description: "One row per language, corpus and metric, with the sampled values."
    columns:
      - &language {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - &corpus {name: corpus, data_type: varchar, description: "`crawl` or `reference`."}
      - &metric {name: metric, data_type: varchar, description: "A column of `signals`."}
      - {name: sorted_values, data_type: "double[]", description: "The values, ascending."}
      - &telling_documents {name: telling_documents, data_type: bigint, description: Documents long enough for the metric to be meaningful.}

  - name: metric_statistics
    description: "One row per language, corpus and metric."
    columns:
      - *language
      - *corpus
      - *metric
      - &sample_size {name: sample_size, data_type: bigint, description: Documents sampled.}
      - *telling_documents
      - {name: mean, data_type: double, description: The mean.}
      - {name: deviation, data_type: double, description: The population standard deviation.}
      - {name: p10, data_type: double, description: The 10th percentile.}
      - {name: median, data_type: double, description: The median.}
      - {name: p90, data_type: double, description: The 90th percentile.}

  - name: int_priors
    description: "One row per language and adapted rule, with the value that a small sample falls back on."
    columns:
      - *language
      - &rule {name: rule, data_type: varchar, description: The rule's name.}
      - {name: rule_group, data_type: varchar, description: The rule's group.}
      - *metric
      - {name: direction, data_type: varchar, description: "`above` or `below`: the side of the threshold that fails."}
      - {name: english_threshold, data_type: double, description: The papers' value for English.}
      - &fallback {name: fallback, data_type: double, description: What a small sample falls back on.}
      - &method {name: method, data_type: varchar, description: How the value was found.}
      - &source
        name: source
        data_type: varchar
        description: "Where it comes from: override, frozen, published, reference, crawl or default."
      - {name: sample_size, data_type: bigint, description: Documents that it was derived from; 0 if none.}

  - name: threshold_formulas
    description: "One row per language, adapted rule, corpus and method, with the FineWeb2 paper's formula, before any safeguard."
    columns:
      - *language
      - *rule
      - *corpus
      - {name: method, data_type: varchar, description: "english, mean_std, quantile, ten_tail or median_ratio."}
      - {name: threshold, data_type: double, description: The formula's value; null where it divides by zero.}
      - {name: tail_share, data_type: double, description: The share of the sample that decides the value.}

  - name: threshold_candidates
    description: "One row per language, adapted rule, corpus and method, with the threshold that it would set and what that removes."
    columns:
      - *language
      - *rule
      - {name: method, data_type: varchar, description: "english, mean_std, quantile, ten_tail or median_ratio."}
      - *corpus
      - *sample_size
      - {name: formula_threshold, data_type: double, description: "The value of the paper's formula, before any safeguard."}
      - *fallback
      - name: trust
        data_type: double
        description: The formula's weight against the fallback; 0 if the sample cannot inform it.
      - {name: threshold, data_type: double, description: The value that the method would set.}
      - {name: removed_share, data_type: double, description: Share of the crawl's sample that fails it.}
      - {name: safeguard, data_type: varchar, description: The safeguard that lowers `trust`; null if that is 1.}

  - name: int_derived_thresholds
    description: "One row per language and adapted rule, with the value that the data gives."
    columns:
      - *language
      - *rule
      - &threshold {name: threshold, data_type: double, description: The value past which a document fails; null is off.}
      - *method
      - *source
      - {name: sample_size, data_type: bigint, description: Documents that it was derived from; 0 if none.}

  - name: thresholds
    description: One row per language and rule.
    columns:
      - *language
      - *rule
      - *threshold
      - *method
      - *source
      - name: sample_size
        data_type: bigint
        description: "Documents that it was derived from (words, for stopwords); 0 if none."

unit_tests:
  - name: the_papers_corpus_wins_and_an_uninformed_rule_falls_back
    model: int_derived_thresholds
    given:
      - {input: ref('int_metric_samples'), rows: []}
      - input: ref('threshold_candidates')
        rows:
          - {language: swh_Latn, rule: top_2_gram, method: mean_std, corpus: crawl, trust: 0.1, threshold: 0.25}
          - {language: swh_Latn, rule: top_2_gram, method: mean_std, corpus: reference, trust: 1, threshold: 0.15}
          - {language: swh_Latn, rule: list_ratio, method: ten_tail, corpus: reference, trust: 0, threshold: 0.05}
      - input: ref('int_priors')
        rows:
          - {language: swh_Latn, rule: top_2_gram, rule_group: repetition, metric: top_2_gram, fallback: 0.2}
          - {language: swh_Latn, rule: list_ratio, rule_group: fineweb, metric: list_ratio, fallback: 0.3, source: default}
      - input: source('workspace', 'methods')
        rows: [{rule_group: repetition, method: mean_std}, {rule_group: fineweb, method: ten_tail}]
      - {input: ref('stopword_lists'), rows: []}
      - {input: ref('language_recipes'), rows: []}
      - {input: ref('recipe_rules'), rows: []}
      - {input: ref('rules'), rows: []}
      - {input: ref('contamination'), rows: []}
    expect:
      rows:
        - {rule: top_2_gram, threshold: 0.25, source: crawl}
        - {rule: list_ratio, threshold: 0.3, source: default}
