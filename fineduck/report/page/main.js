const main = document.querySelector("main");
const search = document.getElementById("search");

const entries = [...languages.values()].map((row) => ({
  terms: `${row.name} ${row.language} ${row.family}`.toLowerCase(),
  link: el("a", { class: "entry", href: `#${row.language}` }, el("span", {}, row.name), el("small", {}, row.language)),
}));
document.getElementById("entries").append(...entries.map((entry) => entry.link));

search.addEventListener("input", () => {
  for (const { terms, link } of entries) link.hidden = !terms.includes(search.value.trim().toLowerCase());
});
search.addEventListener("keydown", (event) => {
  if (event.key === "Enter") entries.find((entry) => !entry.link.hidden)?.link.click();
});

function show() {
  const asked = location.hash.slice(1);
  const label = languages.has(asked) ? asked : "";
  for (const link of document.querySelectorAll("nav .entry")) {
    link.setAttribute("aria-current", link.getAttribute("href") === `#${label}`);
  }
  clearCharts();
  main.dataset.view = label || "overview";
  main.replaceChildren(el("div", {}, label ? languageView(label) : overviewView()));
  scrollTo(0, 0);
  drawQueued();
}

addEventListener("hashchange", show);
show();
