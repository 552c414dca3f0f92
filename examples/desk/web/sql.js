import { el } from "./dom.js";

// Space, a comment, a string, a quoted name, a word or any other mark.
const token = /\s+|--.*|\/\*[^]*?\*\/|'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|\w+|[^]/g;
const words = (list) => new Set(list.split(" "));
const joinKinds = words("LEFT RIGHT FULL INNER CROSS NATURAL OUTER");
const clauses = words("WITH SELECT FROM JOIN WHERE GROUP HAVING WINDOW ORDER LIMIT UNION INTERSECT EXCEPT").union(joinKinds);
const keywords = clauses.union(words("ALL AND AS BETWEEN BY CASE DESC DISTINCT ELSE END IN IS LIKE NOT NULL OFFSET ON OR OVER THEN USING WHEN"));

function tokensOf(sql) {
  const parts = sql.match(token);
  const isSpace = (part) => part?.trim() === "";
  return parts
    .map((text, i) => ({ text, word: text.toUpperCase(), spaced: isSpace(parts[i - 1]) }))
    .filter(({ text }) => !isSpace(text));
}

// layOut starts a line at each clause and after each computed column, and indents subqueries.
// It changes only the space between tokens.
export function layOut(sql) {
  const tokens = tokensOf(sql);
  const lines = [];
  const open = [{ isQuery: true }]; // one for each parenthesis
  const breakLine = (extra) => lines.push({ indent: open.filter((p) => p.isQuery).length - 1 + extra, parts: [] });

  tokens.forEach(({ text, word, spaced }, i) => {
    const within = open.at(-1);
    const before = tokens[i - 1]?.word;
    const continues = joinKinds.has(before) || before === "." || (before === "DISTINCT" && word === "FROM");
    if (word === ")" && open.length > 1) {
      if (open.pop().isQuery) breakLine(0);
    } else if (within.isQuery && clauses.has(word) && !continues) {
      within.clause = word;
      breakLine(0);
    } else if (within.clause === "SELECT" && before === "," && within.computes) {
      within.computes = false;
      breakLine(1);
    }
    if (lines.length === 0 || (before?.startsWith("--") && lines.at(-1).parts.length > 0)) breakLine(0);
    const { parts } = lines.at(-1);
    parts.push(spaced && parts.length > 0 && " ", keywords.has(word) ? el("b", {}, text) : text);
    within.computes ||= word === "(" || word === "AS";
    if (word === "(") open.push({ isQuery: ["SELECT", "WITH"].includes(tokens[i + 1]?.word) });
  });

  return el("pre", { class: "sql", tabindex: "0" }, lines.map(({ indent, parts }) => {
    const line = el("span", {}, parts, "\n");
    line.style.setProperty("--indent", indent);
    return line;
  }));
}
