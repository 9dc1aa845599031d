models:
  - name: documents
    description: "One row per document, with its text."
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
      - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - {name: language_score, data_type: double, description: The identifier's probability for the language.}
      - {name: top_langs, data_type: varchar, description: JSON with the score of each label above 0.01.}
      - {name: edited_text, data_type: varchar, description: "The text after the recipe's edits, if it has any."}
      - {name: source, data_type: varchar, description: The input that fineduck read it from.}
      - {name: position, data_type: bigint, description: "Its line, row or record number in that input, from 1."}
      - {name: truncated, data_type: boolean, description: "Whether the page was cut short; its unfinished last line is left out."}

  - name: skipped_records
    description: One row per input record that gave no document.
    columns:
      - {name: file_path, data_type: varchar, description: The file that it first came from.}
      - {name: position, data_type: bigint, description: "Its line, row or record number in that input, from 1."}
      - {name: url, data_type: varchar, description: "The page's address, if known."}
      - {name: reason, data_type: varchar, description: Why it gave none.}
      - {name: id, data_type: varchar, description: "The record's own id, if any."}
      - {name: source, data_type: varchar, description: The input that fineduck read it from.}

  - name: signals
    description: "One row per document, with every metric. A ratio with nothing to divide by is null."
    config: {meta: {registered: {metrics: script, scores: language_evidence}}}
    columns:
      - name: doc_key
        data_type: uuid
        description: "The document's key, from its input's content and its position there."
      - {name: id, data_type: varchar, description: "The source's own id, or else the key."}
      - {name: url, data_type: varchar, description: "The page's address, if known."}
      - {name: date, data_type: timestamp, description: "When the page was fetched, in UTC."}
      - {name: dump, data_type: varchar, description: The crawl that it came from.}
      - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - {name: language_score, data_type: double, description: The identifier's probability for the language.}
      - {name: script, data_type: varchar, description: The script of most of the text.}
      - name: page_title
        data_type: varchar
        description: "The page's title. It, `page_language` and `extractor_confidence` need `--extractor builtin`."
      - name: page_language
        data_type: varchar
        description: "The language that the page declares, as it spells it, such as pt-BR."
      - name: page_robots
        data_type: varchar
        description: "What its robots meta tags say, in lower case, such as noindex, noai."
      - name: page_licence
        data_type: varchar
        description: "The address or name of the licence that it declares."
      - name: extractor_confidence
        data_type: double
        description: "The extractor's own estimate, from 0 to 1, of how well it found the main text."
      - name: header_robots
        data_type: varchar
        description: "What its X-Robots-Tag, Content-Signal and Content-Usage headers say, in lower case, each on a line."
      - name: page_tdm_reservation
        data_type: varchar
        description: "Its tdm-reservation meta tag, or a book's metadata: 1 reserves text and data mining, and 0 does not."
      - name: header_tdm_reservation
        data_type: varchar
        description: "Its tdm-reservation header, likewise."
      - name: input_robots
        data_type: varchar
        description: "The input's `robotstxt` column, as in HPLT: allowed or disallowed."
      - name: licence_name
        data_type: varchar
        description: "The licence that it declares for itself, by a standard name such as CC-BY-SA-4.0."
      - name: licence_place
        data_type: varchar
        description: "Where that licence was found."
      - {name: host, data_type: varchar, description: "The URL's host, without www."}
      - {name: stopword_hits, data_type: bigint, description: Distinct stopwords in the text; null without a list.}
      - name: wordlist_hits
        data_type: bigint
        description: Distinct words of the language's wordlist; null without one.
      - name: word_commonness
        data_type: double
        description: "How widespread its words are in the language's crawl, from 0 to 1 for a typical text; null where `prose_share` is."
      - name: fluency
        data_type: double
        description: "The share of letters in prose, lowered by up to 16% where its words are rare in the language."
      - name: language_evidence
        data_type: bigint
        description: "Wordlist hits, plus 1 if the URL names the language."
      - name: shared_ngrams
        data_type: bigint
        description: Distinct runs of words that a benchmark item has too; null without benchmarks.

  - name: verdicts
    description: "One row per document, with its fate."
    config: {meta: {registered: {ranks: split}}}
    columns:
      - name: doc_key
        data_type: uuid
        description: "The document's key, from its input's content and its position there."
      - {name: id, data_type: varchar, description: "The source's own id, or else the key."}
      - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - {name: kept, data_type: boolean, description: Whether it is in the corpus.}
      - {name: filter_reason, data_type: varchar, description: The first step that removed it; null if kept.}
      - name: failed_rules
        data_type: "varchar[]"
        description: "Every quality rule that it fails, in the recipe's order."
      - {name: duplicate_of, data_type: varchar, description: The surviving document's id; null on the survivor.}
      - {name: duplicate_of_key, data_type: uuid, description: The surviving document's key; null on the survivor.}
      - name: minhash_cluster_size
        data_type: bigint
        description: Documents in its cluster; null if removed before dedup.
      - {name: weight, data_type: bigint, description: How often rehydration writes it; null if removed.}
      - {name: split, data_type: varchar, description: "`train` or `test`; null unless it came through dedup."}
      - name: similarity
        data_type: double
        description: "The share of 5-grams that it has in common with the survivor, estimated; null unless `duplicate_check` is on."
      - name: rescued_by
        data_type: varchar
        description: "What let it pass the rules that it fails: `reviewer` or `tuned_rescue`; null if nothing did."
      - name: is_withheld
        data_type: boolean
        description: "Whether no file for others may show its text: it is taken down, blocked, opted out or lacks a required licence."
      - name: split_hash
        data_type: ubigint
        description: "What decides the split, and is the same for its near-duplicates in all dumps; null unless it came through dedup."

  - name: dedup_scopes
    description: "One row per language and scope of deduplication, with what that would keep."
    columns:
      - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - {name: scope, data_type: varchar, description: "`global` or `dump`: where duplicates were looked for."}
      - {name: is_chosen, data_type: boolean, description: Whether the verdicts use this scope.}
      - {name: dumps, data_type: bigint, description: Dumps that the language occurs in.}
      - {name: documents, data_type: bigint, description: "Documents that the recipe would keep, before any cut by a score."}

  - name: domains
    description: One row per language and host.
    columns:
      - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - {name: host, data_type: varchar, description: "The URL's host, without www."}
      - {name: extracted_documents, data_type: bigint, description: Its documents.}
      - {name: documents, data_type: bigint, description: Those kept.}
      - {name: words, data_type: bigint, description: Their words.}
      - {name: kind, data_type: varchar, description: "`bible` or `wikipedia`, if either."}
      - {name: share, data_type: double, description: Its share of the kept documents that have a URL.}

  - name: outcomes
    description: "One row per language and reason for removal, and one for the kept."
    columns:
      - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - {name: filter_reason, data_type: varchar, description: The first step that removed it; null if kept.}
      - {name: documents, data_type: bigint, description: Documents.}
      - {name: words, data_type: bigint, description: "Their words; for the kept, after any edits."}
      - {name: bytes, data_type: bigint, description: "Their UTF-8 bytes, after any edits."}
      - {name: weighted_documents, data_type: bigint, description: Documents times their weights.}
      - {name: weighted_words, data_type: bigint, description: Words times their weights.}
      - {name: extracted_words, data_type: bigint, description: Their words as extracted.}

  - name: funnel
    description: "One row per language and stage, with what remains after it."
    columns:
      - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - {name: stage, data_type: varchar, description: "extracted, a stage of the recipe, decontamination or a scorer's cut if set, or rehydrated."}
      - {name: stage_order, data_type: bigint, description: The stage's place.}
      - {name: documents, data_type: bigint, description: Documents that remain.}
      - {name: words, data_type: bigint, description: Their words.}

  - name: languages
    description: One row per language of the crawl.
    columns:
      - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - {name: extracted_documents, data_type: bigint, description: Its documents.}
      - {name: documents, data_type: bigint, description: Those kept.}
      - {name: words, data_type: bigint, description: Their words.}
      - {name: bytes, data_type: bigint, description: Their UTF-8 bytes.}
      - {name: name, data_type: varchar, description: The language's English name.}
      - {name: family, data_type: varchar, description: Its top-level family in Glottolog.}
      - {name: recipe, data_type: varchar, description: The recipe's name.}
      - {name: tokenizer, data_type: varchar, description: The tokenizer that its words come from.}
      - {name: domains, data_type: bigint, description: Hosts with a kept document.}
      - name: bible_share
        data_type: double
        description: Among kept documents with a URL, the share from Bible sites; null without URLs.
      - {name: wikipedia_share, data_type: double, description: The same for Wikipedia.}
      - {name: top_domain_share, data_type: double, description: The same for the largest host.}
      - {name: effective_domains, data_type: double, description: How many equal hosts would be as concentrated.}

  - name: warnings
    description: One row per thing that a language's user should look at.
    columns:
      - {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - {name: kind, data_type: varchar, description: The kind of warning.}
      - {name: message, data_type: varchar, description: What is wrong and what to do.}
