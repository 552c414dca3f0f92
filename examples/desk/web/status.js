// Every status has a sign and words, so that colour is never alone.
import { el } from "./dom.js";

const signs = { good: "✓", caution: "!", bad: "✕", neutral: "–", query: "?" };

const findingLabels = {
  agree: "Agrees with the data",
  exempt: "Not a quantity",
  unclaimed: "Not in the evidence",
  disagree: "Disagrees with the data",
  unit_mismatch: "Wrong unit",
  wrong_subject: "True of something else",
  wrong_direction: "Wrong direction",
  not_from_data: "Not from the data",
  incomplete: "Rests on rows that were cut",
  unsound: "Its query computed it wrongly",
  untrue: "The rows say otherwise",
  bad_claim: "Claim cannot be worked out",
  stale: "The data has changed",
  unavailable: "Could not be read again",
};

export function findingStatus({ status, rule, receipt }) {
  if (rule === "proposal") return { tone: "caution", label: "Proposed, and not from the data" };
  if (receipt?.assumptions) return { tone: "good", label: "Agrees, with assumptions" };
  const tone = { agree: "good", exempt: "neutral" }[status] ?? "bad";
  return { tone, label: findingLabels[status] ?? status };
}

export function answerStatus({ outcome, stamp, checked, today, changed }) {
  if (today === "fails") return { tone: "bad", label: "No longer holds" };
  if (today === "unchecked") return { tone: "caution", label: "Cannot be checked today" };
  if (changed) return { tone: "caution", label: "The data has changed" };
  if (stamp !== "cannot_verify" && !checked) return { tone: "neutral", label: "Nothing to check" };
  if (stamp === "verified") return { tone: "good", label: "Verified" };
  if (stamp === "assumption") return { tone: "caution", label: "Verified, with assumptions" };
  if (outcome === "needs_choice") return { tone: "query", label: "Needs a choice" };
  if (outcome === "refused") return { tone: "bad", label: "Rejected" };
  return { tone: "neutral", label: "Cannot verify" };
}

export const sign = (tone) => el("span", { class: `sign ${tone}`, "aria-hidden": "true" }, signs[tone]);

export const badge = ({ tone, label }) => el("span", { class: `badge ${tone}` }, sign(tone), label);
