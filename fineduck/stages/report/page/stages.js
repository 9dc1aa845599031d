// Where documents went, for the whole corpus or for one language.
function funnel(rows) {
  const most = Math.max(1, ...rows.map((row) => row.documents));
  return explained("funnel", rows.map((row, at) => {
    const isRepeated = row.stage === "rehydrated";
    const lost = at === 0 || isRepeated ? 0 : rows[at - 1].documents - row.documents;
    return {
      name: row.stage,
      meaning: stageMeaning(row.stage),
      count: el("span", { title: `${counted(row.documents, "document")}, ${counted(row.words, "word")}` },
        lost > 0 && el("small", { class: "lost" }, `−${short(lost)} `), short(row.documents)),
      bar: bar([row.documents / most, isRepeated ? COLOURS.weight : COLOURS.kept], [lost / most, COLOURS.removed]),
    };
  }));
}

function removalCard(rows) {
  const lines = rows.map((row) => ({
    name: row.step,
    meaning: ownMeaning(reasons.get(row.step)),
    count: whole(row.removed),
    bar: bar([row.removed / rows[0].removed, COLOURS.removed]),
  }));
  return card("Why documents were removed", "The first step that removed each.",
    rows.length ? el("div", { class: "capped" }, explained("removals", lines)) : muted("Nothing is removed."));
}

function skippedCard(rows) {
  const lines = rows.map((row) => ({
    name: row.reason,
    meaning: skipMeaning(row.reason),
    count: whole(row.records),
    bar: bar([row.records / rows[0].records, COLOURS.removed]),
  }));
  return card("Skipped records", "Entries of the inputs that gave no text, and so are in no funnel.",
    explained("skipped", lines), command('fineduck sql "from skipped_records"'));
}
