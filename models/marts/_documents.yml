# The stored documents and signals, and the public views of them, which share most of their columns.
sources:
  - name: workspace
    tables:
      - name: documents
        description: "Parquet under documents/, one row per document as extracted."
        columns:
          - &doc_key
            name: doc_key
            data_type: uuid
            description: "The document's key, from its input's content and its position there."
          - &id {name: id, data_type: varchar, description: "The source's own id, or else the key."}
          - &text {name: text, data_type: varchar, description: The text as extracted.}
          - &url {name: url, data_type: varchar, description: "The page's address, if known."}
          - &date {name: date, data_type: timestamp, description: "When the page was fetched, in UTC."}
          - &dump {name: dump, data_type: varchar, description: The crawl that it came from.}
          - &file_path {name: file_path, data_type: varchar, description: "The original file, such as the WARC file that a data set names."}
          - &source {name: source, data_type: varchar, description: The input that fineduck read it from.}
          - &position {name: position, data_type: bigint, description: "Its line, row or record number in that input, from 1."}
          - {name: declared_language, data_type: varchar, description: "The language that the input gives, if any."}
          - &truncated {name: truncated, data_type: boolean, description: "Whether the page was cut short; its unfinished last line is left out."}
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
            description: "Its tdm-reservation header: 1 reserves text and data mining, and 0 does not."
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
          - &translation_mark
            name: translation_mark
            data_type: varchar
            description: "What shows in its HTML that a machine translated the text: google, gtranslate, linguise, mtfrom, transposh or weglot."
          - name: input_columns
            data_type: varchar
            description: "The input's other columns, as a JSON object."

      - name: skipped_records
        description: "Parquet under documents/skipped/, one row per record that gave no document."
        columns:
          - *file_path
          - *source
          - *position
          - {name: id, data_type: varchar, description: "The record's own id, if any."}
          - *url
          - &reason {name: reason, data_type: varchar, description: Why it gave no document.}
          - {name: date, data_type: timestamp, description: "When it was fetched, in UTC."}
          - {name: site_file, data_type: varchar, description: "The text of a robots.txt or tdmrep.json, or the address that it redirects to."}

      - name: signals
        description: "Parquet under signals/, one row per document of the crawl."
        config: &with_metrics {meta: {registered: {metrics: tokenizer_error}}}
        columns: &signal_columns
          - *doc_key
          - *id
          - *url
          - *date
          - *dump
          - &language {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
          - &language_score {name: language_score, data_type: double, description: The identifier's probability for the language.}
          - &top_langs {name: top_langs, data_type: varchar, description: JSON with the score of each label above 0.01.}
          - &script {name: script, data_type: varchar, description: The script of most of the text.}
          - name: english_score
            data_type: double
            description: "The identifier's score for English, in references only."
          - {name: text_hash, data_type: ubigint, description: "A hash of the text as extracted."}
          - {name: tokenizer_error, data_type: varchar, description: "Why the text could not be tokenized, if so."}
          - &edited_text
            name: edited_text
            data_type: varchar
            description: "The text after the recipe's edits, if it has any."
          - {name: edited_words, data_type: bigint, description: Words in the edited text.}
          - {name: edited_bytes, data_type: bigint, description: UTF-8 bytes of the edited text.}
          - {name: edited_hash, data_type: ubigint, description: A hash of the edited text.}
          - {name: words_after_edits, data_type: "bigint[]", description: The word count after each repair and editor.}
          - {name: bands, data_type: "ubigint[]", description: "MinHash band hashes; none for a text of under five words."}
          - name: sketch
            data_type: varchar
            description: "A MinHash sketch of 256 characters. The share that two texts agree in estimates their similarity."
          - name: outline
            data_type: varchar
            description: "A character for each word at the centre of its thirds, up to 64 of each."
          - {name: outline_bands, data_type: "ubigint[]", description: "MinHash band hashes of its pairs of words, to find like outlines."}
          - name: uncut
            data_type: "struct(bands ubigint[], sketch varchar, outline varchar, outline_bands ubigint[])"
            description: "Those signatures of the text as extracted, if the repairs have cut it."
          - name: restored
            data_type: "struct(text varchar, words bigint, bytes bigint, hash ubigint)"
            description: "The edited text with its repeated passages left in, if any are cut."
          - name: wrap_marks
            data_type: "struct(first_character integer, last_character integer, width integer)[]"
            description: "The line breaks that only wrap a paragraph. The other marks are of the joined lines."
          - name: line_marks
            data_type: >-
              struct(hash ubigint, first_character integer, last_character integer, size integer,
              form varchar, is_label boolean, leads_on boolean, ends_sentence boolean, prose_size integer,
              bars integer, opening integer, has_digit boolean)[]
            description: "The extracted text's lines, where the language has repairs. `int_shared_lines` and `int_loose_lines` describe the fields."
          - name: sentence_marks
            data_type: "struct(hash ubigint, first_character integer, last_character integer, size integer, is_prose boolean)[]"
            description: "Its sentences, where the language has repairs. `size` counts a syllable or ideograph as three characters."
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
          - *translation_mark

      - name: document_words
        description: "From the files of `signals`, one row per document with its words, in no set order."
        columns: &word_columns
          - *doc_key
          - *language
          - {name: word_hashes, data_type: "ubigint[]", description: "`md5_number_lower` of each distinct word."}
          - {name: word_counts, data_type: "integer[]", description: How often each of those occurs.}
          - name: part_hashes
            data_type: "ubigint[]"
            description: Hashes of the parts of words that contain punctuation.

      - name: vocabulary
        description: "From the same files, one row per shard and common word."
        columns: &vocabulary_columns
          - *language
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

models:
  - name: documents
    description: "One row per document, with its text."
    columns:
      - *doc_key
      - *id
      - *text
      - *url
      - *date
      - *dump
      - *file_path
      - *language
      - *language_score
      - *top_langs
      - *edited_text
      - *source
      - *position
      - *truncated

  - name: skipped_records
    description: One row per input record that gave no document.
    columns:
      - *file_path
      - *position
      - *url
      - *reason
      - {name: id, data_type: varchar, description: "The record's own id, if any."}
      - *source

  - name: signals
    description: "One row per document, with every metric. A ratio with nothing to divide by is null."
    config: {meta: {registered: {metrics: script, scores: language_evidence}}}
    columns:
      - *doc_key
      - *id
      - *url
      - *date
      - *dump
      - *language
      - *language_score
      - *script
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
      - *translation_mark
      - {name: host, data_type: varchar, description: "The URL's host, without www."}
      - name: marked_share
        data_type: double
        description: "1 if it has a `translation_mark`, or else the share of its site's texts in the language that do."
      - {name: stopword_hits, data_type: bigint, description: Distinct stopwords in the text; null without a list.}
      - name: wordlist_hits
        data_type: bigint
        description: Distinct words of the language's wordlist; null without one.
      - name: word_commonness
        data_type: double
        description: "How widespread its words are in the crawl, from 0 to 1 (a typical text); null without `prose_share`."
      - name: fluency
        data_type: double
        description: "The share of letters in prose, lowered by up to 16% where its words are rare in the language."
      - name: language_evidence
        data_type: bigint
        description: "Wordlist hits, plus 1 if the URL names the language."
      - name: shared_ngrams
        data_type: bigint
        description: Distinct runs of words that a benchmark item has too; null without benchmarks.
