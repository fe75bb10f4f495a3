// The head of an answer: its verdict, its summary, and the whole of each list that the summary cuts short.

import { faint, h, link, table, tag } from "./dom.js";
import { counted, duration, number } from "./format.js";
import { siteLink } from "./hits.js";
import { folded, openable } from "./lists.js";

const FIRST_SHOWN = 100;
const FIRST_LOOSE_ENDS = 8;
const MAX_REMARKS = 8;

/** @type {Record<Verdict, {tone: string, meaning: string}>} */
const VERDICTS = {
  found: { tone: "good", meaning: "What was asked for is in the answer." },
  none: { tone: "", meaning: "It is not there, and nothing speaks against that." },
  unsure: { tone: "warn", meaning: "A weak match, a partial answer, or a negative with a doubt." },
  failed: { tone: "bad", meaning: "The expert that was needed gave no answer." },
};

/** @param {Answer} answer */
export function verdict(answer) {
  const [first = "", ...rest] = answer.summary.split("\n");
  const { tone, meaning } = VERDICTS[answer.verdict];
  return h(
    "div",
    { class: "verdict", role: answer.verdict === "failed" && "alert" },
    h(
      "div",
      { class: "lead" },
      h("span", { class: `tag ${tone}`, title: meaning, "aria-label": "Verdict" }, answer.verdict),
      // The tag says it already.
      h("h1", {}, first.replace(/^Unsure\. /, "")),
    ),
    remarks(rest, answer),
    wholeLists(answer),
    byline(answer),
  );
}

/** @param {string[]} lines @param {Answer} answer */
function remarks(lines, { cited_files, report }) {
  // The indented lines that start a list of the report give way to that whole list.
  const starts = [
    ...(report?.loose_ends?.sites ?? []).map(({ path, line }) => `  ${path}:${line}  `),
    ...(report?.flows ?? []).slice(0, 1).map(({ name }) => `  ${name}, `),
  ];
  const blocks = `\n${lines.join("\n")}`.split(/\n(?! )/).map((block) => block.split("\n"));
  const kept = blocks.filter(([, item]) => !starts.some((start) => item?.startsWith(start))).flat();
  /** @param {string[]} shown */
  const paragraph = (shown) => h("p", {}, withLinks(shown.join("\n"), cited_files));
  const said = kept.filter(Boolean);
  if (said.length <= MAX_REMARKS || !report?.flows) return said.length > 0 && paragraph(said);
  const more = said.slice(1);
  return [paragraph(said.slice(0, 1)), openable("summary", counted(more.length, "more line"), () => paragraph(more))];
}

/** Each `path:line` of these files is a link. @param {string} text @param {string[]} files */
function withLinks(text, files) {
  if (!files.length) return text;
  const escaped = files.map((path) => path.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return text.split(new RegExp(`(?<![^\\s(])((?:${escaped.join("|")}):\\d+)`)).map((piece, at) => {
    const colon = piece.lastIndexOf(":");
    return at % 2 ? link("source", { path: piece.slice(0, colon), line: piece.slice(colon + 1) }, piece) : piece;
  });
}

/** @param {Answer} answer */
function wholeLists({ summary, report, changed = [], tests = [] }) {
  /** @template Item @param {string} name @param {string} title @param {Item[]} items @param {string[]} headings @param {(item: Item) => Child[]} cells */
  const list = (name, title, items, headings, cells) =>
    items.length > 0 &&
    openable(name, title, () => folded(name, items, FIRST_SHOWN, (shown) => table(headings, shown.map(cells))));
  const [flows, unresolved] = [report?.flows ?? [], report?.unresolved ?? { count: 0, sites: [] }];
  const hasUnnamed = unresolved.sites.some(({ path, line }) => !summary.includes(`${path}:${line}`));
  const listed = unresolved.sites.length < unresolved.count ? `, of which ${unresolved.sites.length} are listed` : "";
  return [
    list(
      "flows",
      `It breaks ${counted(flows.length, "flow")}`,
      flows,
      ["Flow", "Breaks in", "At", "Which uses"],
      (it) => [
        link("source", { path: it.path, line: it.line }, it.name),
        it.step.name,
        siteLink(it.step),
        it.step.uses,
      ],
    ),
    list("changed", counted(changed.length, "changed definition"), changed, ["Definition", "Change", "Where"], (it) => [
      it.qualified,
      it.change,
      siteLink(it),
    ]),
    list("tests", `${counted(tests.length, "test")} to run`, tests, ["Test", "Where"], (it) => [
      it.qualified ?? "The whole file",
      siteLink(it),
    ]),
    hasUnnamed &&
      list("unresolved", counted(unresolved.count, "unresolved call") + listed, unresolved.sites, ["Where"], (it) => [
        siteLink(it),
      ]),
  ];
}

/** @param {Answer} answer */
function byline({ class: kind, receipt }) {
  const experts = receipt.experts
    .filter((it) => it.status !== "gated")
    .map(({ id, status, latency_ms }) =>
      status === "ok" ? faint(`${id} ${duration(latency_ms)}`) : tag(`${id} ${status}`, "bad"),
    );
  return h("div", { class: "byline" }, tag(kind, "accent"), experts, link("receipt", { id: receipt.id }, "Receipt"));
}

/** The lines that speak against a negative. @param {Answer} answer @param {string | undefined} scope */
export function looseEnds({ question, report, loose_lines }, scope) {
  if (!report?.loose_ends) return null;
  const { count, sites } = report.loose_ends;
  const rows = sites.map((site, at) => [siteLink(site), h("span", { class: "mono" }, loose_lines[at])]);
  return h(
    "section",
    { class: "card loose-ends" },
    h("h2", {}, "Loose ends ", faint(`${counted(count, "line")} to check before you trust this`)),
    folded("loose-ends", rows, FIRST_LOOSE_ENDS, (shown) => table(["Where", "Line"], shown)),
    sites.length < count &&
      h(
        "p",
        { class: "byline" },
        `${number(count - sites.length)} more were cut.`,
        link("search", { q: question, scope, limit: count }, "Get them all"),
      ),
  );
}
