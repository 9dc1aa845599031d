const OPENING_METRICS = 6;

function languageView(label) {
  const language = languages.get(label);
  const block = readBlock(label);
  const section = (name) => records(block, name);
  const [steps, histograms, examples] = ["steps", "histograms", "examples"].map(section);
  const text = textAttributes(label);
  const scores = histograms.find((row) => row.metric === "language_score");
  const hasReference = histograms.some((row) => row.reference);
  const key = () => legend(["kept", "crawl, passing"], ["removed", "crawl, failing"], hasReference && ["reference", "reference"]);
  const isSampled = language.extracted_documents > report.sample_size;

  return [
    el("h1", {}, language.name, " ", el("small", {}, label)),
    muted(`${language.family} · recipe `, code(language.recipe), " · tokenizer ", code(language.tokenizer),
      isSampled && ` · histograms and examples from a sample of ${whole(report.sample_size)} documents`),
    outdatedNotice(report.outdated.filter((each) => each === label)),
    warnings.filter((row) => row.languages.includes(label)).map((row) => el("p", { class: "warning" }, row.message)),
    tiles(...corpusTiles(language)),
    grid(
      "halves",
      card("Funnel", "Documents left after each stage.", funnelChart(section("funnel"), 250)),
      scores && card("Language scores", report.metrics.language_score,
        histogramChart(scores, rulesOf(steps, scores), 190), key(), rulesOf(steps, scores).map(ruleLine)),
    ),

    el("h2", {}, "Metrics and thresholds"),
    muted(
      "Documents that pass language identification, without duplicates. The shaded side fails; ",
      "the end bars take the outliers. A removal counts for the first rule that fails.",
    ),
    key(),
    metricCards(steps, histograms.filter((row) => row !== scores)),
    ownRules(steps),

    el("h2", {}, "Borderline documents"),
    muted("The nearest to the threshold, for the rules that remove most. E-mail and IP addresses are masked."),
    borderline(steps, examples.filter((row) => row.kind !== "cluster"), text),

    el("h2", {}, "Duplicates and weights"),
    grid("halves", poolCard(section("pools")), clusterCard(examples.filter((row) => row.kind === "cluster"), text)),

    el("h2", {}, "Sources and words"),
    grid("halves", domainCard(section("domains")), stopwordCard(section("stopwords")[0], text)),

    ablationViews(section),
  ];
}

// The direction follows the script, since an Arabic page may well open with a Latin word.
// The language picks the font: Chinese and Japanese draw the same characters differently.
function textAttributes(label) {
  const [lang] = Intl.getCanonicalLocales(label.replace("_", "-"));
  return { lang, dir: report.right_to_left.includes(label) ? "rtl" : "ltr" };
}

const rulesOf = (steps, histogram) => steps.filter((step) => step.metric === histogram.metric);

function cut(rule) {
  if (rule.top_share != null) return `keeps the top ${percent(rule.top_share)}`;
  return `${rule.direction === "below" ? "<" : ">"} ${precise(rule.threshold)}`;
}

function ruleLine(rule) {
  const isOff = (rule.threshold ?? rule.top_share) == null;
  const origin = [...new Set([rule.source, rule.method]), rule.sample_size > 0 && `n = ${short(rule.sample_size)}`];
  return el(
    "div", { class: "rule", "data-rule": rule.step, title: reasons.get(rule.step).description },
    el("span", {}, code(rule.step), " ", el("b", {}, isOff ? "off" : rule.metric && cut(rule))),
    el("span", {}, el("small", {}, rule.metric && origin.filter(Boolean).join(", ")), !isOff && tag(`removes ${whole(rule.removed)}`, rule.removed ? "removed" : "")),
  );
}

function metricCards(steps, histograms) {
  if (!histograms.length) return muted("No document gets this far.");
  // The rules that matter in this language come first.
  const weight = (row) => sum(rulesOf(steps, row).map((rule) => (rule.threshold == null ? 0 : rule.removed + 0.1)));
  const sorted = [...histograms].sort((a, b) => weight(b) - weight(a));
  const metricCard = (row) =>
    card(row.metric, report.metrics[row.metric], histogramChart(row, rulesOf(steps, row)), rulesOf(steps, row).map(ruleLine));
  return openingCards("thirds", sorted, metricCard, OPENING_METRICS, "metrics");
}

function ownRules(steps) {
  const rules = steps.filter((step) => !step.metric);
  return rules.length > 0 && grid("thirds", rules.map((rule) =>
    card("Your rule", code(reasons.get(rule.step).description), ruleLine(rule))));
}

function excerpt(row, text) {
  return [
    el("blockquote", text, row.excerpt.trim(), row.is_cut && "…"),
    row.url && el("div", { class: "url", title: row.url }, row.url),
  ];
}

function alsoFails(names) {
  return el("small", { title: names.join(", ") }, ` · also fails ${names.length === 1 ? names[0] : `${names.length} other rules`}`);
}

function borderline(steps, examples, text) {
  if (!examples.length) return muted("No document gets this far.");
  return grouped(examples, "step").map(([name, rows]) => {
    const rule = steps.find((step) => step.step === name);
    const side = (kind) => {
      const row = rows.find((each) => each.kind === kind);
      if (!row) return el("div", { class: "example" }, rule.metric && muted(`No document of the sample is ${kind}.`));
      return el(
        "div", { class: `example ${kind}` },
        el("p", {}, tag(kind, kind), row.value != null && ` ${rule.metric} = ${precise(row.value)}`,
          row.also_fails.length > 0 && alsoFails(row.also_fails)),
        excerpt(row, text),
        el("code", { class: "command" }, `fineduck explain ${row.doc_key}`),
      );
    };
    return card([code(name), rule.metric && ` ${cut(rule)}`], reasons.get(name).description,
      grid("halves", side("removed"), side("kept")));
  });
}

function poolCard(rows) {
  return card(
    "Removal rate by cluster size",
    rows.length === 1
      ? "There are too few clusters to tell their sizes apart."
      : "A size below the overall rate (dotted) can earn a higher weight.",
    rows.length ? [poolChart(rows), legend(["removed", "removal rate"], ["weight", "weight"])] : muted("No document gets this far."),
  );
}

function clusterCard(rows, text) {
  const cluster = (row) => el(
    "div", { class: "cluster" },
    el("p", {}, el("b", {}, `${whole(row.value)} copies `), row.step ? tag(row.step, "removed") : tag(`kept, weight ${row.weight}`, "kept")),
    excerpt(row, text),
  );
  return card("Largest clusters", "The document that stands for each.",
    rows.length ? el("div", { class: "capped" }, rows.map(cluster)) : muted("There are no duplicates."));
}

function domainCard(rows) {
  return card("Top domains", "By documents kept.", !rows.length ? muted("No kept document has a URL.") : table([
    { title: "Host", show: (row) => [el("bdi", {}, row.shown_host), " ", row.kind && tag(row.kind)] },
    numbers("Extracted", "extracted_documents"),
    numbers("Kept", "documents"),
    { title: "Share", numeric: true, show: (row) => meter(row.share, percent(row.share)) },
  ], rows));
}

function stopwordCard(row, text) {
  if (!row) return card("Stopwords", null, muted("There is too little text to find any."));
  return card("Stopwords", `Source: ${row.source}.`,
    el("div", { class: "words", ...text }, row.words.map((word) => el("bdi", {}, word))));
}
