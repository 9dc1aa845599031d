const OPENING_METRICS = 6;

function cut(rule, value) {
  if (value == null) return "off";
  if (rule.is_ranked) return `keeps the top ${percent(value)}`;
  return `${rule.direction === "below" ? "<" : ">"} ${exact(value)}`;
}

// Says what became of the histogram's failing documents: this rule may not be the one that removed them.
function toll({ removed, removed_otherwise: otherwise, spared }) {
  if (!otherwise && !spared) return null;
  const parts = [
    removed && `this rule removes ${whole(removed)}`,
    otherwise && `another step removes ${whole(otherwise)}`,
    spared && `${whole(spared)} ${spared === 1 ? "is" : "are"} kept anyway`,
  ];
  const failing = removed + otherwise + spared;
  return el("p", { class: "toll" }, `${whole(failing)} ${failing === 1 ? "fails" : "fail"}: ${parts.filter(Boolean).join(", ")}.`);
}

const UNKNOWNS = {
  dedup: " Duplicates are found after this rule, so the true number may differ.",
  scores: " The cut by score is made anew, so the true number may differ.",
  review: " What a reviewer kept stays, so the true number may differ.",
};

function forecast(rule, gain) {
  const { sampled_documents: sampled, unknown } = rule.estimate;
  if (unknown === "tuned") return "the tuned filter has a say in what fails a rule, so only the command can tell.";
  const { documents, extracted_documents: extracted } = rule.language;
  const kept = Math.min(Math.max(documents + gain, 0), extracted);
  const change = gain ? `${gain > 0 ? "+" : "−"}${whole(Math.abs(kept - documents))}` : "no change";
  const basis = sampled ? `a sample of ${counted(sampled, "document")}` : "all the language's documents";
  return [
    el("b", {}, `would keep about ${whole(kept)} (${change})`), ". ",
    el("small", {}, `Estimated from ${basis}.`, UNKNOWNS[unknown]),
  ];
}

const whatIf = (rule, value) => commandLine("what-if", "--language", rule.language.language, "--set", `${rule.step}=${value}`);

// The stops are in the order of the histogram's axis, with "off" at the end where the rule removes least.
function slider(rule, mark) {
  const off = { value: null, gain: rule.estimate.gain_when_off };
  const values = rule.estimate.stops.map((value, at) => ({ value, gain: rule.estimate.gains[at] }));
  const stops = rule.direction === "below" && !rule.is_ranked && !rule.is_rescue ? [off, ...values] : [...values, off];
  const present = stops.findIndex((stop) => stop.value === settingOf(rule));
  const input = el("input", {
    type: "range", max: stops.length - 1, value: recall(rule.step) ?? present, "aria-label": `Threshold of ${rule.step}`,
  });
  const [outcome, line] = [el("output", {}), el("span", {})];
  const reset = el("button", { class: "more" }, "Reset");

  function update() {
    const { value, gain } = stops[input.value];
    const isMoved = input.valueAsNumber !== present;
    const now = `Now ${counted(rule.language.documents, "document")} ${rule.language.documents === 1 ? "is" : "are"} kept.`;
    outcome.replaceChildren(el("span", {}, isMoved ? [`${cut(rule, value)}: `, forecast(rule, gain)] : el("small", {}, now)));
    line.replaceChildren(...unbroken(whatIf(rule, value ?? "off")));
    input.setAttribute("aria-valuetext", cut(rule, value));
    reset.hidden = !isMoved;
    remember(rule.step, input.valueAsNumber);
    // A top share cannot be marked on an axis of scores.
    mark(rule, isMoved && !rule.is_ranked ? value : null);
  }
  input.addEventListener("input", update);
  reset.addEventListener("click", () => {
    input.value = present;
    input.focus();
    update();
  });
  update();
  return [el("div", { class: "slider" }, input), el("p", { class: "outcome" }, outcome, " ", reset), command(line)];
}

function ruleBlock(rule, ...content) {
  const isOff = settingOf(rule) == null;
  const effect = !rule.is_rescue && tag(`removes ${whole(rule.removed)}`, rule.removed ? "removed" : "");
  return el(
    "div", { class: "rule", "data-rule": rule.step },
    el("p", { class: "title" },
      el("span", {}, code(rule.step), " ", el("b", {}, (rule.metric || isOff) && cut(rule, settingOf(rule)))), !isOff && effect),
    rule.is_rescue && muted(reasons.get(rule.step).description),
    rule.metric && el("p", { class: "origin muted" }, origin(rule)),
    toll(rule),
    content,
  );
}

function metricCard(histogram, rules) {
  const [node, mark] = histogramChart(histogram, rules);
  // There is nothing to estimate from where every crawled page is blocked, and only a reference is drawn.
  const block = (rule) => ruleBlock(rule, rule.estimate?.stops && slider(rule, mark));
  return card(histogram.metric, report.metrics[histogram.metric], node, rules.map(block));
}

function metricCards(rules, histograms) {
  const rulesOf = (row) => rules.filter((rule) => rule.metric === row.metric);
  // The language scores come first, and then the rules that matter in this language.
  const weight = (row) => sum(rulesOf(row).map((rule) => (rule.threshold == null ? 0 : rule.removed + 0.1)));
  const isFirst = (row) => row.metric === "language_score";
  const sorted = histograms.toSorted((a, b) => isFirst(b) - isFirst(a) || weight(b) - weight(a));
  return openingCards("thirds", sorted, (row) => metricCard(row, rulesOf(row)), OPENING_METRICS, "metrics");
}

function ownRules(rules) {
  const own = rules.filter((rule) => !rule.metric && rule.estimate);
  const controls = (rule) => (rule.threshold == null
    ? command(whatIf(rule, "on"))
    : [el("p", { class: "outcome" }, "off: ", forecast(rule, rule.estimate.gain_when_off)), command(whatIf(rule, "off"))]);
  return own.length > 0 && grid("thirds", own.map((rule) =>
    card("Your rule", code(reasons.get(rule.step).description), ruleBlock(rule, controls(rule)))));
}
