// Stores the labels through `fineduck review`, which answers only once a label is on its disk.
"use strict";

async function exchange(options) {
  let reply;
  try {
    reply = await fetch("state", options);
  } catch {
    throw new Error(
      "fineduck is not answering. Your earlier labels are safe. " +
        "Run `fineduck review` again, and open the address that it prints.",
    );
  }
  if (!reply.ok) throw new Error(`That was not saved. ${await reply.text()}`);
  return reply.json();
}

const store = {
  nextStep: "Your labels are saved. To learn a filter from them, run: fineduck tune",
  state: () => exchange(),
  answer: (label, state) =>
    exchange({
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ label, key: state.document?.key, done: state.done }),
    }),
};
