const COLOURS = {
  kept: "#2f7f8f", removed: "#d1603d", reference: "#3b3560", weight: "#e8b440", tried: "#1d262e", line: "#e8ebee",
};
const SERIES_COLOURS = ["#2f7f8f", "#c98a1b", "#6a5a9e", "#b85c45", "#4f8a54", "#3f6bab", "#a5527f", "#6f7782"];

// Plotly interprets a few HTML tags in its labels, so they are escaped.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

// Plotly needs a node that is already on the page, so a view queues its charts for `drawQueued`.
let queued = [];

function chart(name, height, traces, layout) {
  const node = el("div", { class: "chart", "data-chart": name, style: `height: ${height}px` });
  const axis = { fixedrange: true, gridcolor: COLOURS.line, zeroline: false };
  queued.push(() =>
    Plotly.newPlot(node, traces, {
      font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: "#4a5560" },
      margin: { l: 40, r: 12, t: 8, b: 24 },
      hoverlabel: { bgcolor: "#fff", bordercolor: "#c9d0d6", font: { color: "#1d262e" } },
      showlegend: false,
      ...layout,
      xaxis: { ...axis, ...layout.xaxis },
      yaxis: { ...axis, ...layout.yaxis },
    }, { displayModeBar: false, responsive: true }));
  return node;
}

// Pauses between charts, so that the page scrolls and another view can take over at once.
async function drawQueued() {
  const main = document.querySelector("main");
  main.setAttribute("aria-busy", true);
  while (queued.length) {
    await queued.shift()();
    await new Promise((resume) => setTimeout(resume));
  }
  main.setAttribute("aria-busy", false);
}

function clearCharts() {
  queued = [];
  for (const node of document.querySelectorAll(".js-plotly-plot")) Plotly.purge(node);
}

// Returns the chart, and a function that draws where a rule's slider stands, or clears that mark for null.
function histogramChart(row, rules, height = 130) {
  const bins = Array.from({ length: row.bins }, (_, at) => at);
  const edge = (at) => row.origin + at * row.width;
  const scaled = (value) => (row.is_log ? Math.log10(1 + Math.max(value, 0)) : value);
  const unscaled = (value) => (row.is_log ? 10 ** value - 1 : value);
  const counts = (series) => bins.map((at) => series?.[at] ?? 0);

  function span(at) {
    const [from, to] = [unscaled(edge(at)), unscaled(edge(at + 1))];
    const [first, last] = row.is_count ? [Math.ceil(from), Math.ceil(to) - 1] : [from, to];
    if (at === 0) return `up to ${precise(last)}`;
    if (at === row.bins - 1) return `from ${precise(first)}`;
    return first >= last ? precise(first) : `${precise(first)} to ${precise(last)}`;
  }
  // The bars show shares, since a crawl and its reference differ in size.
  const trace = (name, series, total) => ({
    name,
    x: bins.map((at) => edge(at + 0.5)),
    y: counts(series).map((count) => count / total),
    hovertext: counts(series).map((count, at) => `${span(at)}: ${whole(count)} ${name}`),
    hoverinfo: "text",
  });
  const crawled = sum([...counts(row.passing), ...counts(row.failing)]) || 1;
  const bars = { type: "bar", width: 0.88 * row.width };
  const traces = [
    { ...trace("passing", row.passing, crawled), ...bars, marker: { color: COLOURS.kept } },
    { ...trace("failing", row.failing, crawled), ...bars, marker: { color: COLOURS.removed } },
  ];
  if (row.reference) {
    traces.push({
      ...trace("in the reference", row.reference, sum(counts(row.reference))),
      type: "scatter", mode: "lines", line: { color: COLOURS.reference, width: 1.5, shape: "hvh" },
    });
  }

  const range = [edge(-0.5), edge(row.bins + 0.5)];
  function place(rule, threshold) {
    // A count's bar is centred on it, so the line goes between the last that passes and the first that fails.
    const between = rule.direction === "below" ? Math.ceil(threshold) - 0.5 : Math.floor(threshold) + 0.5;
    return scaled(row.is_count && !row.is_log ? between : threshold);
  }
  const upright = (x0, line) => ({ type: "line", yref: "paper", y0: 0, y1: 1, x0, x1: x0, line });
  const shapes = rules.filter((rule) => rule.threshold != null).flatMap((rule) => {
    const line = upright(place(rule, rule.threshold), { color: COLOURS.removed, width: 1.5, dash: "dot" });
    const shade = { type: "rect", layer: "below", fillcolor: COLOURS.removed, opacity: 0.08, line: { width: 0 } };
    return [{ ...line, ...shade, x1: range[rule.direction === "below" ? 0 : 1] }, line];
  });
  const powers = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7];
  const ticks = row.is_log ? { tickvals: powers.map(scaled), ticktext: powers.map(compact) } : { nticks: 6 };
  const layout = {
    barmode: "stack",
    shapes,
    xaxis: { range, showgrid: false, tickangle: 0, ...ticks },
    yaxis: { tickformat: ".0%", nticks: 4, rangemode: "tozero" },
  };
  const node = chart(row.metric, height, traces, layout);
  const tried = new Map();
  function mark(rule, value) {
    if (value == null) tried.delete(rule);
    else tried.set(rule, upright(place(rule, value), { color: COLOURS.tried, width: 2 }));
    layout.shapes = [...shapes, ...tried.values()];
    if (node.layout) Plotly.relayout(node, { shapes: layout.shapes });
  }
  return [node, mark];
}

