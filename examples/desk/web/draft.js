import { call, wasAbandoned } from "./api.js";
import { cardParts, chip, failing } from "./card.js";
import { announce, byId, el, failure, fill } from "./dom.js";
import { closeReceipt } from "./receipt.js";
import { answerStatus, findingStatus } from "./status.js";
import { show } from "./views.js";

const evidence = byId("evidence");
// latest is the request whose judgement may be shown.
let latest;
// typed is the user's own draft, as against an answer's text that they have not touched.
let typed = "";

// A judgement is of one draft and one evidence, so it goes when either changes.
function clearJudgement() {
  latest = undefined;
  closeReceipt();
  fill(byId("judgement"));
}

function chooseEvidence(key) {
  evidence.value = key;
  byId("sql").hidden = key !== "";
  clearJudgement();
}

export function startDraft({ draft = "", sql = "" }) {
  byId("draft").value = typed = draft;
  byId("sql").value = sql;
}

// forgetEvidence drops what came from a viewer's answers, and keeps what was typed.
export function forgetEvidence() {
  evidence.length = 1;
  chooseEvidence("");
  byId("draft").value = typed;
}

// offerEvidence lets a draft be judged against the rows behind an answer.
export function offerEvidence({ key, question }) {
  if ([...evidence.options].some((option) => option.value === key)) return;
  evidence.append(el("option", { value: key }, `The rows behind “${question}”`));
}

export function editAsDraft(card) {
  offerEvidence(card);
  chooseEvidence(card.key);
  byId("draft").value = card.draft;
  show("check");
  byId("draft").focus();
}

function faults(card) {
  return el("ul", { class: "faults" }, failing(card).map((finding) =>
    el("li", {},
      chip(finding.text, finding, card),
      el("div", {}, el("strong", {}, findingStatus(finding).label), el("p", {}, finding.reason)))));
}

async function judge(event) {
  event.preventDefault();
  const request = (latest = { draft: byId("draft").value, key: evidence.value, sql: byId("sql").value });
  closeReceipt();
  fill(byId("judgement"), el("p", { class: "hint working" }, "Judging"));
  let shown;
  try {
    const card = { ...(await call("check", request)), chart: undefined };
    shown = el("div", { class: "card verbatim" }, cardParts(card), failing(card).length > 0 && faults(card));
    announce(answerStatus(card).label);
  } catch (error) {
    if (wasAbandoned(error)) return;
    shown = failure(error);
  }
  if (request !== latest) return;
  fill(byId("judgement"), shown);
  shown.scrollIntoView({ block: "nearest" });
}

evidence.addEventListener("change", () => chooseEvidence(evidence.value));
byId("draft").addEventListener("input", () => (typed = byId("draft").value));
byId("check-form").addEventListener("input", clearJudgement);
byId("check-form").addEventListener("submit", judge);
