"use strict";

// Runs in dbt's lineage site, which would shrink the graph until all of it fits.
const LEAST_ZOOM = 0.52;
const [ROW_HEIGHT, NODE_GAP, MARGIN] = [88, 30, 16];

// dagre leaves a lane for every edge, so most of its layout is empty. This packs each row, in the same order.
function packRows(graph) {
  const rows = new Map();
  const order = (a, b) => a.position("y") - b.position("y") || a.position("x") - b.position("x");
  for (const node of graph.nodes().toArray().sort(order)) {
    const y = Math.round(node.position("y"));
    rows.set(y, [...(rows.get(y) ?? []), node]);
  }
  const needed = (row) => row.reduce((total, node) => total + node.outerWidth() + NODE_GAP, 0);
  const width = Math.max(...[...rows.values()].map(needed));
  const { x1, w } = graph.nodes().boundingBox();
  [...rows.values()].forEach((row, at) => {
    // Each node stays as near to dagre's position as its neighbours allow.
    let left = 0;
    row.forEach((node, place) => {
      const half = needed([node]) / 2;
      const wished = ((node.position("x") - x1) / w) * width;
      const x = Math.min(Math.max(wished, left + half), width - needed(row.slice(place)) + half);
      node.position({ x, y: at * ROW_HEIGHT });
      left = x + half;
    });
  });
}

// Where not everything fits at a readable size, the view opens on the model that was asked for.
function fitReadably(graph) {
  if (graph.nodes(".horizontal").empty()) return void graph.fit(25);
  graph.fit(MARGIN);
  if (graph.zoom() >= LEAST_ZOOM) return;
  const asked = document.querySelector('input[ng-model*="include"]')?.value.match(/[a-z_][\w.]*/i)?.[0] ?? "verdicts";
  const focus = graph.nodes().filter((node) => node.data("label") === asked)[0] ?? graph.nodes()[0];
  const box = graph.nodes().boundingBox();
  function offset(room, at, from, to) {
    const [least, most] = [room - MARGIN - to * LEAST_ZOOM, MARGIN - from * LEAST_ZOOM];
    return least > most ? (least + most) / 2 : Math.min(Math.max(room / 2 - at * LEAST_ZOOM, least), most);
  }
  graph.viewport({
    zoom: LEAST_ZOOM,
    pan: {
      x: offset(graph.width(), focus.position("x"), box.x1, box.x2),
      y: offset(graph.height(), focus.position("y"), box.y1, box.y2),
    },
  });
}

function afterLayout(graph) {
  if (graph.nodes(".horizontal").empty()) return;
  packRows(graph);
  fitReadably(graph);
}
