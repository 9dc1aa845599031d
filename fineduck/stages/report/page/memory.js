// What the reader did outlasts a view: sorts, opened folds and sliders by view, and the scroll
// position by entry of the history, since one view can be there twice.
const choices = new Map(history.state?.choices);
const positions = new Map(history.state?.positions);
let visit = { id: null, view: null };

const recall = (key, view = visit.view) => choices.get(`${view} ${key}`);
const remember = (key, value, view = visit.view) => choices.set(`${view} ${key}`, value);

// Returns where the reader had scrolled to, if they have come back.
function beginVisit(view, hash) {
  if (visit.id) positions.set(visit.id, scrollY);
  visit = { id: history.state?.id ?? Math.random(), view };
  history.replaceState({ id: visit.id }, "", hash);
  return positions.get(visit.id);
}

history.scrollRestoration = "manual";
addEventListener("beforeunload", () => {
  positions.set(visit.id, scrollY);
  history.replaceState({ id: visit.id, choices, positions }, "");
});

// The next Tab goes on from here.
function focusOn(node) {
  if (node.tabIndex < 0) node.tabIndex = -1;
  node.focus({ preventScroll: true });
}
