exposures:
  - name: export
    label: Corpus
    type: ml
    description: >
      The kept documents in FineWeb2's layout, under `corpus/`, with their dataset card.
      `fineduck export` joins the text back to the verdicts, repairs it and masks personal data.
    owner: {name: fineduck export}
    depends_on:
      - ref('documents')
      - ref('funnel')
      - ref('input_columns')
      - ref('int_exported_documents')
      - ref('int_exported_scores')
      - ref('languages')
      - ref('opt_outs')
      - ref('outcomes')
      - ref('scores')
      - ref('signals')
      - ref('stopwords')
      - ref('thresholds')
      - ref('verdicts')
      - source('workspace', 'signals')

  - name: mix
    label: Training mix
    type: ml
    description: "A token budget across languages, which `fineduck mix` writes as Parquet and as Megatron shards."
    owner: {name: fineduck mix}
    depends_on:
      - ref('documents')
      - ref('int_mix_counted')
      - ref('int_mix_members')
      - ref('int_mix_rows')
      - ref('int_mix_turns')
      - ref('int_mix_validation')
      - ref('mix_plan')
      - source('workspace', 'token_counts')

  - name: ablation_samples
    label: Ablation samples
    type: ml
    description: "Equal samples of a language's variants, on which `fineduck ablate` trains its models."
    owner: {name: fineduck ablate}
    depends_on:
      - ref('documents')
      - ref('input_columns')
      - ref('int_variant_members')
      - ref('int_variant_sample')
      - ref('signals')
      - ref('stg_documents')
      - ref('stg_reference_documents')
      - ref('verdicts')
      - ref('word_list_hits')
      - source('workspace', 'reference_signals')
      - source('workspace', 'token_counts')

  - name: report
    label: Report
    type: dashboard
    description: "`report.html`, which `fineduck report` draws: an overview, and a page for each language."
    owner: {name: fineduck report}
    depends_on:
      - ref('ablation_curves')
      - ref('ablation_differences')
      - ref('ablation_ranks')
      - ref('ablation_tasks')
      - ref('domains')
      - ref('funnel')
      - ref('int_documents_labelled')
      - ref('int_dropped_copies')
      - ref('int_metric_samples')
      - ref('languages')
      - ref('outcomes')
      - ref('recipe_steps')
      - ref('rehydration_weights')
      - ref('removal_rates')
      - ref('scores')
      - ref('signals')
      - ref('skipped_records')
      - ref('stopword_lists')
      - ref('stopwords')
      - ref('thresholds')
      - ref('verdicts')
      - ref('warnings')
      - source('workspace', 'ablation_scores')
      - source('workspace', 'documents')
      - source('workspace', 'scorers')
