function overviewView() {
  const [totals] = records(report.sections, "totals");
  const all = [...languages.values()];
  const kept = all.filter((row) => row.words > 0);
  const skipped = totals.skipped_records ? ` ${counted(totals.skipped_records, "record")} gave no document.` : "";
  const families = new Set(kept.map((row) => row.family)).size;
  return [
    el("h1", {}, report.title),
    muted(`${counted(totals.extracted_documents, "document")} in ${counted(all.length, "language")}.${skipped}`),
    outdatedNotice(report.outdated),
    tiles(
      ["Languages kept", whole(totals.languages), `in ${families} ${families === 1 ? "family" : "families"}`],
      ...corpusTiles(totals),
    ),
    grid("halves", grouped(records(report.sections, "funnels"), "recipe").map(([recipe, rows]) =>
      card(
        ["Funnel of the ", code(recipe), " recipe"],
        `Documents left after each stage, in ${counted(rows[0].languages, "language")}.`,
        funnelChart(rows, 230),
      ))),
    grid(
      "halves",
      card("Composition", "Kept words by family and language. Click a language to open it.",
        kept.length ? compositionChart(kept) : muted("Nothing is kept.")),
      card("Why documents were removed", "The first step that removed each.", reasonTable()),
    ),
    warnings.length > 0 && card("Warnings", null, folded(warnings.map(sharedWarning), 5, "warnings")),
    card("Languages", "Click a heading to sort.", languageTable(all)),
  ];
}

function reasonTable() {
  const rows = [...reasons.values()].filter((row) => row.removed > 0);
  if (!rows.length) return muted("Nothing is removed.");
  const columns = [
    { title: "Step", show: (row) => el("code", { title: row.description }, row.step) },
    { title: "Documents", numeric: true, show: (row) => meter(row.removed / rows[0].removed, whole(row.removed), "removed") },
  ];
  return el("div", { class: "capped" }, table(columns, rows));
}

function sharedWarning(row) {
  const links = row.languages.map((label) => languageLink(label));
  return el("div", { class: "warning" }, row.message, el("div", { class: "links" }, folded(links, 10, "languages")));
}

function languageTable(rows) {
  const keptShare = (row) => row.documents / row.extracted_documents;
  return table([
    {
      title: "Language",
      value: (row) => row.name,
      show: (row) => [languageLink(row.language, row.name), " ", el("small", {}, row.language)],
    },
    { title: "Family", value: (row) => row.family },
    numbers("Extracted", "extracted_documents"),
    numbers("Kept", "documents"),
    { title: "Share kept", numeric: true, value: keptShare, show: (row) => meter(keptShare(row), percent(keptShare(row))) },
    numbers("Words", "words"),
    numbers("Domains", "domains"),
    numbers("Bible", "bible_share", percent),
    numbers("Wikipedia", "wikipedia_share", percent),
  ], rows);
}
