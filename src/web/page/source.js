// One indexed file.

import { get, lazy } from "./api.js";
import { code } from "./code.js";
import { dependentsLink, faint, h, link, warning } from "./dom.js";
import { counted, lastName, number } from "./format.js";

/** A longer file is shown in parts of this many lines. */
const WINDOW = 4000;

/** @type {View} */
export function source(params) {
  const [path, line] = [params.get("path") ?? "", Math.floor(Number(params.get("line"))) || 0];
  const end = Number(params.get("end")) || line;
  const content = lazy(async () => {
    /** @type {{text: string, is_code: boolean}} */
    const { text, is_code } = await get("source", { path });
    const lines = text.replace(/\n$/, "").split("\n");
    const skipped = Math.max(0, Math.min(line - WINDOW / 2, lines.length - WINDOW));
    /** @type {[number, string][]} */
    const rows = lines.slice(skipped, skipped + WINDOW).map((text, at) => [skipped + at + 1, text]);
    const [listing, last] = [code(path, rows, (at) => line <= at && at <= end), skipped + rows.length];
    requestAnimationFrame(() => listing.querySelector(".marked")?.scrollIntoView({ block: "start" }));
    const actions = is_code && [link("map", { file: path }, "On the map"), dependentsLink(path, line)];
    return [
      h(
        "div",
        { class: "heading sticky" },
        h("h1", { class: "mono" }, path),
        faint(counted(lines.length, "line")),
        actions,
      ),
      line > lines.length &&
        warning(`This file has no line ${number(line)}. It may have changed since the link was made.`),
      skipped > 0 && link("source", { path, line: skipped }, `Show the lines before ${number(skipped + 1)}`),
      h("div", { class: "card flush" }, listing),
      last < lines.length && link("source", { path, line: last + 1 }, `Show the lines after ${number(last)}`),
    ];
  });
  return { title: lastName(path), content };
}
