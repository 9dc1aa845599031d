models:
  - name: stg_documents
    description: "One row per document, with the narrow columns that most models need."
    columns:
      - &doc_key
        name: doc_key
        data_type: uuid
        description: "The document's key, from its input's content and its position there."
      - {name: id, data_type: varchar, description: "The source's own id, or else the key."}
      - &language {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - {name: language_score, data_type: double, description: The identifier's probability for the language.}
      - {name: url, data_type: varchar, description: "The page's address, if known."}
      - {name: host, data_type: varchar, description: "The URL's host, without www."}
      - {name: date, data_type: timestamp, description: "When the page was fetched, in UTC."}
      - {name: dump, data_type: varchar, description: The crawl that it came from.}
      - {name: text_hash, data_type: ubigint, description: "A hash of the text as extracted."}
      - {name: tokenizer_error, data_type: varchar, description: "Why the text could not be tokenized, if so."}
      - {name: words, data_type: bigint, description: Words as extracted.}
      - {name: exported_words, data_type: bigint, description: Words after any edits.}
      - {name: exported_bytes, data_type: bigint, description: UTF-8 bytes after any edits.}
      - {name: final_hash, data_type: ubigint, description: A hash of the text after any edits.}
      - {name: words_after_edits, data_type: "bigint[]", description: The word count after each repair and editor; null without one.}
      - {name: record, data_type: ubigint, description: "A hash that names its input record, whichever extractor read it."}

  - name: stg_texts
    description: "One row per document, with the final text, which judges and scorers read."
    columns:
      - *doc_key
      - *language
      - {name: text, data_type: varchar, description: The text after any edits.}
      - {name: text_hash, data_type: ubigint, description: A hash of that text.}

  - name: stg_reference_documents
    description: "One row per reference document, with whether FineWeb2's cleaning drops it."
    columns:
      - *doc_key
      - *language
      - {name: words, data_type: bigint, description: Its words.}
      - {name: dropped_as, data_type: varchar, description: "Why cleaning drops it: no_words, other_script or english."}

  - name: stg_reference_words
    description: "One row per word, in its own letter case, of each cleaned reference, whichever languages are being built."
    columns:
      - *language
      - {name: word, data_type: varchar, description: The word.}
      - {name: occurrences, data_type: bigint, description: How often it occurs.}
