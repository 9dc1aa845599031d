const OPENING_TASKS = 4;

function ablationViews(section) {
  return grouped(section("ablation_tasks"), "ablation").map(([name, tasks]) => {
    const own = (rows) => rows.filter((row) => row.ablation === name);
    const [curves, ranks] = [own(section("ablation_curves")), own(section("ablation_ranks"))];
    const models = [...new Set(curves.map((row) => row.model))].sort();
    const colour = (model) => SERIES_COLOURS[models.indexOf(model) % SERIES_COLOURS.length];
    if (tasks[0].is_counted) return countedViews(name, tasks, curves, ranks, own(section("ablation_differences")), colour);
    const hasAggregate = curves.some((row) => row.task === "aggregate");
    const taskCard = (task) => {
      const [lines, ranked] = [curves, ranks].map((rows) => rows.filter((row) => row.task === task.task));
      return card(task.task, taskMeaning(task), curveChart(task, lines, colour),
        el("p", { class: "finding" }, finding(ranked)), ranked.length > 0 && rankTable(ranked, colour));
    };
    return [
      el("h2", {}, "Ablation ", code(name)),
      muted("A line is the mean of a variant's seeds, and its band runs from the lowest to the highest. ",
        "The noise is the largest gap that seeds explain, by a t-test at 95%.",
        !hasAggregate && " There is no aggregate score, as no task of right answers is selected."),
      openingCards("halves", [...(hasAggregate ? [{ task: "aggregate" }] : []), ...tasks], taskCard,
        OPENING_TASKS, "curves", `curves of ${name}`),
      card("Early signal", "A task needs a monotonicity of 0.5, a signal to noise of 20 and a non-randomness of 3.",
        criteriaTable(tasks)),
    ];
  });
}

function countedViews(name, tasks, curves, ranks, differences, colour) {
  const taskCard = (task) => {
    const [lines, ranked, compared] = [curves, ranks, differences].map((rows) => rows.filter((row) => row.task === task.task));
    return card(task.task, "Lower is better.", curveChart(task, lines, colour, ranked[0].step),
      el("p", { class: "finding" }, `At equal size: ${finding(ranked)}`),
      compared.length > 0 ? grouped(compared, "comparison").map(([, rows]) => differenceTable(rows, colour)) : rankTable(ranked, colour));
  };
  return [
    el("h2", {}, "Ablation ", code(name)),
    muted("A count model reads more and more of each variant. An interval covers the draw of the training documents ",
      "and of the held-out ones, at 95%. The measure rewards likeness to the held-out text, and cannot see ",
      "whether a text is true, coherent or machine-translated."),
    openingCards("", tasks.toSorted((a, b) => (b.task === "bits_per_byte") - (a.task === "bits_per_byte")), taskCard,
      OPENING_TASKS, "curves", `curves of ${name}`),
  ];
}

function differenceTable(rows, colour) {
  const signed = (value) => `${value > 0 ? "+" : ""}${value.toFixed(4)}`;
  const times = (value) => value?.toFixed(2) ?? "?";
  const [{ comparison, other_model: control, other_characters: size }] = rows;
  const kinds = { better: "kept", worse: "removed" };
  const title = muted(comparison === "equal_size" ? "At equal size" : "With all that each has", ", against ",
    swatch(colour(control)), el("bdi", {}, control), ` (${whole(size)} characters):`);
  return el("div", {}, title, table([
    { title: "Variant", show: (row) => [swatch(colour(row.model)), el("bdi", {}, row.model)] },
    { title: "Characters", numeric: true, show: (row) => whole(row.characters) },
    { title: "Difference", numeric: true, show: (row) => `${signed(row.difference)} (${signed(row.low)} to ${signed(row.high)})` },
    { title: "Worth, times the text", numeric: true, show: (row) => `${times(row.worth)} (${times(row.worth_low)} to ${times(row.worth_high)})` },
    { title: "Verdict", show: (row) => (kinds[row.verdict] ? tag(row.verdict, kinds[row.verdict]) : row.verdict) },
  ], rows));
}

