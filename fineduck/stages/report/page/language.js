function languageView(label) {
  const language = languages.get(label);
  const block = readBlock(label);
  const section = (name) => records(block, name);
  const [histograms, examples, removals] = ["histograms", "examples", "removals"].map(section);
  const estimates = new Map(section("estimates").map((row) => [row.step, row]));
  const rules = section("steps").map((row) => ({ ...row, language, estimate: estimates.get(row.step) }));
  const text = textAttributes(label);
  const hasReference = histograms.some((row) => row.reference);
  const isSampled = language.extracted_documents > report.sample_size;

  return [
    heading(language.name, " ", el("small", {}, label)),
    muted(`${language.family} · recipe `, code(language.recipe), " · tokenizer ", code(language.tokenizer),
      isSampled && ` · histograms, estimates and examples from a sample of ${whole(report.sample_size)} documents`),
    outdatedNotice(report.outdated.filter((each) => each === label)),
    language.documents === 0 && nothingKept(removals),
    warnings.filter((row) => row.languages.includes(label)).map((row) => warning(row.message)),
    tiles(...corpusTiles(language)),
    grid("halves", card("Funnel", "Documents left after each stage.", funnel(section("funnel"))), removalCard(removals)),

    el("h2", {}, "Metrics and thresholds"),
    histograms.length > 0 ? [
      muted("Drag a threshold to see what it would keep. Its command gives the exact answer and changes nothing; add ",
        code("--save"), " to keep the value for the next build."),
      muted("The shaded side fails, and the end bars take the outliers. Duplicates and text that is not surely in the ",
        "language are only among the language scores."),
      legend(["kept", "crawl, passing"], ["removed", "crawl, failing"], hasReference && ["reference", "reference"]),
      workspaceField(),
      metricCards(rules, histograms),
      ownRules(rules),
    ] : [muted("No document gets this far, so no threshold would change anything."), workspaceField()],

    el("h2", {}, "Borderline documents"),
    muted(`The nearest on each side of the threshold${isSampled ? " in the sample" : ""}, for the rules that remove most. `,
      "E-mail and IP addresses are masked."),
    borderline(rules, examples.filter((row) => row.kind !== "cluster"), text),

    el("h2", {}, "Duplicates and weights"),
    grid("halves", poolCard(section("pools")), clusterCard(examples.filter((row) => row.kind === "cluster"), text)),

    el("h2", {}, "Sources and words"),
    grid("halves", domainCard(section("domains")), stopwordCard(section("stopwords")[0], text)),

    ablationViews(section),
  ];
}

function nothingKept([largest, ...others]) {
  return warning(`Nothing is kept. ${others.length ? "The commonest reason" : "The reason"} is `,
    code(largest.step), ": ", ownMeaning(reasons.get(largest.step)));
}

// The direction follows the script, since an Arabic page may well open with a Latin word.
// The language picks the font: Chinese and Japanese draw the same characters differently.
function textAttributes(label) {
  const [lang] = Intl.getCanonicalLocales(label.replace("_", "-"));
  return { lang, dir: report.right_to_left.includes(label) ? "rtl" : "ltr" };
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

function domainCard(rows) {
  return card("Top domains", "By documents kept.", !rows.length ? muted("No kept document has a URL.") : table([
    { title: "Host", show: (row) => [el("bdi", {}, row.shown_host), " ", row.kind && tag(row.kind)] },
    numbers("Extracted", "extracted_documents"),
    numbers("Kept", "documents"),
    { title: "Share", numeric: true, show: (row) => meter(row.share, percent(row.share)) },
  ], rows));
}

function stopwordCard(list, text) {
  if (!list) return card("Stopwords", null, muted("There is no list: the recipe needs none, or there is too little text."));
  const refusal = stopwordRefusal(list);
  return card(["Stopwords ", refusal && tag("not used", "removed")], stopwordOrigin(list),
    el("div", { class: refusal ? "words unused" : "words", ...text }, list.words.map((word) => el("bdi", {}, word))),
    refusal && warning(refusal));
}
