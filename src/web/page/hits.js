// Hits as cards, under their headings.

import { snippet } from "./code.js";
import { faint, h, link, stop, tag } from "./dom.js";
import { counted } from "./format.js";

/** As in the text form, a mere mention never stands among exact hits. @param {Hit[]} hits @param {boolean} isExactAnswer */
export function sections(hits, isExactAnswer) {
  /** @param {Hit} hit */
  const headingOf = (hit) => hit.group ?? (isExactAnswer && !hit.is_exact ? "Other mentions" : "");
  return hits.map((hit, at) => {
    const [heading, before] = [headingOf(hit), hits[at - 1]];
    const isNew = heading !== (before ? headingOf(before) : "");
    return [isNew && h("h2", {}, heading || "Other hits"), hitCard(hit, isExactAnswer && !hit.is_exact)];
  });
}

/** @param {Hit} hit @param {boolean} isMention */
export function hitCard(hit, isMention = false) {
  return h(
    "article",
    { class: isMention ? "card flush hit mention" : "card flush hit" },
    h("div", { class: "head" }, title(hit), marks(hit), h("span", { class: "faint experts" }, hit.experts.join(" + "))),
    memory(hit),
    snippet(hit),
    unshownLines(hit),
    hit.text && h("p", { class: "prose" }, hit.text),
  );
}

/** @param {Pick<Hit, "via" | "provenance" | "detail" | "other_locales"> & {is_test?: boolean}} step */
export function marks({ via, provenance, detail, other_locales, is_test }) {
  return [
    is_test && tag("test"),
    via && via !== "calls" && tag(via),
    provenance && provenance !== "EXTRACTED" && tag(provenance.toLowerCase(), "warn"),
    detail && faint(detail),
    other_locales !== undefined && faint(`and in ${counted(other_locales, "other locale")}`),
  ];
}

/** Its notes, and its open items of the worklog. @param {Hit} hit */
export function memory({ notes = [], work = [] }) {
  /** @param {string} kind @param {string} lead @param {string | undefined} file @param {string} text @param {string} aside */
  const entry = (kind, lead, file, text, aside) =>
    h("p", { class: kind }, h("b", {}, file ? `${lead} on this file: ` : `${lead}: `), `${text} `, faint(aside));
  return [
    notes.map(({ text, author, changed, file }) =>
      entry("note", "Note", file, text, `By ${author}${changed ? ", before the code changed" : ""}`),
    ),
    work.map(({ id, title, kind, status, file }) => entry("work", `Open ${kind}`, file, title, `${status}, ${id}`)),
  ];
}

/** Counts the matching lines that its snippet has no room for. @param {Hit} hit */
export function unshownLines({ path, snippet, lines }) {
  const shown = new Set(snippet.split("\n").map((row) => parseInt(row)));
  const unshown = lines.filter((line) => !shown.has(line));
  const label = `${counted(unshown.length, "more matching line")}, from line ${unshown[0]}`;
  return unshown.length > 0 && h("p", { class: "unshown" }, link("source", { path, line: unshown[0] }, label));
}

/** @param {Hit} hit */
export function title({ path, line, end_line, lines, qualified, commit, author, date, url }) {
  if (commit)
    return [
      h("b", { class: "mono stop", tabindex: -1 }, commit.slice(0, 10)),
      faint([author, date].filter(Boolean).join(", ")),
    ];
  // A vendor's address of any other scheme could run a script.
  if (url) return /^https?:\/\//.test(url) ? h("a", { href: url, rel: "noreferrer", class: "stop" }, url) : url;
  const range = lines.length ? { line: lines[0] } : { line, end: end_line };
  return [stop("source", { path, ...range }, qualified ?? path), qualified && faint(`${path}:${range.line}`)];
}

/** @param {Site} site */
export const siteLink = ({ path, line }) => stop("source", { path, line }, `${path}:${line}`);
