// What an application has of one sort, such as its routes or its scheduled jobs, as a table to filter.

import { snippet } from "./code.js";
import { h, table, tag } from "./dom.js";
import { marks, memory, siteLink, title, unshownLines } from "./hits.js";
import { filtered, folded, tally } from "./lists.js";

const FIRST_SHOWN = 200;

/** @typedef {{text: string, cells: () => Child[]}} Row */
/** @typedef {{name: string, headings: string[], rows: Row[]}} Sheet */

/** @param {Hit[]} hits */
export function inventory(hits) {
  const groups = [...Map.groupBy(hits, (hit) => hit.group ?? "Places")];
  return sheets(groups.map(([name, hits]) => ({ name, headings: ["Where", "Source"], rows: hits.map(hitRow) })));
}

/** The report has every route, however many hits were cut. @param {AnswerReport} report @param {Hit[]} hits */
export function entryPoints({ routes = [], commands = [], entry_points = [] }, hits) {
  /** @param {Site} site @param {(string | null)[]} words @param {Child[]} cells @returns {Row} */
  function row(site, words, cells) {
    const isHere = (/** @type {Hit} */ hit) => hit.path === site.path && hit.line === site.line;
    return {
      text: [...words, site.path].join(" "),
      cells: () => [...cells, [siteLink(site), hits.filter(isHere).map(memory)]],
    };
  }
  const mono = (/** @type {string} */ text) => h("b", { class: "mono" }, text);
  return sheets([
    {
      name: "Routes",
      headings: ["Method", "Route", "Handler", "Where"],
      rows: routes.map((it) =>
        row(it, [it.method, it.route, it.handler], [tag(it.method), mono(it.route), it.handler]),
      ),
    },
    {
      name: "Commands",
      headings: ["Command", "Where"],
      rows: commands.map((it) => row(it, [it.name], [mono(it.name)])),
    },
    { name: "Programs", headings: ["Where"], rows: entry_points.map((it) => row(it, [], [])) },
  ]);
}

/** @param {Hit} hit @returns {Row} */
function hitRow(hit) {
  return {
    text: [hit.qualified, hit.path, hit.detail, hit.snippet].join(" "),
    cells: () => [h("div", { class: "head" }, title(hit), marks(hit)), [memory(hit), snippet(hit), unshownLines(hit)]],
  };
}

/** @param {Sheet[]} all */
function sheets(all) {
  /** @param {Sheet} sheet @param {(text: string) => boolean} fits */
  function sheet({ name, headings, rows }, fits) {
    const found = rows.filter((row) => fits(row.text));
    /** @param {Row[]} shown */
    const render = (shown) =>
      table(
        headings,
        shown.map((row) => row.cells()),
      );
    return [
      h("h2", {}, `${name} `, tally(found.length, rows.length)),
      found.length > 0 && folded(name.toLowerCase(), found, FIRST_SHOWN, render),
    ];
  }
  const filled = all.filter((it) => it.rows.length > 0);
  return h(
    "section",
    { class: "card inventory", "aria-label": "Inventory" },
    filtered((fits) => filled.map((it) => sheet(it, fits))),
  );
}
