function overviewView() {
  const section = (name) => records(report.sections, name);
  const [totals] = section("totals");
  const all = [...languages.values()];
  const families = new Set(all.filter((row) => row.words > 0).map((row) => row.family)).size;
  const skipped = section("skipped");
  return [
    heading(report.title),
    muted(`${counted(totals.extracted_documents, "document")} in ${counted(all.length, "language")}.`,
      skipped.length > 0 && ` The inputs held ${counted(totals.skipped_records, "more record")} with no text to take; `
        + "“Skipped records” below says why."),
    outdatedNotice(report.outdated),
    tiles(
      ["Languages kept", whole(totals.languages), `in ${families} ${families === 1 ? "family" : "families"}`],
      ...corpusTiles(totals),
    ),
    grid("halves", grouped(section("funnels"), "recipe").map(([recipe, rows]) =>
      card(
        ["Funnel of the ", code(recipe), " recipe"],
        `Documents left after each stage, in ${counted(rows[0].languages, "language")}.`,
        funnel(rows),
      ))),
    grid("halves", compositionCard(section("composition")), removalCard(section("reasons").filter((row) => row.removed))),
    warnings.length > 0 && card("Warnings", null, folded(warnings.map(sharedWarning), 5, "warnings")),
    card("Languages", "Click a heading to sort. Duplicates are the copies that were removed.", languageTable(all)),
    skipped.length > 0 && skippedCard(skipped),
    workspaceField(),
  ];
}

// Bars, since a tile or a slice can be too small for its label.
function compositionCard(rows) {
  if (!rows.length) return card("Composition", null, muted("Nothing is kept."));
  const [families, named] = ["family", "language"].map((level) => rows.filter((row) => row.level === level));
  const colour = (row) => SERIES_COLOURS[families.findIndex((each) => each.name === row.family)] ?? SERIES_COLOURS.at(-1);
  const most = Math.max(...named.map((row) => row.share));
  const family = (row) => el("span", {}, swatch(colour(row)), `${row.name ?? `${row.members} others`} ${percent(row.share)}`);
  const language = (row) => el(
    "div", {},
    row.language ? languageLink(row.language, row.name) : el("span", {}, `${whole(row.members)} others`),
    bar([row.share / most, row.language ? colour(row) : SERIES_COLOURS.at(-1)]),
    el("span", { class: "number" }, percent(row.share)),
  );
  return card("Composition", "Kept words by family and language.",
    bar(...families.map((row) => [row.share, colour(row)])),
    el("p", { class: "legend" }, families.map(family)),
    el("div", { class: "composition" }, named.map(language)));
}

function sharedWarning(row, at) {
  const links = row.languages.map((label) => languageLink(label));
  return warning(row.message, el("div", { class: "links" }, folded(links, 10, "languages", `languages of ${at}`)));
}

function languageTable(rows) {
  const keptShare = (row) => row.documents / row.extracted_documents;
  const duplicateShare = (row) => percent(row.duplicates / row.extracted_documents);
  return table([
    {
      title: "Language",
      value: (row) => row.name,
      show: (row) => [languageLink(row.language, row.name), " ", el("small", {}, row.language)],
    },
    { title: "Family", value: (row) => row.family },
    numbers("Extracted", "extracted_documents"),
    {
      ...numbers("Duplicates", "duplicates"),
      show: (row) => [whole(row.duplicates), row.duplicates > 0 && el("small", {}, ` (${duplicateShare(row)})`)],
    },
    numbers("Kept", "documents"),
    { title: "Share kept", numeric: true, value: keptShare, show: (row) => meter(keptShare(row), percent(keptShare(row))) },
    numbers("Words", "words"),
    numbers("Domains", "domains"),
    numbers("Bible", "bible_share", percent),
    numbers("Wikipedia", "wikipedia_share", percent),
  ], rows);
}
