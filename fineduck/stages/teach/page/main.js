// Shows one document at a time, and hands each answer to the `store` of served.js or offline.js.
const byId = (id) => document.getElementById(id);
const KEYS = {
  k: "keep", ArrowRight: "keep", d: "drop", ArrowLeft: "drop",
  w: "wrong_language", n: "not_sure", u: "undo", Backspace: "undo",
};
const SAID = { keep: "Kept", drop: "Dropped", wrong_language: "Wrong language", not_sure: "Passed over", undo: "Undone" };
const percent = (share) => `${Math.round(100 * share)}%`;
let state;
let view;

function paragraph(text, properties) {
  return Object.assign(document.createElement("p"), { textContent: text }, properties);
}

// The browser picks fonts and breaks lines by the short code, such as `th` for `tha`.
function languageTag(label) {
  try {
    return new Intl.Locale(label.replace("_Hani", "").replace("_", "-")).toString();
  } catch {
    return "";
  }
}

function drawDocument({ text, is_cut: isCut, language, direction }) {
  // A line of Arabic may start with a Latin word, so only one that is all Latin decides for itself.
  const lines = text.split("\n").filter((line) => line.trim()).map((line) =>
    paragraph(line, { dir: direction === "rtl" && /[^\P{L}\p{Script=Latin}]/u.test(line) ? "rtl" : "auto" }),
  );
  if (isCut) lines.push(paragraph("… The text goes on.", { className: "cut", lang: "en", dir: "ltr" }));
  Object.assign(byId("text"), { lang: languageTag(language), dir: direction }).replaceChildren(...lines);
}

function progressText({ done, goal, progress }) {
  if (!progress) return "";
  if (progress.rules === null) return `The filter learns from what you keep and drop. About ${goal} labels make a good one.`;
  const figures = `The filter agrees with you on about ${percent(progress.tuned)}, and the rules on ${percent(progress.rules)}.`;
  if (progress.turned === null) return figures;
  if (progress.is_settled) return `More labels have stopped helping, so you can stop here. ${figures}`;
  const advice = done < goal ? "More labels still help" : "That is enough to tune, though more still help";
  return `${advice}: the last ${progress.recent} changed ${percent(progress.turned)} of the verdicts. ${figures}`;
}

function warn(message) {
  Object.assign(byId("problem"), { textContent: message ?? "", hidden: !message });
}

function show(wanted) {
  view = wanted === "text" && !state.document ? "end" : wanted;
  for (const id of ["guide", "text", "end"]) byId(id).hidden = id !== view;
  const name = state.document?.language_name;
  byId("title").textContent = name ?? "Thank you";
  document.title = name ? `${name}: keep or drop?` : "Thank you";
  byId("count").textContent = state.done > state.goal ? state.done : `${state.done} of ${state.goal}`;
  Object.assign(byId("bar"), { max: state.goal, value: state.done });
  byId("progress").textContent = progressText(state);
  byId("progress").classList.toggle("settled", Boolean(state.progress?.is_settled));
  warn(state.is_stale ? "That answer was not taken, since another tab had gone on." : state.warning);

  byId("answers").hidden = view === "guide" || (view === "end" && Boolean(state.document));
  for (const button of byId("answers").children) button.disabled = !isPossible(button.dataset.label);
  byId("send").hidden = !store.file || !state.done;
  byId("who").hidden = !(byId("name").required = Boolean(store.needsName?.()));
  if (view === "text") drawDocument(state.document);
  if (view === "end") drawEnd();
  byId("main").scrollTop = 0;
  // So that the space bar scrolls the text, and presses no button again.
  byId("main").focus();
}

function drawEnd() {
  byId("thanks").textContent = state.document ? `You have labelled ${state.done}.` : "That was the last one. Thank you!";
  byId("next-step").textContent = store.nextStep;
  byId("resume").hidden = !state.document;
  byId("delivery").hidden = !store.file;
  if (!store.file) return;
  const { text, file } = store.file();
  byId("file").value = text;
  byId("share").hidden = !navigator.canShare?.({ files: [file] });
}

function isPossible(label) {
  return label === "undo" ? state.done > 0 : view === "text";
}

async function update(request, choose = () => "text") {
  const main = byId("main");
  if (state && main.getAttribute("aria-busy") === "true") return;
  main.setAttribute("aria-busy", "true");
  try {
    state = await request();
    show(choose());
  } catch (error) {
    warn(error.message);
  }
  main.setAttribute("aria-busy", "false");
}

function answer(label) {
  if (!state || byId("answers").hidden || !isPossible(label)) return;
  update(async () => {
    const next = await store.answer(label, state);
    byId("said").textContent = `${SAID[label]}. ${next.done} done.`;
    return next;
  });
}

addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea")) return;
  // On a keyboard of another script, a key stands for the Latin letter in the same position.
  const letter = /^[a-z]$/i.test(event.key) ? event.key : event.code.match(/^Key(.)$/)?.[1];
  const label = KEYS[letter?.toLowerCase() ?? event.key];
  if (!label) return;
  event.preventDefault();
  answer(label);
});

byId("answers").addEventListener("click", (event) => {
  const label = event.target.closest("button")?.dataset.label;
  // The second tap of a double tap would label a text that no one has read.
  if (label && (event.detail < 2 || label === "undo")) answer(label);
});

byId("start").addEventListener("submit", (event) => {
  event.preventDefault();
  if (store.needsName?.()) store.name(byId("name").value.trim());
  show(store.needsName?.() ? "guide" : "text");
});

byId("help").addEventListener("click", () => show(view === "guide" && !store.needsName?.() ? "text" : "guide"));
byId("send").addEventListener("click", () => show("end"));
byId("resume").addEventListener("click", () => show("text"));
byId("share").addEventListener("click", () => navigator.share({ files: [store.file().file] }).catch(() => {}));
byId("download").addEventListener("click", () => {
  const { file } = store.file();
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: file.name }).click();
});

update(store.state, () => (state.done ? "text" : "guide"));