function poolChart(rows) {
  const x = rows.map((row, at) => {
    const last = rows[at + 1]?.min_cluster_size - 1;
    if (last === row.min_cluster_size) return whole(last);
    return last ? `${whole(row.min_cluster_size)}–${whole(last)}` : `${whole(row.min_cluster_size)}+`;
  });
  const weights = {
    type: "bar", name: "weight", x, y: rows.map((row) => row.weight),
    width: Math.min(0.7, 0.2 * rows.length),
    marker: { color: COLOURS.weight }, hovertemplate: "weight %{y}<extra></extra>",
  };
  const rates = {
    type: "scatter", name: "removal rate", x, y: rows.map((row) => row.removal_rate), yaxis: "y2",
    mode: "lines+markers", cliponaxis: false, line: { color: COLOURS.removed }, hoverinfo: "text",
    hovertext: rows.map((row) => `${percent(row.removal_rate)} of ${counted(row.documents, "cluster")} removed`),
  };
  const overall = rows[0].overall_removal_rate;
  return chart("pools", 230, [weights, rates], {
    margin: { l: 56, r: 48, t: 10, b: 44 },
    shapes: [{
      type: "line", xref: "paper", x0: 0, x1: 1, yref: "y2", y0: overall, y1: overall,
      line: { color: COLOURS.removed, width: 1, dash: "dot" },
    }],
    xaxis: { type: "category", showgrid: false, nticks: 12, title: { text: "cluster size" } },
    yaxis: {
      side: "right", showgrid: false, title: { text: "weight" },
      range: [0, Math.max(2, ...weights.y)], dtick: Math.ceil(Math.max(...weights.y) / 5),
    },
    yaxis2: {
      overlaying: "y", side: "left", fixedrange: true, showgrid: false, zeroline: false, tickmode: "auto",
      range: [0, Math.min(1, 1.3 * Math.max(0.1, ...rates.y))], tickformat: ".0%", title: { text: "removed" },
    },
  });
}

function legend(...entries) {
  const entry = ([colour, text]) => el("span", {}, swatch(COLOURS[colour]), text);
  return el("p", { class: "legend" }, entries.filter(Boolean).map(entry));
}

// Charts are slow to draw, so all but the first few wait for a click.
function openingCards(kind, rows, toCard, most, noun, name = noun) {
  const cards = grid(kind, rows.slice(0, most).map(toCard));
  const more = el("button", { class: "card wide" }, `Show all ${rows.length} ${noun}`);
  const open = () => cards.append(...rows.slice(most).map(toCard));
  if (rows.length <= most || recall(`all ${name}`)) {
    open();
    return cards;
  }
  more.addEventListener("click", () => {
    remember(`all ${name}`, true);
    open();
    more.remove();
    focusOn(cards.children[most]);
    drawQueued();
  });
  return [cards, more];
}