function taskMeaning(task) {
  if (task.task === "aggregate") return "The selected tasks, from 0 at the baseline to 1.";
  const meaning = task.higher_is_better ? "Higher is better." : "Lower is better.";
  return task.is_selected ? meaning : `${meaning} It gives no early signal, so do not decide by it.`;
}

function finding([best, ...others]) {
  if (!best) return "The variants have no step in common, so they are not ranked.";
  if (!others.length) return "There is no other variant to compare with.";
  if (!best.within_noise_of) return "With one seed, no difference can be told from noise.";
  const names = (isClose) => others.map((row) => row.model).filter((model) => best.within_noise_of.includes(model) === isClose);
  const [close, behind] = [names(true), names(false)];
  if (!behind.length) return `No variant is best: every difference from ${best.model} is within the noise.`;
  const rest = close.length ? ` Its difference from ${close.join(", ")} is within the noise.` : "";
  return `${best.model} leads ${behind.join(", ")} by more than the noise.${rest}`;
}

// A count model's steps are characters, and its curves are compared at `equalSize`.
function curveChart(task, lines, colour, equalSize = null) {
  const place = (step) => (equalSize ? `${whole(step)} characters` : `step ${whole(step)}`);
  const band = (row) => ({
    x: [...row.steps, ...row.steps.toReversed()], y: [...row.highest, ...row.lowest.toReversed()],
    mode: "lines", line: { width: 0 }, fill: "toself", fillcolor: `${colour(row.model)}30`, hoverinfo: "skip",
  });
  const mean = (row) => ({
    x: row.steps, y: row.means, mode: "lines+markers", line: { color: colour(row.model), width: 1.5 }, marker: { size: 4 },
    hoverinfo: "text",
    hovertext: row.steps.map((step, at) =>
      `${plain(row.model)}, ${place(step)}: ${precise(row.means[at])} (${precise(row.lowest[at])} to ${precise(row.highest[at])})`),
  });
  // A uniform guess at the next token is so bad that its line would flatten the curves.
  const shapes = task.higher_is_better && task.baseline != null ? [{
    type: "line", xref: "paper", x0: 0, x1: 1, y0: task.baseline, y1: task.baseline,
    line: { color: COLOURS.reference, width: 1, dash: "dot" },
    label: { text: "baseline", textposition: "end", font: { size: 11 } },
  }] : [];
  if (equalSize) {
    shapes.push({
      type: "line", yref: "paper", x0: equalSize, x1: equalSize, y0: 0, y1: 1,
      line: { color: COLOURS.reference, width: 1, dash: "dot" },
    });
  }
  const xaxis = equalSize
    ? { type: "log", dtick: 1, title: { text: "characters of training text; the dotted line is the equal size" } }
    : { title: { text: "step" } };
  return chart(`curves of ${task.task}`, equalSize ? 340 : 250, [...lines.map(band), ...lines.map(mean)], {
    margin: { l: 48, r: 12, t: 8, b: 40 }, shapes, xaxis: { showgrid: false, ...xaxis },
  });
}

function rankTable(rows, colour) {
  const figure = (title, key) => ({ title, numeric: true, show: (row) => row[key]?.toFixed(4) ?? "–" });
  return table([
    { title: "Rank", show: (row) => row.rank },
    { title: "Variant", show: (row) => [swatch(colour(row.model)), el("bdi", {}, row.model)] },
    { title: "Seeds", numeric: true, show: (row) => row.seeds },
    figure(`At step ${whole(rows[0].step)}`, "score"),
    figure("Gap", "gap"),
    figure("Noise", "noise"),
  ], rows);
}

function criteriaTable(tasks) {
  const criterion = (title, key) => ({ title, numeric: true, show: (row) => row[key] ?? "–" });
  return table([
    { title: "Task", show: (row) => code(row.task) },
    criterion("Monotonicity", "monotonicity"),
    criterion("Signal to noise", "signal_to_noise"),
    criterion("Non-randomness", "non_randomness"),
    criterion("Ordering consistency", "ordering_consistency"),
    { title: "Outcome", show: (row) => (row.is_selected ? tag("selected", "kept") : tag(`rejected: ${row.rejected_for.join(", ")}`, "removed")) },
  ], tasks);
}
