// Sentences that explain the names in the tables to a reader.
const STAGES = new Map(Object.entries({
  extracted: "Every text that was read from the inputs.",
  url: "Removes pages that are taken down, on a blocklist, or with a banned word in the URL.",
  rights: "Removes pages whose owners have opted out, or that lack an open licence, as the settings ask.",
  adult_content: "Removes pornography, whose text this report never shows.",
  language: "Removes text that is not surely in the language.",
  dedup: "Keeps one of each group of near-duplicates.",
  repetition: "Removes text that repeats its own lines or words.",
  fineweb: "FineWeb's rules remove lists and lines that are not sentences.",
  gopher: "Gopher's rules check length, symbols and common words.",
  c4: "C4's rules cut boilerplate lines, and remove code and placeholders.",
  prose: "Removes text that is not running prose, in any script.",
  junk_scores: "Removes gambling adverts, machine translation and other junk, by their words and their sites.",
  precision: "Removes text that may be in a related language.",
  custom: "Rules added to the workspace's own seeds.",
  decontamination: "Removes text that quotes a benchmark.",
  edu: "Removes text with a low educational score.",
  tuned: "A filter learned from a reviewer's labels, which can overrule the quality rules.",
  review: "A reviewer's label decided: dropped, or in the wrong language.",
  rehydrated: "What is kept, with each document repeated by its weight.",
}));

const SKIPS = [
  [/^http_/, "The server answered with an error, not a page."],
  [/^redirect_/, "The server pointed to another address."],
  [/^(robots_txt|tdmrep_json)$/, "It is no page, but a site's word on what may be used."],
  [/^page_copy$/, "It is a crawler's copy of a page, and the page itself is read."],
  [/^not_html$/, "The response is no web page."],
  [/^(no_main_text|no_text)$/, "No text was found in it."],
  [/^(not_text|garbled_text|invalid_utf8)$/, "Its bytes could not be decoded as text."],
  [/^zawgyi_text$/, "It is Burmese in the Zawgyi encoding, and the converter is not installed."],
  [/^unknown_(encoding|compression)$/, "It is compressed in a way that fineduck cannot read."],
  [/^scanned_pdf$/, "The PDF holds only images."],
  [/^encrypted$/, "It is encrypted."],
  [/^(revisit|continuation)$/, "It only points to another record."],
  [/^(truncated|damaged)$/, "It is cut short or broken."],
  [/^(invalid_json|wrong_column_count)$/, "The line or row is malformed."],
  [/^extractor_/, "The extractor failed on it, or took too long."],
  [/^other_language/, "It is in a language that --only-language leaves out."],
  [/^blocked_url$/, "Its URL is blocked, and blocked pages are not stored."],
  [/too_|^decompression_bomb$/, "It is past a limit on size."],
];
const skipMeaning = (reason) => SKIPS.find(([pattern]) => pattern.test(reason))?.[1] ?? "It could not be read.";

const ownMeaning = (row) => (row.is_condition ? ["Your rule removes where ", code(row.description)] : row.description);
const stages = new Map(records(report.sections, "stages").map((row) => [row.stage, row]));

function stageMeaning(name) {
  const row = stages.get(name);
  return STAGES.has(name) && !row?.is_condition ? STAGES.get(name) : ownMeaning(row);
}

const GIVEN = {
  override: "Set in the workspace's settings.",
  frozen: "Taken from the frozen file.",
  published: "Taken from what FineWeb2 published for this language.",
};
const CORPORA = { crawl: "the crawl", reference: "the reference" };
const sampleOf = (row, noun) => `${counted(row.sample_size, noun)} of ${CORPORA[row.source]}`;

const METHODS = {
  median_ratio: (sample) => `The English value, scaled to the median of ${sample}.`,
  mean_std: (sample) => `Moved toward as many deviations from the mean as in English, going by ${sample}.`,
  quantile: (sample) => `Moved toward removing the same share as in English, going by ${sample}.`,
  ten_tail: (sample) => `Moved toward removing the worst tenth of ${sample}.`,
  median_minus_deviation: (sample) => `Moved toward one deviation below the median score of ${sample}.`,
  eased: (sample) => `Eased, as the usual value would remove too much of ${sample}.`,
  typical: (sample) => `The English value, with room for what is typical in ${sample}.`,
};

const settingOf = (rule) => (rule.is_ranked ? rule.top_share : rule.threshold);

function origin(rule) {
  const isOff = settingOf(rule) == null;
  if (rule.source === "override" && isOff) return "Turned off in the workspace's settings.";
  if (rule.method === "out_of_reach") {
    return `${isOff ? "Off" : "Raised"}, as the model does not know the language well enough.`;
  }
  if (rule.method === "stopwords") {
    if (isOff) return "Off, as there is no list of stopwords to rely on.";
    const list = rule.source in CORPORA ? `the stopwords found in ${sampleOf(rule, "word")}` : "the given stopwords";
    return `The English value, with ${list}.`;
  }
  if (rule.method === "contamination") {
    return isOff
      ? "Off, as the language has no fitting wordlist, or too little foreign text to need it."
      : `On, as too many of ${counted(rule.sample_size, "sampled document")} have no word of the language's wordlist.`;
  }
  if (rule.source in GIVEN) return GIVEN[rule.source];
  if (rule.method in METHODS) return METHODS[rule.method](sampleOf(rule, "document"));
  if (isOff) return rule.method === "recipe" ? "The recipe leaves it off." : "Off until you give it a value.";
  if (rule.method === "recipe") return "The recipe's value for every language.";
  return "The default, not adapted to the language.";
}

function stopwordOrigin(list) {
  if (list.source in CORPORA) return `The commonest among ${sampleOf(list, "word")}.`;
  return GIVEN[list.source] ?? "Gopher's list for English.";
}

function stopwordRefusal(list) {
  if (list.is_used) return null;
  if (list.status === "few_documents") {
    return `The build rejected this list: with ${counted(list.tried_documents, "document")} long enough to judge by, `
      + "the commonest words may be mere topics. No rule uses it.";
  }
  if (list.status === "misfit") {
    return `The build rejected this list: ${percent(list.failing_share)} of the documents have too few of its words. `
      + "No rule uses it.";
  }
  return "No rule that is in force uses this list.";
}
