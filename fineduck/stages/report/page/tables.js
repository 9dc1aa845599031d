// A column is {title, value, show, numeric}. One with a `value` sorts by it when clicked.
function table(columns, rows) {
  const aligned = (column) => (column.numeric ? { class: "number" } : {});
  const cell = (column, row) => el("td", aligned(column), (column.show ?? column.value)(row));
  const lines = rows.map((row) => [row, el("tr", {}, columns.map((column) => cell(column, row)))]);
  const body = el("tbody", {}, lines.map(([, line]) => line));
  const headings = columns.map((column) =>
    el("th", aligned(column), column.value ? el("button", {}, column.title) : column.title));
  const key = `sort of ${columns[0].title}`;

  function sort(at, descends) {
    const { numeric, value } = columns[at];
    const order = (a, b) => (numeric ? (a ?? -1) - (b ?? -1) : a.localeCompare(b));
    const sorted = lines.toSorted(([a], [b]) => (descends ? -1 : 1) * order(value(a), value(b)));
    body.replaceChildren(...sorted.map(([, line]) => line));
    for (const other of headings) other.removeAttribute("aria-sort");
    headings[at].setAttribute("aria-sort", descends ? "descending" : "ascending");
    remember(key, [at, descends]);
  }
  headings.forEach((node, at) => node.querySelector("button")?.addEventListener("click", () => {
    const before = node.getAttribute("aria-sort");
    sort(at, before ? before === "ascending" : columns[at].numeric);
  }));
  if (recall(key)) sort(...recall(key));
  return el("div", { class: "scroll" }, el("table", {}, el("thead", {}, el("tr", {}, headings)), body));
}

function numbers(title, key, format = whole) {
  return { title, numeric: true, value: (row) => row[key], show: (row) => format(row[key]) };
}

// Shows the first few, and the rest on request.
function folded(nodes, most, label, name = label) {
  if (nodes.length <= most + 1 || recall(`all ${name}`)) return nodes;
  const button = el("button", { class: "more" }, `${whole(nodes.length - most)} more ${label}`);
  button.addEventListener("click", () => {
    remember(`all ${name}`, true);
    button.replaceWith(...nodes.slice(most));
    focusOn(nodes[most]);
  });
  return [...nodes.slice(0, most), button];
}

// A row is {name, meaning, count, bar}: a name, what it means, and how many it applies to.
function explained(kind, rows) {
  return el("div", { class: `explained ${kind}` }, rows.map((row) => el(
    "div", { "data-name": row.name },
    el("p", {}, code(row.name), " ", el("small", {}, row.meaning)),
    el("span", { class: "number" }, row.count),
    row.bar,
  )));
}

// Parts are [share of the width, colour].
function bar(...parts) {
  const part = ([share, colour]) => el("i", { style: `width: ${100 * (share || 0)}%; background: ${colour}` });
  return el("span", { class: "bar" }, parts.map(part));
}
