// Shows several results as a table, and saves them as CSV.

import { button, byId, element } from "./dom.js";
import { percent } from "./result.js";

/**
 * @typedef {import("./api.js").Result} Result
 * @typedef {{title: string, name: string, value: (r: Result) => string | number | undefined, show?: (n: number) => string}} Column
 */

/** @type {Record<string, string>} */
const verdicts = { VERDICT_HUMAN: "human", VERDICT_LLM: "LLM", VERDICT_MIXED: "mixed", VERDICT_UNCERTAIN: "uncertain" };

/** @type {Column[]} */
const columns = [
  { title: "Text", name: "id", value: (r) => r.id },
  { title: "Verdict", name: "verdict", value: (r) => (r.response ? verdicts[r.response.verdict] : "error") },
  { title: "Score", name: "score", value: (r) => r.response?.score, show: (n) => n.toFixed(2) },
  { title: "Humans this high", name: "p_value", value: (r) => r.response?.p_value, show: (n) => `${Number((100 * n).toPrecision(2))}%` },
  { title: "LLM share", name: "llm_share", value: (r) => r.response?.llm_share, show: percent },
  { title: "Tokens", name: "tokens", value: (r) => r.response?.tokens, show: String },
];

/** @type {{column?: Column, direction: number}} */
const order = { direction: 1 };

/** @param {Result[]} results */
function sorted(results) {
  const { column, direction } = order;
  return results.toSorted((a, b) => {
    const x = column?.value(a), y = column?.value(b);
    if (x === undefined || y === undefined) return Number(x === undefined) - Number(y === undefined);
    return direction * (typeof x === "number" ? x - Number(y) : x.localeCompare(String(y), undefined, { numeric: true }));
  });
}

/**
 * @param {Result[]} results
 * @param {(v: import("./api.js").Verdict) => void} open
 */
export function showTable(results, open) {
  byId("columns").replaceChildren(...columns.map((column, i) => {
    const header = element("th", button(column.title, () => {
      Object.assign(order, { column, direction: order.column === column ? -order.direction : 1 });
      showTable(results, open);
      byId("columns").querySelectorAll("button")[i].focus();
    }));
    if (order.column === column) header.ariaSort = order.direction > 0 ? "ascending" : "descending";
    return header;
  }));
  byId("rows").replaceChildren(...sorted(results).map((result) => {
    const { id, response, error } = result;
    if (!response) {
      return element("tr", element("td", id), Object.assign(element("td", `error: ${error?.message}`), { colSpan: columns.length - 1 }));
    }
    return element("tr", element("td", button(id, () => open(response))), ...columns.slice(1).map(({ value, show }) => {
      const cell = value(result);
      return element("td", typeof cell === "number" && show ? show(cell) : String(cell ?? ""));
    }));
  }));
  byId("download").onclick = () => download(sorted(results));
  byId("many").hidden = false;
}

/**
 * A spreadsheet takes a cell that opens with one of these signs for a formula, unless an apostrophe comes first.
 * Where its separator is a semicolon, it opens a new cell at each one.
 * @param {string | number | undefined} value
 */
function cell(value = "") {
  return typeof value === "number" ? value : `"${value.replace(/(^|[;\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'").replaceAll('"', '""')}"`;
}

/** @param {Result[]} results */
function download(results) {
  const rows = [
    [...columns.map((column) => column.name), "explanation"],
    ...results.map((r) => [...columns.map((column) => column.value(r)), r.response?.explanation ?? r.error?.message]),
  ];
  const href = URL.createObjectURL(new Blob(["\ufeff", ...rows.map((row) => `${row.map(cell).join(",")}\r\n`)], { type: "text/csv" }));
  Object.assign(element("a"), { href, download: "inktrace.csv" }).click();
  URL.revokeObjectURL(href);
}
