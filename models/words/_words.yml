models:
  - name: url_terms
    description: One row per term by which a URL names a language.
    columns:
      - &language {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - {name: term, data_type: varchar, description: "The code, a name or a region, in ASCII letters."}
      - {name: is_whole_word, data_type: boolean, description: Whether it must stand between non-letters.}

  - name: word_frequencies
    description: "One row per language, corpus and lower-cased word among the 10,000 commonest."
    columns:
      - *language
      - {name: corpus, data_type: varchar, description: "`crawl` or `reference`."}
      - &word {name: word, data_type: varchar, description: The word.}
      - {name: occurrences, data_type: bigint, description: How often it occurs.}
      - {name: document_share, data_type: double, description: Share of the crawl's sample that has it; null in a reference.}
      - {name: rank, data_type: bigint, description: Its rank by count.}
      - {name: share, data_type: double, description: "Its share of the summed count of those 10,000."}

  - name: reference_corpora
    config: {meta: {empty_without: [workspace.reference_signals]}}
    description: "One row per language with a reference, and whether that can be used."
    columns:
      - *language
      - {name: documents, data_type: bigint, description: Documents after cleaning.}
      - {name: dropped_for_script, data_type: bigint, description: Documents dropped for being in another script.}
      - {name: dropped_as_english, data_type: bigint, description: Documents dropped as English.}
      - {name: words, data_type: bigint, description: Words after cleaning.}
      - {name: median_words, data_type: double, description: Median words in a document.}
      - {name: shared_top_words, data_type: double, description: Share of its 20 commonest words among the crawl's 500.}
      - {name: status, data_type: varchar, description: "usable, sentences, tiny, empty or other_language."}

  - name: stopwords
    description: One row per language and stopword.
    columns:
      - *language
      - *word
      - name: source
        data_type: varchar
        description: "Where it comes from: override, frozen, published, reference, crawl or default."
      - &sample_size {name: sample_size, data_type: bigint, description: Words counted to find it; 0 if it was given.}

  - name: wordlists
    config: {meta: {empty_without: [workspace.reference_signals, workspace.published_wordlists]}}
    description: One row per word that sets a language apart from the others of its script.
    columns:
      - *language
      - *word
      - name: affinity
        data_type: double
        description: The language's share of the word's occurrences; null if published.
      - {name: source, data_type: varchar, description: "`published` or `reference`."}

  - name: int_word_hits
    description: "One row per document, with how many stopwords and wordlist words it has. No threshold rebuilds it."
    columns:
      - name: doc_key
        data_type: uuid
        description: "The document's key, from its input's content and its position there."
      - *language
      - {name: stopword_hits, data_type: bigint, description: Distinct stopwords in the text; null without a list.}
      - name: wordlist_hits
        data_type: bigint
        description: Distinct words of the language's wordlist; null without one.
      - {name: url_names_language, data_type: boolean, description: "Whether its URL holds one of `url_terms`."}
      - {name: word_commonness, data_type: double, description: "How widespread its words are in the crawl, from 0 to 1 (a typical text); null without `prose_share`."}

  - name: stopword_lists
    description: "One row per language with stopwords, and whether the stopword rule can rely on them."
    columns:
      - *language
      - {name: source, data_type: varchar, description: Where the list comes from.}
      - {name: words, data_type: bigint, description: Words in the list.}
      - *sample_size
      - {name: tried_documents, data_type: bigint, description: Sampled documents of 50 words or more.}
      - {name: failing_share, data_type: double, description: Share of them with too few of its words.}
      - {name: status, data_type: varchar, description: "usable, or why the rule is off: few_documents or misfit."}

  - name: contamination
    description: "One row per language, with the state of its precision filter."
    columns:
      - *language
      - {name: source, data_type: varchar, description: Where the wordlist comes from.}
      - {name: listed_words, data_type: bigint, description: Words in the wordlist.}
      - {name: coverage, data_type: double, description: Share of the reference's running text that the list covers.}
      - {name: sample_size, data_type: bigint, description: Documents sampled.}
      - {name: contamination, data_type: double, description: Share of them with no listed word.}
      - {name: status, data_type: varchar, description: "filtered, clean, thin_wordlist, misfit or no_wordlist."}

unit_tests:
  - name: a_word_of_one_spam_page_is_no_stopword
    model: stopwords
    given:
      - input: ref('language_recipes')
        rows: [{language: swh_Latn, recipe: fineweb2}]
      - input: ref('recipe_rules')
        rows: [{recipe: fineweb2, rule: gopher_enough_stop_words, treatment: adapt}]
      - {input: ref('reference_corpora'), rows: []}
      - {input: ref('english_stopwords'), rows: []}
      - {input: "source('workspace', 'given_stopwords')", rows: []}
      - input: ref('word_frequencies')
        rows:
          - {language: swh_Latn, corpus: crawl, word: nunua, occurrences: 900, rank: 1, share: 0.09, document_share: 0.01}
          - {language: swh_Latn, corpus: crawl, word: ".", occurrences: 600, rank: 2, share: 0.06, document_share: 1}
          - {language: swh_Latn, corpus: crawl, word: na, occurrences: 500, rank: 3, share: 0.05, document_share: 0.9}
    expect:
      rows: [{language: swh_Latn, word: na, source: crawl, sample_size: 10000}]

  - name: a_word_that_a_relative_shares_is_not_listed
    model: wordlists
    given:
      - input: ref('language_recipes')
        format: sql
        rows: select 'bar_Latn' as language, ['precision'] as stages
      - input: ref('reference_corpora')
        rows: [{language: bar_Latn, status: usable}]
      - {input: "source('workspace', 'published_wordlists')", rows: []}
      - input: ref('stg_reference_words')
        rows:
          - {language: bar_Latn, word: und, occurrences: 90}
          - {language: bar_Latn, word: ned, occurrences: 90}
          - {language: bar_Latn, word: Haferl, occurrences: 1}
          - {language: deu_Latn, word: und, occurrences: 90}
          - {language: deu_Latn, word: ned, occurrences: 10}
          - {language: rus_Cyrl, word: ned, occurrences: 500}
    expect:
      rows: [{language: bar_Latn, word: ned, affinity: 0.9, source: reference}]

  - name: a_reference_is_judged_after_cleaning
    model: reference_corpora
    given:
      - input: ref('language_recipes')
        rows: [{language: swh_Latn}, {language: tha_Thai}, {language: fra_Latn}]
      - {input: ref('word_frequencies'), rows: []}
      - input: ref('stg_reference_documents')
        rows:
          - {language: swh_Latn, words: 900}
          - {language: swh_Latn, words: 5000, dropped_as: english}
          - {language: tha_Thai, words: 5000, dropped_as: other_script}
          - {language: fra_Latn, words: 5000}
    expect:
      rows:
        - {language: swh_Latn, status: tiny}
        - {language: tha_Thai, status: empty}
        - {language: fra_Latn, status: usable}
