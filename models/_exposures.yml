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

  - name: report
    label: Report
    type: dashboard
    description: "`report.html`, which `fineduck report` draws: an overview, and a page for each language."
    owner: {name: fineduck report}
    depends_on:
      - ref('ablation_curves')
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
      - source('workspace', 'documents')
      - source('workspace', 'scorers')
