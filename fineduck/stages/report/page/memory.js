// Restores the page's state when the reader comes back: sorts, opened lists and sliders per view, and
// the scroll position per history entry, since one view can be in the history twice.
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

// Moves the keyboard's focus, so that the next Tab continues from this node.
function focusOn(node) {
  if (node.tabIndex < 0) node.tabIndex = -1;
  node.focus({ preventScroll: true });
}
