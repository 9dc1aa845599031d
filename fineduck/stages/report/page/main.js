const main = document.querySelector("main");
const entries = [document.querySelector("nav .entry"), ...startSearch()];

function askedFor() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1);
  }
}

function route(asked) {
  if (asked === "" || asked === "overview") return { view: "overview", title: "Overview", draw: overviewView };
  const [label, ...others] = languages.has(asked) ? [asked] : languagesNamed(asked);
  if (!label || others.length) return { view: "missing", title: "Language not found", draw: () => missingView(asked) };
  return { view: label, hash: `#${label}`, title: `${languages.get(label).name} (${label})`, draw: () => languageView(label) };
}

function show() {
  const { view, hash, title, draw } = route(askedFor());
  const previous = visit.view;
  const position = beginVisit(view, hash);
  document.title = `${title} · ${report.title} · fineduck`;
  for (const link of entries) link.setAttribute("aria-current", link.hash === `#${view}`);
  clearCharts();
  main.dataset.view = view;
  main.replaceChildren(el("div", {}, draw()));
  scrollTo(0, position ?? 0);
  // After Back, the keyboard's focus returns to the row that was opened.
  const row = position != null && main.querySelector(`td a[href="#${previous}"]`);
  if (previous || view !== "overview") focusOn(row || main.querySelector("h1"));
  drawQueued();
}

addEventListener("hashchange", show);
show();
