// A card is a judged text: its stamp, its numbers as chips, its assumptions and a chart.
import { chart } from "./chart.js";
import { el, plural } from "./dom.js";
import { openReceipt } from "./receipt.js";
import { answerStatus, badge, findingStatus, sign } from "./status.js";

const blocks = new Set(["p", "ul", "ol", "li", "pre", "table", "tbody", "tr", "th", "td"]);

// The server has escaped the text. Even so it is parsed inert, and only plain blocks are copied out.
const policy = globalThis.trustedTypes?.createPolicy("answer", { createHTML: (html) => html });

function prose(card) {
  const { body } = new DOMParser().parseFromString(policy?.createHTML(card.html) ?? card.html, "text/html");
  const assumptions = body.querySelector(".readback-assumptions"); // shown in a box of their own
  assumptions?.previousElementSibling.remove();
  assumptions?.remove();
  return el("div", { class: "prose" }, copyChildren(body, card));
}

const copyChildren = (node, card) => [...node.childNodes].map((child) => copy(child, card));

function copy(node, card) {
  const tag = node.localName;
  if (tag === "mark") return chip(node.textContent, card.findings[node.dataset.finding], card);
  if (/^h[1-6]$/.test(tag)) return el("h3", {}, copyChildren(node, card));
  const drawn = tag === "pre" && card.drawn?.[[...node.ownerDocument.querySelectorAll("pre")].indexOf(node)];
  if (drawn) {
    return el("div", {}, drawn.map((one) => chart(one)),
      el("details", {}, el("summary", {}, "Chart data and receipts"), el("pre", {}, copyChildren(node, card))));
  }
  if (blocks.has(tag)) return el(tag, { value: node.getAttribute("value") ?? false }, copyChildren(node, card));
  return node.textContent;
}

// A chip opens a finding's receipt. One on words is no button element, since it must wrap with its line.
export function chip(text, finding, card) {
  const { tone, label } = findingStatus(finding);
  const words = finding.kind === "statement";
  const node = el(words ? "span" : "button", {
    ...(words ? { role: "button", tabindex: "0", onkeydown: clickOnKey } : { type: "button" }),
    class: words ? `chip words ${tone}` : `chip ${tone}`,
    "aria-label": `${text}: ${label}`,
    "aria-haspopup": "dialog",
    "aria-expanded": "false",
    title: label,
    onclick: () => openReceipt(node, text, finding, card),
  }, text, tone !== "neutral" && sign(tone));
  return node;
}

function clickOnKey(event) {
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  event.currentTarget.click();
}

export const failing = (card) => card.findings.filter((f) => findingStatus(f).tone === "bad");

// counted words a list of findings: "2 figures and 1 statement".
function counted(findings) {
  const statements = findings.filter((f) => f.kind === "statement").length;
  const counts = Object.entries({ figure: findings.length - statements, statement: statements });
  return counts.filter(([, n]) => n > 0).map(([noun, n]) => plural(n, noun)).join(" and ");
}

function tally(card) {
  const judged = card.findings.filter((f) => f.status !== "exempt");
  const failed = failing(card).length;
  const noun = judged.some((f) => f.kind === "statement" || !f.shown) ? "check" : "figure";
  if (failed) return `${failed} of ${plural(judged.length, noun)} failed`;
  return judged.length > 0 && `${counted(judged)} read back`;
}

// notice says what the badge cannot.
function notice({ note, changed, today }) {
  const words = changed && today !== "fails" && "The rows behind this answer have changed since it was written, so its words may be out of date. Ask again.";
  return (note || words) && el("p", { class: "notice caution" }, note || words);
}

export function cardParts(card) {
  return [
    el("div", { class: "verdict" }, badge(answerStatus(card)), el("span", { class: "hint" }, tally(card))),
    notice(card),
    prose(card),
    card.chart && chart(card.chart),
    card.assumptions && el("div", { class: "assumptions" },
      el("strong", {}, "Assumes"),
      el("ul", {}, card.assumptions.map((text) => el("li", {}, text)))),
  ];
}
