// Stores the labels in the browser, and gives them back as a file.
"use strict";

const page = JSON.parse(document.getElementById("data").textContent);
const WORDS = { keep: "yes", drop: "no", wrong_language: "wrong language", not_sure: "not sure" };
let held = { reviewer: page.reviewer, answers: [] };
let isStored = true;

// The storage is read before every change, since another tab may have added labels.
function change(apply) {
  try {
    if (isStored) held = JSON.parse(localStorage.getItem(page.storage_key)) ?? held;
  } catch {
    isStored = false;
  }
  const isTaken = apply();
  try {
    localStorage.setItem(page.storage_key, JSON.stringify(held));
  } catch {
    isStored = false;
  }
  return {
    document: page.documents[held.answers.length],
    done: held.answers.length,
    goal: page.documents.length,
    is_stale: !isTaken,
    warning: isStored ? "" : "This browser cannot store your labels. Send them before you close or reload the page.",
  };
}

// A spreadsheet would run a name that starts like a formula.
const cell = (text) => `"${text.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;

addEventListener("beforeunload", (event) => isStored || !held.answers.length || event.preventDefault());

const store = {
  nextStep: "Save the file, and send it to the person who gave you this page. You can do that again later.",
  needsName: () => !held.reviewer,
  name: (reviewer) => change(() => (held.reviewer = reviewer)),
  state: async () => change(() => true),
  answer: async (label, state) =>
    change(() => {
      if (state.done !== held.answers.length) return false;
      return label === "undo" ? held.answers.pop() : held.answers.push([label, new Date().toISOString()]);
    }),
  file() {
    const rows = held.answers.map(([label, time], at) => {
      const { id, is_drawn: isDrawn, key } = page.documents[at];
      return [id, WORDS[label], cell(held.reviewer), time, isDrawn ? "yes" : "no", key].join(",");
    });
    const text = ["id,keep,reviewer,labelled_at,drawn,text_hash", ...rows, ""].join("\r\n");
    const name = `labels-${held.reviewer.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")}.csv`;
    return { text, file: new File(["\ufeff", text], name, { type: "text/csv" }) };
  },
};
