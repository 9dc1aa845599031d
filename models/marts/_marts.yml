models:
  - name: verdicts
    description: "One row per document, with whether it is kept, and why not."
    config: {meta: {registered: {ranks: split}}}
    columns:
      - name: doc_key
        data_type: uuid
        description: "The document's key, from its input's content and its position there."
      - {name: id, data_type: varchar, description: "The source's own id, or else the key."}
      - &language {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - {name: kept, data_type: boolean, description: Whether it is in the corpus.}
      - &filter_reason {name: filter_reason, data_type: varchar, description: The first step that removed it; null if kept.}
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
        description: "Whether its text must not be shown or published: it is taken down, blocked, opted out, pornographic or lacks a required licence."
      - name: split_hash
        data_type: ubigint
        description: "The hash that decides the split, the same for its near-duplicates in all dumps; null unless it came through dedup."

  - name: dedup_scopes
    description: "One row per language and scope of deduplication, with how many documents that scope would keep."
    columns:
      - *language
      - {name: scope, data_type: varchar, description: "`global` or `dump`: where duplicates were looked for."}
      - {name: is_chosen, data_type: boolean, description: Whether the verdicts use this scope.}
      - {name: dumps, data_type: bigint, description: Dumps that the language occurs in.}
      - {name: documents, data_type: bigint, description: "Documents that the recipe would keep, before any cut by a score."}

  - name: domains
    description: One row per language and host.
    columns:
      - *language
      - {name: host, data_type: varchar, description: "The URL's host, without www."}
      - &extracted_documents {name: extracted_documents, data_type: bigint, description: Its documents.}
      - &documents {name: documents, data_type: bigint, description: Its kept documents.}
      - &words {name: words, data_type: bigint, description: Their words.}
      - {name: kind, data_type: varchar, description: "`bible` or `wikipedia`, if either."}
      - {name: share, data_type: double, description: Its share of the kept documents that have a URL.}

  - name: outcomes
    description: "One row per language and reason for removal, and one for the kept."
    columns:
      - *language
      - *filter_reason
      - {name: documents, data_type: bigint, description: Documents with this outcome.}
      - {name: words, data_type: bigint, description: "Their words; for the kept, after any edits."}
      - {name: bytes, data_type: bigint, description: "Their UTF-8 bytes, after any edits."}
      - {name: weighted_documents, data_type: bigint, description: Documents times their weights.}
      - {name: weighted_words, data_type: bigint, description: Words times their weights.}
      - {name: extracted_words, data_type: bigint, description: Their words as extracted.}

  - name: funnel
    description: "One row per language and stage, with what remains after it."
    columns:
      - *language
      - {name: stage, data_type: varchar, description: "extracted, a stage of the recipe, decontamination or a scorer's cut if set, or rehydrated."}
      - {name: stage_order, data_type: bigint, description: The stage's place.}
      - {name: documents, data_type: bigint, description: Documents that remain.}
      - *words

  - name: languages
    description: One row per language of the crawl.
    columns:
      - *language
      - *extracted_documents
      - *documents
      - *words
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
      - {name: effective_domains, data_type: double, description: The number of equally large hosts that would be as concentrated.}
