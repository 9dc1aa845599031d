models:
  - name: int_repairable
    description: "One row per document that repairs may cut, with its lines and sentences as extracted."
    columns:
      - &doc_key
        name: doc_key
        data_type: uuid
        description: "The document's key, from its input's content and its position there."
      - &language {name: language, data_type: varchar, description: "ISO 639-3 code and script, such as swh_Latn."}
      - {name: date, data_type: timestamp, description: "When the page was fetched, in UTC."}
      - {name: priority, data_type: bigint, description: "The place of its input or dump in the setting `prefer`, if listed."}
      - {name: site, data_type: varchar, description: "The URL's host, without www, m or amp."}
      - {name: page, data_type: ubigint, description: "A hash of its address, which its revisions share."}
      - {name: page_title, data_type: varchar, description: "Its title, if the extractor gives one."}
      - {name: least_width, data_type: double, description: The threshold of `wrapped_lines`; null is off.}
      - {name: least_pages, data_type: double, description: The threshold of `site_lines`; null is off.}
      - &least_menu_lines {name: least_menu_lines, data_type: double, description: The threshold of `menu_ends`; null is off.}
      - {name: least_passage, data_type: double, description: The threshold of `repeated_passages`; null is off.}
      - name: wrap_marks
        data_type: "struct(first_character integer, last_character integer, width integer)[]"
        description: The line breaks that only wrap a paragraph.
      - name: line_marks
        data_type: >-
          struct(hash ubigint, first_character integer, last_character integer, size integer,
          form varchar, is_label boolean, leads_on boolean, ends_sentence boolean, prose_size integer,
          bars integer, opening integer, has_digit boolean)[]
        description: Its lines.
      - name: sentence_marks
        data_type: "struct(hash ubigint, first_character integer, last_character integer, size integer, is_prose boolean)[]"
        description: Its sentences.

  - name: int_shared_lines
    description: One row per line of each page that has a line which its site repeats.
    columns:
      - *doc_key
      - *language
      - {name: line, data_type: ubigint, description: A hash of the line and its site.}
      - &first {name: first_character, data_type: integer, description: "Where it starts in `documents.text`, from 1."}
      - &last {name: last_character, data_type: integer, description: Where it ends.}
      - &size {name: size, data_type: integer, description: "Its characters, where a syllable or ideograph counts as three."}
      - &form {name: form, data_type: varchar, description: "`row`, `code`, `item`, `speech` or null."}
      - &is_label {name: is_label, data_type: boolean, description: Whether it has no digit and does not end in punctuation.}
      - &leads_on {name: leads_on, data_type: boolean, description: Whether it ends in a colon or comma.}
      - {name: prose_size, data_type: integer, description: How much of its size counts as prose.}
      - {name: opening, data_type: integer, description: Its first code point.}
      - {name: has_digit, data_type: boolean, description: Whether it has one.}
      - {name: is_repeated, data_type: boolean, description: "Whether enough of the site's pages have it, with a page's revisions counted as one."}
      - {name: is_quoted_lead, data_type: boolean, description: "Whether it is this page's first paragraph, but not that of most pages with it."}

  - name: int_site_lines
    description: One row per line to cut because its site repeats it.
    columns: &cut_columns
      - *doc_key
      - *language
      - *first
      - *last
      - {name: kept_in, data_type: uuid, description: "The document that keeps the text, if one does."}

  - name: int_wrapped_lines
    description: One row per line break to cut because it only wraps a paragraph.
    columns: *cut_columns

  - name: int_loose_lines
    description: One row per line of each text that has a paragraph and may have a menu.
    columns:
      - *doc_key
      - *language
      - *least_menu_lines
      - {name: line, data_type: ubigint, description: A hash of the line and its language.}
      - *first
      - *last
      - *size
      - *form
      - {name: bars, data_type: integer, description: Its bars and tabs.}
      - *is_label
      - *leads_on
      - {name: may_be_item, data_type: boolean, description: Whether it is a label of up to 40 characters.}
      - {name: is_item, data_type: boolean, description: Whether it is one of up to 20.}
      - {name: may_be_verse, data_type: boolean, description: "Whether it is short, has no digit, and is no label or sentence."}
      - {name: is_text, data_type: boolean, description: "Whether it is a sentence or a paragraph, and no line of the site."}
      - {name: is_paragraph, data_type: boolean, description: Whether it is such text of at least 80 characters.}
      - {name: is_head, data_type: boolean, description: Whether it comes before the first paragraph.}
      - {name: body, data_type: ubigint, description: "A hash of the text's longest line, which its copies share."}

  - name: int_page_frames
    description: "One row per line that lies around or between the blocks of prose of a whole page."
    columns: *cut_columns

  - name: int_menu_ends
    description: "One row per line to cut because it is part of a menu, or lies around a whole page's prose."
    columns: *cut_columns

  - name: int_repeated_passages
    description: One row per passage to cut because another document keeps it.
    columns: *cut_columns

  - name: repairs
    description: One row per stretch of text that a repair has cut from a document.
    columns:
      - *doc_key
      - {name: id, data_type: varchar, description: "The source's own id, or else the key."}
      - *language
      - {name: repair, data_type: varchar, description: "`wrapped_lines`, `site_lines`, `menu_ends` or `repeated_passages`."}
      - *first
      - *last
      - {name: text, data_type: varchar, description: What was cut.}
      - {name: kept_in_key, data_type: uuid, description: The kept document that has a repeated passage; null if this one is removed and none has it.}
