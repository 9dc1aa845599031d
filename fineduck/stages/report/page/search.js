// Letters that Unicode normalization does not reduce to plain ones.
const PLAIN_LETTERS = {
  ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ħ: "h", æ: "ae", œ: "oe", ß: "ss", ŋ: "ng", ɛ: "e", ɔ: "o",
};

// A search ignores case, accents and punctuation.
function simplified(text) {
  const letters = text.toLowerCase().normalize("NFKD").replace(/[^\p{L}\p{N}]|\p{Lm}/gu, "");
  return letters.replace(/./gu, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

const everydayNames = new Intl.DisplayNames("en", { type: "language", fallback: "none" });

const searchable = [...languages.values()].map((row) => {
  const [own] = row.language.split("_");
  const [usual] = Intl.getCanonicalLocales(own);
  const names = [row.language, row.name, own, usual, everydayNames.of(usual), ...(report.other_names[row.language] ?? [])];
  return { label: row.language, names: names.filter(Boolean).map(simplified), family: simplified(row.family) };
});

const labelsWhere = (test) => searchable.filter(test).map((entry) => entry.label);
const languagesNamed = (text) => labelsWhere((entry) => entry.names.includes(simplified(text)));

// Exact matches come first: "German" is also a part of "Swiss German".
function languagesLike(text) {
  const asked = simplified(text);
  return [...new Set([
    ...languagesNamed(text),
    ...labelsWhere((entry) => entry.names.some((name) => name.startsWith(asked))),
    ...labelsWhere((entry) => [...entry.names, entry.family].some((name) => name.includes(asked))),
  ])];
}

// Tab skips the list, which may have hundreds of links. The arrow keys move through it.
function startSearch() {
  const [search, list, noMatch] = ["search", "entries", "no-match"].map((id) => document.getElementById(id));
  const links = new Map([...languages].map(([label, row]) => [
    label,
    el("a", { class: "entry", href: `#${label}`, tabindex: -1 }, el("span", {}, row.name), el("small", {}, label)),
  ]));
  list.append(...links.values());

  search.addEventListener("input", () => {
    const found = languagesLike(search.value);
    list.replaceChildren(...found.map((label) => links.get(label)));
    noMatch.textContent = found.length ? "" : "No language of this report matches.";
  });
  search.addEventListener("keydown", (event) => {
    if (event.key === "Enter") list.firstChild?.click();
  });
  for (const node of [search, list]) {
    node.addEventListener("keydown", (event) => {
      const stops = [search, ...list.children];
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      stops[stops.indexOf(event.target) + step]?.focus();
    });
  }
  return [...links.values()];
}

function missingView(asked) {
  const named = languagesNamed(asked);
  const near = named.length ? named : languagesLike(asked).slice(0, 10);
  const link = (label) => el("li", {}, languageLink(label, `${languages.get(label).name} (${label})`));
  return [
    heading(named.length ? "Which language?" : "No such language"),
    el("p", {}, named.length ? "Several languages of this report are called “" : "This report has no language “",
      el("bdi", {}, asked), "”.", !named.length && near.length > 0 && " These come near:"),
    el("ul", {}, near.map(link), el("li", {}, el("a", { href: "#overview" }, "All languages"))),
  ];
}
