const COLOURS = { kept: "#2f7f8f", removed: "#d1603d", reference: "#3b3560", weight: "#e8b440", line: "#e8ebee" };
const SERIES_COLOURS = ["#2f7f8f", "#c98a1b", "#6a5a9e", "#b85c45", "#4f8a54", "#3f6bab", "#a5527f", "#6f7782"];

// Plotly reads a few HTML tags in its labels.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

// A chart needs its place on the page, so a view queues its charts and `drawQueued` follows.
let queued = [];

function chart(name, height, traces, layout, whenDrawn) {
  const node = el("div", { class: "chart", "data-chart": name, style: `height: ${height}px` });
  const axis = { fixedrange: true, gridcolor: COLOURS.line, zeroline: false };
  queued.push(async () => {
    await Plotly.newPlot(node, traces, {
      font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: "#4a5560" },
      margin: { l: 40, r: 12, t: 8, b: 24 },
      hoverlabel: { bgcolor: "#fff", bordercolor: "#c9d0d6", font: { color: "#1d262e" } },
      showlegend: false,
      ...layout,
      xaxis: { ...axis, ...layout.xaxis },
      yaxis: { ...axis, ...layout.yaxis },
    }, { displayModeBar: false, responsive: true });
    whenDrawn?.(node);
  });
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

function funnelChart(rows, height = 270) {
  const isRepeated = (row) => row.stage === "rehydrated";
  const lost = rows.map((row, at) => (at === 0 || isRepeated(row) ? 0 : rows[at - 1].documents - row.documents));
  const y = rows.map((_, at) => at);
  const bars = { type: "bar", orientation: "h", y };
  const remaining = {
    ...bars,
    x: rows.map((row) => row.documents),
    marker: { color: rows.map((row) => (isRepeated(row) ? COLOURS.weight : COLOURS.kept)) },
    hovertext: rows.map((row) => `${counted(row.documents, "document")}, ${counted(row.words, "word")}`),
    hoverinfo: "text",
  };
  const removed = {
    ...bars,
    x: lost,
    marker: { color: COLOURS.removed },
    text: rows.map((row, at) => ` ${short(row.documents)}${lost[at] ? ` (−${short(lost[at])})` : ""}`),
    textposition: "outside",
    cliponaxis: false,
    hovertext: lost.map((count) => `${counted(count, "document")} removed`),
    hoverinfo: "text",
  };
  return chart("funnel", height, [remaining, removed], {
    barmode: "stack",
    bargap: 0.3,
    margin: { l: 84, r: 110, t: 0, b: 0 },
    xaxis: { visible: false, range: [0, Math.max(1, ...rows.map((row) => row.documents))] },
    yaxis: {
      autorange: "reversed", automargin: true, showgrid: false, ticklabelstandoff: 6,
      tickvals: y, ticktext: rows.map((row) => plain(row.stage)),
    },
  });
}

function compositionChart(rows) {
  const families = grouped(rows, "family").map(([family, own]) => ({
    id: `family ${family}`, parent: "", name: family, words: sum(own.map((row) => row.words)),
  }));
  const nodes = [...families, ...rows.map((row) => ({ ...row, id: row.language, parent: `family ${row.family}` }))];
  const total = sum(rows.map((row) => row.words));
  const trace = {
    type: "treemap",
    branchvalues: "total",
    ids: nodes.map((node) => node.id),
    parents: nodes.map((node) => node.parent),
    // A label that does not fit is hidden, and most tiles are narrow.
    labels: nodes.map((node) => plain(node.name).replace(" ", node.parent ? " <br>" : " ")),
    values: nodes.map((node) => node.words),
    text: nodes.map((node) => percent(node.words / total)),
    hovertemplate: "%{label}: %{value:,} words, %{text}<extra></extra>",
    textfont: { color: "#fff", size: 13 },
    marker: { line: { color: "#fff", width: 1 }, pad: { t: 22, l: 3, r: 3, b: 3 }, depthfade: false },
    pathbar: { visible: false },
  };
  const layout = { margin: { l: 0, r: 0, t: 0, b: 0 }, treemapcolorway: SERIES_COLOURS, uniformtext: { mode: "hide", minsize: 11 } };
  return chart("composition", 300, [trace], layout, (node) =>
    node.on("plotly_treemapclick", ({ points: [{ id }] }) => {
      if (languages.has(id)) location.hash = id;
      // False keeps Plotly from zooming in.
      return !languages.has(id);
    }));
}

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
  // Shares, since a crawl and its reference differ in size.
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
  const shapes = rules.filter((rule) => rule.threshold != null).flatMap((rule) => {
    const isBelow = rule.direction === "below";
    // A count's bar is centred on it, so the line goes between the last that passes and the first that fails.
    const between = isBelow ? Math.ceil(rule.threshold) - 0.5 : Math.floor(rule.threshold) + 0.5;
    const x0 = scaled(row.is_count && !row.is_log ? between : rule.threshold);
    const upright = { yref: "paper", y0: 0, y1: 1, x0 };
    return [
      { ...upright, type: "rect", x1: range[isBelow ? 0 : 1], layer: "below",
        fillcolor: COLOURS.removed, opacity: 0.08, line: { width: 0 } },
      { ...upright, type: "line", x1: x0, line: { color: COLOURS.removed, width: 1.5, dash: "dot" } },
    ];
  });
  const powers = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7];
  const ticks = row.is_log ? { tickvals: powers.map(scaled), ticktext: powers.map(compact) } : { nticks: 6 };
  return chart(row.metric, height, traces, {
    barmode: "stack",
    shapes,
    xaxis: { range, showgrid: false, tickangle: 0, ...ticks },
    yaxis: { tickformat: ".0%", nticks: 4, rangemode: "tozero" },
  });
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

const swatch = (colour) => el("i", { class: "swatch", style: `background: ${colour}` });

function legend(...entries) {
  const entry = ([colour, text]) => el("span", {}, swatch(COLOURS[colour]), text);
  return el("p", { class: "legend" }, entries.filter(Boolean).map(entry));
}

// Charts are slow to draw, so all but the first few wait for a click.
function openingCards(kind, rows, toCard, most, noun) {
  const cards = grid(kind, rows.slice(0, most).map(toCard));
  const more = el("button", { class: "card wide" }, `Show all ${rows.length} ${noun}`);
  more.addEventListener("click", () => {
    more.remove();
    cards.append(...rows.slice(most).map(toCard));
    drawQueued();
  });
  return [cards, rows.length > most && more];
}
