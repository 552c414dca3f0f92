import { byId, el, fill, plural, when } from "./dom.js";
import { layOut } from "./sql.js";
import { badge, findingStatus } from "./status.js";

const dialog = byId("receipt");
const roomBeside = matchMedia("(min-width: 1100px)");
const kinds = {
  query: "Query",
  measure: "Governed measure",
  published: "Published value",
  definition: "Definition",
  host: "The host’s rows",
};
let opener;

export function openReceipt(chip, text, finding, card) {
  opener?.setAttribute("aria-expanded", "false");
  opener = chip;
  chip.setAttribute("aria-expanded", "true");
  fill(byId("receipt-body"),
    el("div", { class: finding.kind === "statement" ? "headline words" : "headline" }, el("strong", {}, text), badge(findingStatus(finding))),
    finding.receipt ? traced(finding.receipt, card) : untraced(finding, card));
  if (!dialog.open) roomBeside.matches ? dialog.show() : dialog.showModal();
  byId("close-receipt").focus();
  byId("receipt-body").scrollTop = 0;
  dialog.querySelectorAll(".rows").forEach(centreOnCited);
}

export const closeReceipt = () => dialog.close();

byId("close-receipt").addEventListener("click", closeReceipt);
roomBeside.addEventListener("change", closeReceipt);
dialog.addEventListener("click", (event) => event.target === dialog && closeReceipt());
document.addEventListener("keydown", (event) => event.key === "Escape" && closeReceipt());
dialog.addEventListener("close", () => {
  if (dialog.open) return; // another chip has opened it since
  opener?.setAttribute("aria-expanded", "false");
  if (!document.activeElement.matches("input, textarea, select")) opener?.focus();
  fill(byId("receipt-body"));
});

function centreOnCited(box) {
  const cell = box.querySelector("td.cited");
  if (!cell) return;
  box.scrollTop = cell.offsetTop - box.clientHeight / 2;
  box.scrollLeft = cell.offsetLeft + cell.offsetWidth - box.clientWidth;
}

function facts(pairs) {
  return el("dl", {}, pairs.filter(([, value]) => value).map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));
}

const lines = (list) => list?.length && list.map((line) => el("div", {}, line));

const code = (text) => el("code", {}, text);

function untraced({ text, rule, reason, instead }, card) {
  return facts([
    ["Exempt as", rule?.replaceAll("_", " ")],
    ["Assumes", rule === "proposal" && lines(card.assumptions?.filter((assumption) => assumption.includes(text)))],
    ["Why", reason],
    ["True instead", lines(instead?.map(({ text, about }) => (about ? `${text} (${about})` : text)))],
  ]);
}

// The rows and the SQL come first, so that both are in view.
function traced(receipt, card) {
  const cellsOf = (s) => (receipt.cells ?? []).filter((cell) => cell.result === s.result);
  return [
    facts([
      [receipt.stated ? "Claim" : "Inferred claim", receipt.from && code(receipt.from)],
      ["Exact value", receipt.value && [code(receipt.value), ` ${receipt.unit || "(its unit is not known, so taken as written)"}`]],
      ["Assumes", lines(receipt.assumptions)],
    ]),
    receipt.sources.map((s) => source(s, card.rows[s.result], cellsOf(s))),
  ];
}

function source(s, table, cells) {
  const defined = s.columns?.filter((column) => column.definition);
  return el("section", {},
    el("h3", {}, `${kinds[s.kind] ?? s.kind} ${s.result}`, el("span", { class: "hint" }, plural(table.rows.length, "row"), s.cut && ", cut short")),
    rows(table, cells),
    facts([["Warning", lines(s.warnings)]]),
    s.sql && [el("h3", {}, "SQL, as run"), layOut(s.sql)],
    facts([
      ["Parameters", s.args && code(s.args.join(", "))],
      ["Definition", lines(defined?.map((column) => column.definition))],
      ["Row scope", lines(s.scope)],
      [s.read_again ? "Read back" : "Read", s.as_of && when(s.as_of)],
      ["Digest", el("code", { class: "digest", title: s.digest }, s.digest)],
    ]));
}

function rows(table, cells) {
  const cited = new Set(cells.map((c) => `${c.row},${c.column}`));
  const kind = (column) => (table.columns[column].numeric ? "numeric" : "");
  const cell = (text, row, column) => cited.has(`${row},${column}`)
    ? el("td", { class: `${kind(column)} cited` }, el("mark", {}, text), el("span", { class: "unseen" }, " (cited)"))
    : el("td", { class: kind(column) }, text);
  return el("div", { class: "rows", tabindex: "0", role: "region", "aria-label": "Rows" },
    el("table", {},
      el("thead", {}, el("tr", {}, table.columns.map(({ name }, column) => el("th", { scope: "col", class: kind(column) }, name)))),
      el("tbody", {}, table.rows.map((texts, row) => el("tr", {}, texts.map((text, column) => cell(text, row, column)))))));
}
