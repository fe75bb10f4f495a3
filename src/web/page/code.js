// Numbered, highlighted source.

import { h } from "./dom.js";

/** Highlighting more would stall the page. */
const MAX_HIGHLIGHTED_CHARS = 400_000;
/** @type {Map<string, string>} */
const LANGUAGES = new Map([
  ["vue", "xml"],
  ["svelte", "xml"],
  ["astro", "xml"],
  ["pyi", "python"],
]);

/** The pieces of each line. Only the highlighter's text and class names are taken. @param {string} text @param {string} path */
function highlighted(text, path) {
  const extension = path.split(".").at(-1) ?? "";
  const language = LANGUAGES.get(extension) ?? extension;
  if (!hljs.getLanguage(language) || text.length > MAX_HIGHLIGHTED_CHARS) return text.split("\n").map((line) => [line]);
  const markup = hljs.highlight(text, { language, ignoreIllegals: true }).value;
  const inert = new DOMParser().parseFromString(`<body><div>${markup}`, "text/html");
  const texts = inert.createTreeWalker(inert.body, NodeFilter.SHOW_TEXT);
  /** @type {Child[][]} */
  const lines = [[]];
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    const kind = node.parentElement?.className;
    node.textContent?.split("\n").forEach((piece, at) => {
      if (at > 0) lines.push([]);
      if (piece) lines.at(-1)?.push(kind ? h("span", { class: kind }, piece) : piece);
    });
  }
  return lines;
}

/**
 * @param {string} path
 * @param {[number | null, string][]} rows A row with no number stands for lines that are left out.
 * @param {(line: number) => boolean} isMarked
 */
export function code(path, rows, isMarked = () => false) {
  // Lines that are not adjacent are read apart, so that an open string in one doesn't colour the next.
  /** @type {string[][]} */
  const runs = [];
  rows.forEach(([line, text], at) => {
    if (line === null || rows[at - 1]?.[0] !== line - 1) runs.push([]);
    runs.at(-1)?.push(text.replaceAll("\r", ""));
  });
  const pieces = runs.flatMap((run) => highlighted(run.join("\n"), path));
  const lines = rows.map(([line, text], at) =>
    line === null
      ? h("div", { class: "line faint" }, text)
      : h("div", { class: isMarked(line) ? "line marked" : "line", "data-line": line }, pieces[at]),
  );
  return h("div", { class: "code" }, h("div", {}, lines));
}

/** A hit's source, with its matching lines marked where it shows others too. @param {Hit} hit */
export function snippet({ path, snippet, lines }) {
  /** @type {[number | null, string][]} */
  const rows = snippet.split("\n").map((row) => {
    const [, line, text] = /^(\d+)(?: {2}(.*))?$/s.exec(row) ?? [];
    return line ? [Number(line), text ?? ""] : [null, row];
  });
  return snippet !== "" && code(path ?? "", rows, (line) => rows.length > lines.length && lines.includes(line));
}
