models:
  - name: ablation_scores
    description: "One row per ablation, model, seed, step and task. The ablation tables appear after `fineduck ablate`."
    columns:
      - &ablation {name: ablation, data_type: varchar, description: The ablation's name.}
      - &language {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - &model {name: model, data_type: varchar, description: The variant that the model was trained on.}
      - &seed {name: seed, data_type: bigint, description: The seed of its sample and its first weights.}
      - &step {name: step, data_type: bigint, description: "Training steps so far, or the characters that a count model has read."}
      - &task {name: task, data_type: varchar, description: "A task's name, `bits_per_byte`, or `NAME_bits_per_byte` for one held-out file of several."}
      - {name: score, data_type: double, description: "The share of right answers, or bits per byte."}

  - name: ablation_tasks
    description: "One row per ablation and task, with the four FineTasks criteria."
    columns:
      - *ablation
      - *language
      - *task
      - {name: category, data_type: varchar, description: The group that the aggregate averages it in.}
      - {name: baseline, data_type: double, description: The score of a uniform guess.}
      - {name: higher_is_better, data_type: boolean, description: False for bits per byte.}
      - name: monotonicity
        data_type: double
        description: Mean over models of Spearman's coefficient of step and score. Needs 0.5.
      - name: signal_to_noise
        data_type: double
        description: Mean over models and steps of the seeds' mean over their population deviation. Needs 20.
      - name: non_randomness
        data_type: double
        description: "The best final lead over the baseline, in mean deviations of the last 5 steps. Needs 3."
      - name: ordering_consistency
        data_type: double
        description: "Mean Kendall tau-a of the models' order from step to step, in the second half of training."
      - {name: is_selected, data_type: boolean, description: Whether it gives an early signal.}
      - name: rejected_for
        data_type: "varchar[]"
        description: "The criteria that it fails, or what they lack: one_step, one_seed, no_baseline."

  - name: ablation_aggregates
    description: "One row per ablation, model, seed and step that has a score for every selected task."
    columns:
      - *ablation
      - *language
      - *model
      - *seed
      - *step
      - name: score
        data_type: double
        description: "Scores rescaled from baseline to 1, averaged within categories and then across them."

  - name: ablation_curves
    description: "One row per ablation, task, model and step, across seeds."
    columns:
      - *ablation
      - *language
      - &task_or_aggregate {name: task, data_type: varchar, description: "A task's name, `bits_per_byte` or `aggregate`."}
      - *model
      - *step
      - &seeds {name: seeds, data_type: bigint, description: Seeds that have a score.}
      - {name: mean, data_type: double, description: Their mean.}
      - &deviation {name: deviation, data_type: double, description: Their sample deviation; null with one seed.}
      - {name: lowest, data_type: double, description: The lowest.}
      - {name: highest, data_type: double, description: The highest.}

  - name: ablation_ranks
    description: "One row per ablation, task and model, at the last step that all models have, or for count models at the equal size."
    columns:
      - *ablation
      - *language
      - *task_or_aggregate
      - *model
      - *step
      - *seeds
      - {name: score, data_type: double, description: Their mean.}
      - *deviation
      - {name: rank, data_type: bigint, description: 1 for the best; equal scores share a rank.}
      - {name: gap, data_type: double, description: How far it is behind the best.}
      - {name: noise, data_type: double, description: "The largest gap that chance explains at 95%: by a t-test on the seeds, or as in `ablation_differences`."}
      - name: within_noise_of
        data_type: "varchar[]"
        description: The models that it cannot be told from; null if that needs a second seed.

  - name: int_ablation_segments
    description: "One row per point of a curve, with the point before it."
    columns:
      - *ablation
      - *task_or_aggregate
      - *model
      - *step
      - &mean_score {name: score, data_type: double, description: The seeds' mean.}
      - {name: previous_step, data_type: bigint, description: Null at the first point.}
      - {name: previous_score, data_type: double, description: The mean there.}
      - {name: slope, data_type: double, description: The fall in the score as the step's natural logarithm grows by 1.}
      - {name: is_falling, data_type: boolean, description: Whether it is below every point with at most half its step.}

  - name: int_ablation_replicates
    description: >
      One row per count model's variant, task, comparison, block of held-out text, and group of training
      documents that is left out.
    columns:
      - *ablation
      - *language
      - *task
      - &comparison
        name: comparison
        data_type: varchar
        description: "`equal_size`, or `all_text` for all that each variant has."
      - *model
      - {name: is_control, data_type: boolean, description: Whether the variant is the ablation's first.}
      - *step
      - *mean_score
      - {name: left_out, data_type: bigint, description: "The group's number from 1, or 0 for the whole model."}
      - {name: block, data_type: bigint, description: The block's number.}
      - {name: bytes, data_type: bigint, description: Its size.}
      - {name: filled_groups, data_type: double, description: The number of equal groups that would be as even as these.}
      - {name: bits, data_type: double, description: "Its cost, as a mean over the seeds."}

  - name: int_ablation_intervals
    description: "One row per task, comparison and ordered pair of a count model's variants, or of one with itself."
    columns:
      - *ablation
      - *language
      - *task
      - *comparison
      - *model
      - &other_model {name: other_model, data_type: varchar, description: The variant that it is compared with.}
      - &is_control
        name: is_control
        data_type: boolean
        description: "Whether the other is the ablation's first variant, which the command and the report compare with."
      - &characters {name: characters, data_type: bigint, description: The text that the model has read.}
      - &other_characters {name: other_characters, data_type: bigint, description: The text that the other has read.}
      - &score {name: score, data_type: double, description: "The model's bits per byte, as a mean over the seeds."}
      - &other_score {name: other_score, data_type: double, description: The other's.}
      - {name: margin, data_type: double, description: Half the width of their difference's 95% interval.}

  - name: ablation_differences
    description: "One row per ablation by the count model, comparison, task and ordered pair of variants."
    columns:
      - *ablation
      - *language
      - *comparison
      - *task
      - *model
      - *other_model
      - *is_control
      - *characters
      - *other_characters
      - *score
      - *other_score
      - {name: difference, data_type: double, description: The score less the other's; below 0 is better.}
      - name: low
        data_type: double
        description: "The start of its 95% interval, which covers the draw of training and of held-out documents."
      - {name: high, data_type: double, description: The interval's end.}
      - name: worth
        data_type: double
        description: How many times the other's text it is worth; null if the better one's curve is too short, or has stopped falling.
      - {name: worth_low, data_type: double, description: The same for the interval's worse end.}
      - {name: worth_high, data_type: double, description: The same for its better end.}
      - {name: verdict, data_type: varchar, description: "`better`, `worse` or `no clear difference`."}

unit_tests:
  - name: falling_bits_per_byte_are_progress_and_one_seed_selects_nothing
    model: ablation_tasks
    given:
      - input: source('workspace', 'ablation_scores')
        rows: [{ablation: a, task: bits_per_byte, baseline: 4, higher_is_better: false}]
      - input: ref('ablation_scores')
        rows:
          - {ablation: a, task: bits_per_byte, model: m, seed: 1, step: 1, score: 3}
          - {ablation: a, task: bits_per_byte, model: m, seed: 1, step: 2, score: 2}
    expect:
      rows: [{monotonicity: 1, signal_to_noise: null, is_selected: false}]

  - name: categories_weigh_alike_and_no_task_counts_below_its_baseline
    model: ablation_aggregates
    given:
      - input: ref('ablation_tasks')
        rows:
          - {ablation: a, task: t, category: x, baseline: 0.5, is_selected: true, higher_is_better: true}
          - {ablation: a, task: u, category: x, baseline: 0.5, is_selected: true, higher_is_better: true}
          - {ablation: a, task: v, category: z, baseline: 0, is_selected: true, higher_is_better: true}
          - {ablation: a, task: w, category: z, baseline: 0, is_selected: false, higher_is_better: true}
      - input: ref('ablation_scores')
        rows:
          - {ablation: a, model: m, seed: 1, step: 1, task: t, score: 0.75}
          - {ablation: a, model: m, seed: 1, step: 1, task: u, score: 0.25}
          - {ablation: a, model: m, seed: 1, step: 1, task: v, score: 0.5}
          - {ablation: a, model: m, seed: 1, step: 1, task: w, score: 1}
          - {ablation: a, model: m, seed: 1, step: 2, task: t, score: 1}
    expect:
      rows: [{step: 1, score: 0.375}]

  - name: the_aggregate_is_drawn_like_a_task
    model: ablation_curves
    given:
      - input: ref('ablation_scores')
        rows: [{ablation: a, task: t, model: m, step: 1, score: 0.25}, {ablation: a, task: t, model: m, step: 1, score: 0.75}]
      - input: ref('ablation_aggregates')
        rows: [{ablation: a, model: m, step: 1, score: 0.125}]
    expect:
      rows:
        - {task: t, seeds: 2, mean: 0.5, lowest: 0.25, highest: 0.75}
        - {task: aggregate, seeds: 1, mean: 0.125, lowest: 0.125, highest: 0.125}

  - name: a_model_that_trained_longer_gains_no_rank_by_it
    model: ablation_ranks
    given:
      - input: ref('int_ablation_intervals')
        rows: []
      - input: ref('ablation_tasks')
        rows: [{ablation: a, task: bits_per_byte, higher_is_better: false}]
      - input: ref('ablation_curves')
        rows:
          - {ablation: a, task: bits_per_byte, model: longer, step: 1, seeds: 1, mean: 3}
          - {ablation: a, task: bits_per_byte, model: longer, step: 2, seeds: 1, mean: 1}
          - {ablation: a, task: bits_per_byte, model: shorter, step: 1, seeds: 1, mean: 2}
    expect:
      rows: [{model: shorter, rank: 1, gap: 0, noise: null}, {model: longer, rank: 2, gap: 1, noise: null}]
