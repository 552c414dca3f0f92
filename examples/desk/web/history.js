import { call, wasAbandoned } from "./api.js";
import { reopen } from "./chat.js";
import { byId, el, failure, fill, when } from "./dom.js";
import { offerEvidence } from "./draft.js";
import { closeReceipt } from "./receipt.js";
import { answerStatus, sign } from "./status.js";
import { show } from "./views.js";

const list = byId("history-list");

export function backToChat() {
  if (byId("history").matches(":popover-open")) byId("history").hidePopover();
  closeReceipt();
  show("ask");
}

function historyItem(item) {
  const { tone, label } = answerStatus(item);
  const onclick = () => {
    backToChat();
    reopen(item);
  };
  return el("li", {}, el("button", { onclick },
    sign(tone), el("span", { class: "title" }, item.question), el("span", { class: "hint" }, `${label} · ${when(item.at)}`)));
}

// page gives the list's items for the answers before a time, and a button if there are older ones.
async function page(before) {
  const { items, older } = await call(before ? `history?${new URLSearchParams({ before })}` : "history");
  items.filter((item) => item.stamp !== "cannot_verify").forEach(offerEvidence);
  const nodes = items.map(historyItem);
  if (older) nodes.push(olderButton(items.at(-1).at));
  return nodes;
}

function olderButton(before) {
  async function load() {
    try {
      const nodes = await page(before);
      if (!node.isConnected) return; // the list has been loaded since
      node.replaceWith(...nodes);
      nodes[0]?.firstChild.focus();
    } catch (error) {
      if (!wasAbandoned(error)) fill(node, failure(error, load));
    }
  }
  const node = el("li", {}, el("button", { id: "older", onclick: load }, "Show older"));
  return node;
}

export async function loadHistory() {
  try {
    const nodes = await page();
    fill(list, nodes.length ? nodes : el("li", { class: "hint" }, "Nothing asked yet."));
  } catch (error) {
    if (!wasAbandoned(error)) fill(list, el("li", {}, failure(error, loadHistory)));
  }
}
