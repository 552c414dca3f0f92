import { call, forget } from "./api.js";
import { ask, clearChat } from "./chat.js";
import { announce, byId, el, failure, fill } from "./dom.js";
import { forgetEvidence, startDraft } from "./draft.js";
import { backToChat, loadHistory } from "./history.js";
import { closeReceipt } from "./receipt.js";

// switchViewer leaves none of the last viewer's answers on the page.
function switchViewer(setup) {
  const viewer = setup.viewers.find(({ id }) => id === byId("viewer").value);
  history.replaceState(null, "", `?${new URLSearchParams({ viewer: viewer.id })}${location.hash}`); // for a reload
  forget();
  closeReceipt();
  clearChat();
  forgetEvidence();
  announce("");
  fill(byId("suggestions"), (viewer.questions ?? setup.questions)?.map((question) => el("button", { onclick: () => ask(question) }, question)));
  fill(byId("history-list"));
  loadHistory();
}

async function start() {
  let setup;
  try {
    setup = await call("setup");
  } catch (error) {
    fill(byId("trouble"), failure(error, start));
    return;
  }
  fill(byId("trouble"));
  const chosen = new URLSearchParams(location.search).get("viewer");
  fill(byId("viewer"), setup.viewers.map(({ id, label }) => el("option", { value: id, selected: id === chosen }, label)));
  fill(byId("description"), setup.description);
  startDraft(setup);
  fill(byId("author"), setup.model
    ? `${setup.model} writes, and code checks every number.`
    : "No model is set: answers come from the catalog.");
  byId("viewer").addEventListener("change", () => switchViewer(setup));
  switchViewer(setup);
}

document.addEventListener("answered", loadHistory);
byId("new-chat").addEventListener("click", () => {
  backToChat();
  clearChat();
  byId("question").focus();
});
start();
