sources:
  - name: workspace
    description: The workspace's Parquet files and settings, which the plugin opens.
    tables:
      - name: documents
        description: "Parquet under documents/, one row per document as extracted."
        columns:
          - name: doc_key
            data_type: uuid
            description: "The document's key, from its input's content and its position there."
          - {name: id, data_type: varchar, description: "The source's own id, or else the key."}
          - {name: text, data_type: varchar, description: The text as extracted.}
          - {name: url, data_type: varchar, description: "The page's address, if known."}
          - {name: date, data_type: timestamp, description: "When the page was fetched, in UTC."}
          - {name: dump, data_type: varchar, description: The crawl that it came from.}
          - {name: file_path, data_type: varchar, description: The file that it first came from.}
          - {name: source, data_type: varchar, description: The input that fineduck read it from.}
          - {name: position, data_type: bigint, description: "Its line, row or record number in that input, from 1."}
          - {name: declared_language, data_type: varchar, description: "The language that the input gives, if any."}
          - {name: truncated, data_type: boolean, description: "Whether the page was cut short; its unfinished last line is left out."}
          - &page_title
            name: page_title
            data_type: varchar
            description: "The page's title. It, `page_language` and `extractor_confidence` need `--extractor builtin`."
          - &page_language
            name: page_language
            data_type: varchar
            description: "The language that the page declares, as it spells it, such as pt-BR."
          - &page_robots
            name: page_robots
            data_type: varchar
            description: "What its robots meta tags say, in lower case, such as noindex, noai."
          - &page_licence
            name: page_licence
            data_type: varchar
            description: "The address or name of the licence that it declares."
          - &extractor_confidence
            name: extractor_confidence
            data_type: double
            description: "The extractor's own estimate, from 0 to 1, of how well it found the main text."
          - &header_robots
            name: header_robots
            data_type: varchar
            description: "What its X-Robots-Tag, Content-Signal and Content-Usage headers say, in lower case, each on a line."
          - &page_tdm_reservation
            name: page_tdm_reservation
            data_type: varchar
            description: "Its tdm-reservation meta tag, or a book's metadata: 1 reserves text and data mining, and 0 does not."
          - &header_tdm_reservation
            name: header_tdm_reservation
            data_type: varchar
            description: "Its tdm-reservation header, likewise."
          - &input_robots
            name: input_robots
            data_type: varchar
            description: "The input's `robotstxt` column, as in HPLT: allowed or disallowed."
          - &licence_name
            name: licence_name
            data_type: varchar
            description: "The licence that it declares for itself, by a standard name such as CC-BY-SA-4.0."
          - &licence_place
            name: licence_place
            data_type: varchar
            description: "Where that licence was found."
          - name: input_columns
            data_type: varchar
            description: "The input's other columns, as a JSON object."

      - name: skipped_records
        description: "Parquet under documents/skipped/, one row per record that gave no document."
        columns:
          - {name: file_path, data_type: varchar, description: The file that it first came from.}
          - {name: source, data_type: varchar, description: The input that fineduck read it from.}
          - {name: position, data_type: bigint, description: "Its line, row or record number in that input, from 1."}
          - {name: id, data_type: varchar, description: "The record's own id, if any."}
          - {name: url, data_type: varchar, description: "The page's address, if known."}
          - {name: reason, data_type: varchar, description: Why it gave no document.}
          - {name: date, data_type: timestamp, description: "When it was fetched, in UTC."}
          - {name: site_file, data_type: varchar, description: "The text of a robots.txt or tdmrep.json, or where one redirects to."}

      - name: signals
        description: "Parquet under signals/, one row per document of the crawl."
        config: &with_metrics {meta: {registered: {metrics: tokenizer_error}}}
        columns: &signal_columns
          - name: doc_key
            data_type: uuid
            description: "The document's key, from its input's content and its position there."
          - {name: id, data_type: varchar, description: "The source's own id, or else the key."}
          - {name: url, data_type: varchar, description: "The page's address, if known."}
          - {name: date, data_type: timestamp, description: "When the page was fetched, in UTC."}
          - {name: dump, data_type: varchar, description: The crawl that it came from.}
          - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
          - {name: language_score, data_type: double, description: The identifier's probability for the language.}
          - {name: top_langs, data_type: varchar, description: JSON with the score of each label above 0.01.}
          - {name: script, data_type: varchar, description: The script of most of the text.}
          - name: english_score
            data_type: double
            description: "The identifier's score for English, in references only."
          - {name: text_hash, data_type: ubigint, description: "A hash of the text as extracted."}
          - {name: tokenizer_error, data_type: varchar, description: "Why the text could not be tokenized, if so."}
          - name: edited_text
            data_type: varchar
            description: "The text after the recipe's edits, if it has any."
          - {name: edited_words, data_type: bigint, description: Words in the edited text.}
          - {name: edited_bytes, data_type: bigint, description: UTF-8 bytes of the edited text.}
          - {name: edited_hash, data_type: ubigint, description: A hash of the edited text.}
          - {name: words_after_edits, data_type: "bigint[]", description: The words that each editor left.}
          - {name: bands, data_type: "ubigint[]", description: "MinHash band hashes, none under five words."}
          - name: sketch
            data_type: varchar
            description: "256 characters, which agree with another text's in the share of 5-grams that they have in common."
          - name: line_marks
            data_type: >-
              struct(hash ubigint, first_character integer, last_character integer, size integer,
              form varchar, is_label boolean, leads_on boolean)[]
            description: "The extracted text's lines, where the language has repairs. A form is row, code, item, speech or null. A label has no digit or punctuated end."
          - name: sentence_marks
            data_type: "struct(hash ubigint, first_character integer, last_character integer, size integer, is_prose boolean)[]"
            description: "Its sentences, likewise. A size counts a syllable or ideograph as three characters."
          - name: cuts
            data_type: "struct(first_character integer, last_character integer, repair varchar, kept_in varchar)[]"
            description: "What the repairs have cut from it, if anything."
          - *page_title
          - *page_language
          - *page_robots
          - *page_licence
          - *extractor_confidence
          - *header_robots
          - *page_tdm_reservation
          - *header_tdm_reservation
          - *input_robots
          - *licence_name
          - *licence_place

      - name: document_words
        description: "From the files of `signals`, one row per document with its words, in no set order."
        columns: &word_columns
          - name: doc_key
            data_type: uuid
            description: "The document's key, from its input's content and its position there."
          - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
          - {name: word_hashes, data_type: "ubigint[]", description: "`md5_number_lower` of each distinct word."}
          - {name: word_counts, data_type: "integer[]", description: How often each of those occurs.}
          - name: part_hashes
            data_type: "ubigint[]"
            description: Hashes of the parts of words that hold punctuation.

      - name: vocabulary
        description: "From the same files, one row per shard and common word."
        columns: &vocabulary_columns
          - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
          - {name: word, data_type: varchar, description: The word.}
          - {name: word_hash, data_type: ubigint, description: "`md5_number_lower` of the word."}

      - name: reference_signals
        description: "Parquet under signals/reference/, one row per reference document of any language."
        config: *with_metrics
        columns: *signal_columns

      - name: reference_document_words
        description: "From the files of `reference_signals`, one row per document with its words."
        columns: *word_columns

      - name: reference_vocabulary
        description: "From the same files, one row per shard and word."
        columns: *vocabulary_columns

      - name: scores
        description: "Parquet under signals/scores/, one row per scorer, document and text that it has scored."
        columns: &score_columns
          - name: doc_key
            data_type: uuid
            description: "The document's key, from its input's content and its position there."
          - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
          - {name: scorer, data_type: varchar, description: The scorer's name.}
          - {name: text_hash, data_type: ubigint, description: A hash of the text that was scored.}
          - {name: value, data_type: double, description: The score.}
          - {name: model, data_type: varchar, description: "The model that gave it, with its checksum or commit."}

      - name: rescuing_scores
        description: "The scores that can rescue a document. Apart, so that no other score changes a cluster."
        columns: *score_columns

      - name: rescuers
        description: One row per language and scorer that can rescue its documents, and has a model for it.
        columns:
          - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
          - {name: scorer, data_type: varchar, description: The scorer's name.}

      - name: labels
        description: "The files under labels/, one row per reviewer and text."
        columns:
          - {name: reviewer, data_type: varchar, description: Who gave the label.}
          - {name: label, data_type: varchar, description: "`keep`, `drop`, `wrong_language` or `not_sure`."}
          - {name: labelled_at, data_type: timestamp, description: "When, in UTC."}
          - {name: text_hash, data_type: ubigint, description: A hash of the text as extracted.}
          - {name: language, data_type: varchar, description: The language that the text was filed under then.}
          - {name: id, data_type: varchar, description: The id of the document that had the text.}
          - {name: is_drawn, data_type: boolean, description: "Whether it was drawn at random; null if a file did not say."}
          - {name: predates_identifier, data_type: boolean, description: Whether the identifier has changed since.}
          - {name: record, data_type: ubigint, description: "A hash that names the record that had the text, if known."}

      - name: scorers
        description: One row per scorer under fineduck/scorers/.
        columns:
          - {name: scorer, data_type: varchar, description: "Its name, which is its rules' group and stage."}
          - {name: place, data_type: bigint, description: Its place among the cuts.}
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
          - name: doc_key
            data_type: uuid
            description: "The document's key, from its input's content and its position there."
          - {name: benchmark, data_type: varchar, description: The benchmark's file.}
          - {name: item, data_type: varchar, description: "The item's id, or else its line."}
          - name: shared_ngrams
            data_type: bigint
            description: "Distinct runs of words that both have, and no earlier item."

      - name: ablation_scores
        description: "Parquet under ablations/, one row per ablation, model, seed, step and task."
        columns:
          - {name: ablation, data_type: varchar, description: The name of the ablation's folder.}
          - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
          - {name: model, data_type: varchar, description: The variant that the model was trained on.}
          - {name: seed, data_type: bigint, description: The seed of its sample and its first weights.}
          - {name: step, data_type: bigint, description: Training steps so far.}
          - {name: task, data_type: varchar, description: "A task's name, or `bits_per_byte`."}
          - {name: score, data_type: double, description: "The share of right answers, or bits per byte."}
          - {name: category, data_type: varchar, description: "The task's group in the aggregate, if it has one."}
          - {name: baseline, data_type: double, description: "The score of a uniform guess, if it is known."}
          - {name: higher_is_better, data_type: boolean, description: False for bits per byte.}
          - {name: min_signal_to_noise, data_type: double, description: "The task's own limit, in place of 20."}

      - name: benchmarks
        description: One row per benchmark file and language of its items.
        columns:
          - {name: benchmark, data_type: varchar, description: The benchmark's file.}
          - {name: item_language, data_type: varchar, description: "The items' own label, or the built-in identifier's."}
          - {name: items, data_type: bigint, description: Its items in that language.}
          - {name: long_items, data_type: bigint, description: Those long enough to match.}
          - {name: is_crawled, data_type: boolean, description: Whether the crawl has the language.}
          - {name: overlap_words, data_type: bigint, description: The length of a run of words.}

      - name: languages
        description: "One row per language being built, with how its texts were measured."
        columns:
          - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
          - {name: tokenizer, data_type: varchar, description: The tokenizer that its words come from.}
          - name: is_crawled
            data_type: boolean
            description: "Whether the crawl has the language, and not just a reference."

      - name: unknown_languages
        description: One row per script in which the identifier knew no language for some documents.
        columns:
          - {name: language, data_type: varchar, description: "`und` and the script, such as und_Latn."}
          - {name: documents, data_type: bigint, description: Documents with this label.}
          - name: crawl_percent
            data_type: bigint
            description: "The crawl's share with `und` in any script, rounded down to a multiple of 5."

      - name: recipe_settings
        description: "One row per language being built, with the settings that choose its recipe."
        columns:
          - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
          - {name: workspace_recipe, data_type: varchar, description: "`recipe` at the top of the settings."}
          - {name: language_recipe, data_type: varchar, description: "`recipe` in the language's section, if set."}
          - {name: dedup_scope, data_type: varchar, description: "`dedup_scope` in that section, if set."}

      - name: improvement_settings
        description: "One row per language and improvement that [thresholds] sets for it."
        columns:
          - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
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
          - {name: rule, data_type: varchar, description: The rule's name.}
          - {name: condition, data_type: varchar, description: The checked SQL that is true of a failing document.}
          - {name: models, data_type: "varchar[]", description: The user's own models that it queries.}

      - name: weight_settings
        description: "The one row of [rehydration] in the settings."
        columns:
          - {name: max_weight, data_type: bigint, description: The weight of the best cluster size.}
          - {name: min_documents, data_type: bigint, description: The fewest documents behind a weight.}

      - name: given_score_thresholds
        description: One row per language and given language-score threshold.
        columns: &threshold_columns
          - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
          - {name: rule, data_type: varchar, description: The rule's name.}
          - {name: threshold, data_type: double, description: The value past which a document fails; null is off.}
          - {name: source, data_type: varchar, description: "`override`, `frozen` or `published`."}

      - name: given_thresholds
        description: One row per language and given threshold of any other rule.
        columns: *threshold_columns

      - name: given_stopwords
        description: One row per language and given stopword.
        columns:
          - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
          - {name: word, data_type: varchar, description: The word.}
          - {name: source, data_type: varchar, description: "`override`, `frozen` or `published`."}

      - name: frozen_weights
        description: One row per language and step of its frozen weights.
        columns:
          - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
          - {name: min_cluster_size, data_type: bigint, description: The size from which the weight holds.}
          - {name: weight, data_type: bigint, description: How often a training document is repeated.}

      - name: frozen_test_shares
        description: One row per language whose test split is frozen.
        columns:
          - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
          - {name: test_share, data_type: double, description: Share of text hashes that go to the test split.}

      - name: published_wordlists
        description: One row per word of FineWeb2's wordlists.
        columns:
          - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
          - {name: word, data_type: varchar, description: The word.}

      - name: published_url_terms
        description: One row per term of FineWeb2's URL lists.
        columns:
          - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
          - {name: term, data_type: varchar, description: "A name, place or top-level domain."}

      - name: blocklist
        description: One row per domain, URL or word in the user's lists.
        columns:
          - {name: host, data_type: varchar, description: "The domain, without www."}
          - {name: path, data_type: varchar, description: "The start of the path, or null for the whole domain."}
          - {name: list, data_type: varchar, description: The file or UT1 category that lists it.}
          - {name: word, data_type: varchar, description: "Lower-case letters and digits, in place of a host."}
          - {name: word_kind, data_type: varchar, description: "How the word matches: `word`, `subword` or `soft`."}
          - {name: line, data_type: varchar, description: "The line that it was read from, in a list of up to 1,000."}

      - name: published_urls
        description: "One row per document on a site of which a blocklist names a page, if masking changes its URL."
        columns:
          - name: doc_key
            data_type: uuid
            description: "The document's key, from its input's content and its position there."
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
          - name: doc_key
            data_type: uuid
            description: "The document's key, from its input's content and its position there."
          - *takedown
          - {name: shared_runs, data_type: bigint, description: The distinct runs that both have.}
          - {name: page_runs, data_type: bigint, description: "Those of the taken-down text, less what its site repeats."}
          - {name: own_runs, data_type: bigint, description: Those of the document.}

      - name: input_columns
        description: "One row per document, with the inputs' other columns and their types."
        columns:
          - name: doc_key
            data_type: uuid
            description: "The document's key, from its input's content and its position there."

      - name: word_list_hits
        description: "Parquet under signals/word_lists/, one row per document, with a count for each word list."
        columns:
          - name: doc_key
            data_type: uuid
            description: "The document's key, from its input's content and its position there."

      - name: preferences
        description: "One row per input or dump in the setting `prefer`."
        columns:
          - &priority {name: priority, data_type: bigint, description: "Its place in `prefer`, from 1."}
          - {name: name, data_type: varchar, description: The input or dump.}

      - name: preferred_documents
        description: One row per document of a preferred input.
        columns:
          - name: doc_key
            data_type: uuid
            description: "The document's key, from its input's content and its position there."
          - *priority
