function excerpt(row, text) {
  return [
    el("blockquote", text, row.excerpt.trim(), row.is_cut && "…"),
    row.url && el("div", { class: "url" }, row.url),
  ];
}

// Shows enough digits that a value does not look equal to its threshold.
function reading(value, rule) {
  return value !== rule.threshold && precise(value) === precise(rule.threshold) ? String(value) : precise(value);
}

function example(row, rule, text) {
  return el(
    "div", { class: `example ${row.kind}` },
    el("p", {}, tag(row.kind, row.kind), row.value != null && ` ${rule.metric} = ${reading(row.value, rule)}`,
      row.also_fails.length > 0 && el("small", {}, ` · also fails ${row.also_fails.join(", ")}`)),
    excerpt(row, text),
    command(commandLine("explain", row.doc_key)),
  );
}

function borderline(rules, examples, text) {
  if (!examples.length) return muted("No document gets this far.");
  return grouped(examples, "step").map(([name, rows]) => {
    const rule = rules.find((each) => each.step === name);
    const side = (kind) => {
      const row = rows.find((each) => each.kind === kind);
      if (row) return example(row, rule, text);
      return el("div", { class: "example" }, rule?.metric && muted(`No document of the sample is ${kind}.`));
    };
    return card([code(name), rule?.metric && ` ${cut(rule, settingOf(rule))}`], ownMeaning(reasons.get(name)),
      grid("halves", side("removed"), side("kept")));
  });
}

function clusterCard(rows, text) {
  const cluster = (row) => el(
    "div", { class: "cluster" },
    el("p", {}, el("b", {}, `${whole(row.value)} copies `),
      row.step ? tag(row.step, "removed") : tag(`kept, weight ${row.weight}`, "kept")),
    excerpt(row, text),
  );
  return card("Largest clusters", "The document that stands for each.",
    rows.length ? el("div", { class: "capped" }, rows.map(cluster)) : muted("There are no duplicates."));
}
