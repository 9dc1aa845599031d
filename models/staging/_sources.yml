# A source that shares its columns with a model is beside that model: see marts/_documents.yml and labels/_labels.yml.
sources:
  - name: workspace
    description: The workspace's Parquet files and settings, which fineduck's dbt plugin attaches.
    tables:
      - name: scores
        description: "Parquet under signals/scores/, one row per scorer, document and text that it has scored."
        columns: &score_columns
          - &doc_key
            name: doc_key
            data_type: uuid
            description: "The document's key, from its input's content and its position there."
          - &language {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
          - &scorer {name: scorer, data_type: varchar, description: The scorer's name.}
          - {name: text_hash, data_type: ubigint, description: A hash of the text that was scored.}
          - {name: value, data_type: double, description: The score.}
          - {name: model, data_type: varchar, description: "The model that gave it, with its checksum or commit."}

      - name: early_scores
        description: "The scores that can rescue a document, and the junk encoder's. A source of its own, so that other scores rebuild no clusters."
        columns: *score_columns

      - name: rescuers
        description: One row per language and scorer that has a model for it, and so can rescue its documents.
        columns:
          - *language
          - *scorer

      - name: scorers
        description: One row per scorer under fineduck/scorers/.
        columns:
          - {name: scorer, data_type: varchar, description: "Its name, which is its rules' group and stage."}
          - {name: place, data_type: bigint, description: Its place in the order in which the scorers' cuts apply.}
          - {name: metric, data_type: varchar, description: "Its score's column in `signals`."}
          - {name: rounded_metric, data_type: varchar, description: "The column of the rounded score, if any."}
          - {name: rank_metric, data_type: varchar, description: "Its rank's column in `verdicts`."}
          - {name: low, data_type: bigint, description: The least rounded score.}
          - {name: high, data_type: bigint, description: The greatest rounded score.}
          - {name: unscored_reason, data_type: varchar, description: "The `filter_reason` of a document that it has yet to score."}
          - {name: unscored_description, data_type: varchar, description: What that reason means.}
          - {name: rescue_rule, data_type: varchar, description: "The rule by which its score rescues documents, if any."}

      - name: editors
        description: One row per repair and editor in udfs/edits/editors.py.
        columns:
          - {name: repair_order, data_type: bigint, description: "A repair's place among the repairs; null for an editor."}
          - {name: editor, data_type: varchar, description: "Its name, which is its stage in a recipe."}
          - {name: description, data_type: varchar, description: What it does.}

      - name: benchmark_overlaps
        description: "Parquet under signals/benchmarks/, one row per document and item that share a run of words."
        columns:
          - *doc_key
          - &benchmark {name: benchmark, data_type: varchar, description: The benchmark's file.}
          - {name: item, data_type: varchar, description: "The item's id, or else its line."}
          - name: shared_ngrams
            data_type: bigint
            description: "Distinct runs of words that both have, and no earlier item."

      - name: ablation_scores
        description: "Parquet under ablations/, one row per ablation, model, seed, step and task."
        columns:
          - {name: ablation, data_type: varchar, description: The name of the ablation's folder.}
          - *language
          - {name: model, data_type: varchar, description: The variant that the model was trained on.}
          - {name: seed, data_type: bigint, description: The seed of its sample and its first weights.}
          - {name: step, data_type: bigint, description: Training steps so far.}
          - {name: task, data_type: varchar, description: "A task's name, or `bits_per_byte`."}
          - {name: score, data_type: double, description: "The share of right answers, or bits per byte."}
          - {name: category, data_type: varchar, description: "The task's group in the aggregate, if it has one."}
          - {name: baseline, data_type: double, description: "The score of a uniform guess, if it is known."}
          - {name: higher_is_better, data_type: boolean, description: False for bits per byte.}
          - {name: min_signal_to_noise, data_type: double, description: "The task's own limit, in place of 20."}
          - {name: is_control, data_type: boolean, description: Whether the variant is the ablation's first.}
          - {name: is_equal_size, data_type: boolean, description: Whether the step is the size that all variants have.}
          - name: characters
            data_type: "bigint[]"
            description: "The characters read, and then those that are left without each group of documents."
          - name: block_bytes
            data_type: "bigint[]"
            description: "The size of each block of held-out text. Null but at the steps where count models are compared."
          - name: block_bits
            data_type: "double[][]"
            description: "Each block's cost there: under the whole model, and then without each group of documents."

      - name: benchmarks
        description: One row per benchmark file and language of its items.
        columns:
          - *benchmark
          - {name: item_language, data_type: varchar, description: "The items' own label, or the built-in identifier's."}
          - {name: items, data_type: bigint, description: Its items in that language.}
          - {name: long_items, data_type: bigint, description: The items that are long enough to match.}
          - {name: is_crawled, data_type: boolean, description: Whether the crawl has the language.}
          - {name: overlap_words, data_type: bigint, description: The length of a run of words.}

      - name: languages
        description: "One row per language being built, with how its texts were measured."
        columns:
          - *language
          - {name: tokenizer, data_type: varchar, description: The tokenizer that its words come from.}
          - name: is_crawled
            data_type: boolean
            description: "Whether the crawl has the language, and not just a reference."

      - name: unknown_languages
        description: One row per script that has documents in no language that the identifier knows.
        columns:
          - {name: language, data_type: varchar, description: "`und` and the script, such as und_Latn."}
          - {name: documents, data_type: bigint, description: Documents with this label.}
          - name: crawl_percent
            data_type: bigint
            description: "The crawl's share with `und` in any script, rounded down to a multiple of 5."

      - name: translated_sites
        description: "One row per language and site that has a page of it in 20 languages or more, in the whole crawl."
        columns:
          - *language
          - {name: site, data_type: varchar, description: "The host, without a label such as www or m."}
          - {name: languages, data_type: bigint, description: The most languages that any one of its pages is in.}
          - {name: families, data_type: bigint, description: The most language families.}

      - name: recipe_settings
        description: "One row per language being built, with the settings that choose its recipe."
        columns:
          - *language
          - {name: workspace_recipe, data_type: varchar, description: "`recipe` at the top of the settings."}
          - {name: language_recipe, data_type: varchar, description: "`recipe` in the language's section, if set."}
          - {name: dedup_scope, data_type: varchar, description: "`dedup_scope` in that section, if set."}

      - name: improvement_settings
        description: "One row per language and improvement that [thresholds] sets for it."
        columns:
          - *language
          - {name: improvement, data_type: varchar, description: Its name in the improvements seed.}
          - {name: threshold, data_type: double, description: Its value; null is off.}

      - name: methods
        description: "One row per rule group, from [methods] in the settings."
        columns:
          - {name: rule_group, data_type: varchar, description: The rule's group.}
          - {name: method, data_type: varchar, description: The threshold method.}

      - name: user_rules
        description: "One row per rule under [remove_where] in the settings."
        columns:
          - &rule {name: rule, data_type: varchar, description: The rule's name.}
          - {name: condition, data_type: varchar, description: The checked SQL that is true of a failing document.}
          - {name: models, data_type: "varchar[]", description: The user's own models that it queries.}

      - name: weight_settings
        description: "The one row of [rehydration] in the settings."
        columns:
          - {name: max_weight, data_type: bigint, description: The weight of the best cluster size.}
          - {name: min_documents, data_type: bigint, description: The fewest documents that a weight is derived from.}

      - name: given_score_thresholds
        description: One row per language and threshold of `language_score` or `adult_content` that is overridden, frozen or published.
        columns: &threshold_columns
          - *language
          - *rule
          - {name: threshold, data_type: double, description: The value past which a document fails; null is off.}
          - &source {name: source, data_type: varchar, description: "`override`, `frozen` or `published`."}

      - name: given_thresholds
        description: The same for every other rule. A source of its own, so that these rebuild no early clusters.
        columns: *threshold_columns

      - name: given_stopwords
        description: One row per language and stopword that is overridden, frozen or published.
        columns:
          - *language
          - &word {name: word, data_type: varchar, description: The word.}
          - *source

      - name: frozen_weights
        description: One row per language and step of its frozen weights.
        columns:
          - *language
          - {name: min_cluster_size, data_type: bigint, description: The size from which the weight holds.}
          - {name: weight, data_type: bigint, description: How often a training document is repeated.}

      - name: frozen_test_shares
        description: One row per language whose test split is frozen.
        columns:
          - *language
          - {name: test_share, data_type: double, description: Share of text hashes that go to the test split.}

      - name: published_wordlists
        description: One row per word of FineWeb2's wordlists.
        columns:
          - *language
          - *word

      - name: published_url_terms
        description: One row per term of FineWeb2's URL lists.
        columns:
          - *language
          - {name: term, data_type: varchar, description: "A name, place or top-level domain."}

      - name: blocklist
        description: One row per domain, URL or word in the user's lists.
        columns:
          - {name: host, data_type: varchar, description: "The domain, without www."}
          - {name: path, data_type: varchar, description: "The start of the path, or null for the whole domain."}
          - {name: list, data_type: varchar, description: The file or UT1 category that lists it.}
          - {name: word, data_type: varchar, description: "Lower-case letters and digits, in place of a host."}
          - {name: word_kind, data_type: varchar, description: "How the word matches: `word`, `subword` or `soft`."}
          - {name: line, data_type: varchar, description: "The line that it was read from, if its list has at most 1,000."}

      - name: published_urls
        description: "One row per document whose URL masking changes, on the sites that have a page on a blocklist."
        columns:
          - *doc_key
          - {name: url, data_type: varchar, description: The URL as the corpus shows it.}

      - name: takedowns
        description: "From takedowns.json, one row per takedown and address or record that it names."
        columns:
          - &takedown {name: takedown, data_type: varchar, description: The id or URL that was given.}
          - {name: url, data_type: varchar, description: An address of the page.}
          - {name: record, data_type: ubigint, description: "A hash that names a record, in place of an address."}

      - name: takedown_overlaps
        description: "Parquet under signals/takedowns/, one row per document and taken-down text that share runs of five words."
        columns:
          - *doc_key
          - *takedown
          - {name: shared_runs, data_type: bigint, description: The distinct runs that both have.}
          - {name: page_runs, data_type: bigint, description: "The runs of the taken-down text, less those that its site repeats."}
          - {name: own_runs, data_type: bigint, description: The runs of the document.}

      - name: input_columns
        description: "One row per document, with the inputs' other columns and their types."
        columns:
          - *doc_key

      - name: word_list_hits
        description: "Parquet under signals/word_lists/, one row per document, with a count for each word list."
        columns:
          - *doc_key

      - name: preferences
        description: "One row per input or dump in the setting `prefer`."
        columns:
          - &priority {name: priority, data_type: bigint, description: "Its place in `prefer`, from 1."}
          - {name: name, data_type: varchar, description: The input or dump.}

      - name: preferred_documents
        description: One row per document of a preferred input.
        columns:
          - *doc_key
          - *priority
