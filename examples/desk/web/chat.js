import { call, stream, wasAbandoned } from "./api.js";
import { cardParts } from "./card.js";
import { announce, byId, el, failure, fill, plural, when } from "./dom.js";
import { editAsDraft } from "./draft.js";
import { answerStatus, sign } from "./status.js";

// earlier has the keys of the answers on the page, which a model is reminded of.
let earlier = [];
let running;

export function clearChat() {
  running?.abort();
  earlier = [];
  fill(byId("chat"));
  byId("welcome").hidden = false;
}

function addExchange(question) {
  const asked = el("p", { class: "question" }, question);
  const reply = el("div", { class: "card" });
  const node = el("article", {}, asked, reply);
  byId("welcome").hidden = true;
  byId("chat").append(node);
  return { node, asked, reply };
}

const reveal = ({ node }) => node.scrollIntoView({ block: "start" });

function setRunning(controller) {
  running = controller;
  byId("stop").hidden = !controller;
  byId("send").hidden = Boolean(controller);
}

// ask reports whether it took the question: one is answered at a time.
export function ask(question) {
  if (running || !question.trim()) return false;
  const id = crypto.getRandomValues(new Uint32Array(4)).reduce((hex, word) => hex + word.toString(16), "desk-");
  answer(addExchange(question), { id, question, earlier: [...earlier] });
  return true;
}

async function answer(exchange, request) {
  if (running) return;
  setRunning(new AbortController());
  // On a touch screen the keyboard would cover the answer.
  if (!matchMedia("(pointer: coarse)").matches) byId("question").focus({ preventScroll: true });
  const progress = showProgress(exchange.reply);
  reveal(exchange);
  try {
    const card = await stream("ask", request, running.signal, progress.update);
    showAnswer(exchange, card, progress.summary());
    document.dispatchEvent(new Event("answered"));
  } catch (error) {
    const shown = wasAbandoned(error) ? new Error("Stopped.") : error;
    fill(exchange.reply, failure(shown, () => answer(exchange, request)));
  } finally {
    exchange.reply.removeAttribute("aria-busy");
    setRunning(undefined);
  }
}

// showProgress shows tool calls as they happen, and each sentence once the gate has passed it.
function showProgress(reply) {
  const steps = el("ol", { class: "steps" });
  const text = el("p", { class: "live" });
  const calls = new Map();
  let rejection;
  reply.setAttribute("aria-busy", "true");
  fill(reply, steps, text, el("p", { class: "hint working" }, "Working"));

  const addStep = (...children) => steps.appendChild(el("li", {}, children));
  const handlers = {
    tool_call({ call, tool }) {
      fill(text);
      rejection = undefined;
      calls.set(call, addStep(sign("neutral"), el("code", {}, tool)));
    },
    tool_result({ call, tool, failed, previews = [] }) {
      const found = previews.map((p) => (p.columns ? `${p.result}, ${plural(p.len, "row")}` : p.result)).join("; ");
      fill(calls.get(call) ?? addStep(),
        sign(failed ? "bad" : "good"), el("code", {}, tool), failed ? "refused" : found || "done");
    },
    text: (update) => text.append(update.text),
    withheld() {
      rejection ??= addStep(sign("bad"), "A draft failed the check, and was not shown");
    },
    reset() {
      fill(text);
      rejection = undefined;
    },
  };
  return {
    update: (update) => handlers[update.kind]?.(update),
    summary: () => steps.children.length > 0 &&
      el("details", {}, el("summary", {}, plural(steps.children.length, "step")), steps),
  };
}

const authors = { floor: "From the catalog, with no model", readback: "From the gate" };

function showAnswer(exchange, card, steps) {
  if (!earlier.includes(card.key)) earlier.push(card.key);
  exchange.node.dataset.key = card.key;
  exchange.asked.textContent = card.question; // as the model saw it: redacted
  const byline = [
    authors[card.author] ?? `Written by ${card.author}`,
    card.outcome === "repaired" && "mended after a rejection",
    card.at && when(card.at),
    ["holds", "fails"].includes(card.today) && "checked again just now",
  ];
  fill(exchange.reply,
    cardParts(card),
    card.choices && choices(card),
    el("footer", {},
      el("span", {}, byline.filter(Boolean).join(" · ")),
      Object.keys(card.rows).length > 0 && el("button", { class: "link", onclick: () => editAsDraft(card) }, "Edit as a draft"),
      steps));
  reveal(exchange);
  announce(`${answerStatus(card).label}. ${card.draft}`);
}

function choices(card) {
  return el("div", { class: "choices", role: "group", "aria-label": "Which do you mean?" },
    card.choices.map((choice) => {
      const shared = card.choices.some((other) => other !== choice && other.label === choice.label);
      const name = shared ? `${choice.entity} ${choice.key}` : choice.label;
      return el("button", { onclick: () => ask(choice.question ?? name) },
        choice.label, el("span", { class: "hint" }, shared ? name : choice.entity));
    }));
}

export async function reopen({ key, question }) {
  [...byId("chat").children].find((node) => node.dataset.key === key)?.remove();
  const exchange = addExchange(question);
  exchange.node.dataset.key = key;
  fill(exchange.reply, el("p", { class: "hint working" }, "Checking it against today’s data"));
  reveal(exchange);
  try {
    showAnswer(exchange, await call(`history/${key}`));
    exchange.node.tabIndex = -1;
    exchange.node.focus({ preventScroll: true });
  } catch (error) {
    fill(exchange.reply, failure(error, () => reopen({ key, question })));
  }
}

byId("stop").addEventListener("click", () => {
  running?.abort();
  byId("question").focus();
});

byId("ask-form").addEventListener("submit", (event) => {
  event.preventDefault();
  if (ask(byId("question").value)) byId("question").value = "";
});
