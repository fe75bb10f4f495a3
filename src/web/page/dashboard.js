// The receipts, summed up.

import { get, lazy } from "./api.js";
import { address, card, empty, fill, h, link, tiles } from "./dom.js";
import { classMix, deadlines, errors, expertTable, unanswered } from "./figures.js";
import { counted, duration, lastName, number } from "./format.js";
import { followReceipts } from "./live.js";
import { isNarrowed, runList, runsLink } from "./runs.js";
import { overTime, utcOffsets } from "./timeline.js";

const LATEST = 15;
const SPANS = [
  ["", "All time"],
  ["1", "Last hour"],
  ["24", "Last 24 hours"],
  ["168", "Last 7 days"],
  ["720", "Last 30 days"],
];
const DOORS = [
  ["", "All real use"],
  ["mcp", "MCP"],
  ["cli", "Command line"],
  ["web", "This page"],
  ["library", "Library"],
  ["bakeoff", "Bakeoffs"],
];
const ALL_REPOS = ["", "All repositories"];

/** @type {View} */
export function dashboard(params) {
  const chosen = Object.fromEntries(params);
  const repoFilter = filter(chosen, "repo", "Repository", [ALL_REPOS]);
  const filters = h(
    "div",
    { class: "filters" },
    filter(chosen, "hours", "Time", SPANS),
    repoFilter,
    !chosen.bakeoff && filter(chosen, "door", "Door", DOORS),
  );

  async function load() {
    const asked = { latest: LATEST, ...chosen, all: chosen.older && "true", utc_offsets: JSON.stringify(utcOffsets()) };
    /** @type {Dashboard} */
    const figures = await get("dashboard", asked);
    // This reads every run, so the figures don't wait for it. If it fails, the filter keeps its choices.
    get("repos").then(
      (repos) => fill(repoFilter, options([ALL_REPOS, ...named(repos)], chosen.repo)),
      () => {},
    );
    return figures.runs ? panels(figures, chosen) : nothing(chosen);
  }
  const content = lazy(() => followReceipts(load, { asksFirst: Boolean(chosen.older) }));
  const replay =
    chosen.bakeoff &&
    link("bakeoff", { id: chosen.bakeoff }, chosen.arm ? `of the arm ${chosen.arm} in a bakeoff` : "of a bakeoff");
  return {
    title: "Receipts",
    content: [h("div", { class: "heading" }, h("h1", {}, "Receipts"), replay, filters), content],
  };
}

/** @param {Chosen} chosen @param {string} name @param {string} label @param {string[][]} choices */
function filter(chosen, name, label, choices) {
  const select = h("select", { "aria-label": label }, options(choices, chosen[name]));
  select.onchange = () => (location.hash = address("receipts", { ...chosen, [name]: select.value }));
  return select;
}

/** An address may have a value that is none of the choices. @param {string[][]} choices */
function options(choices, current = "") {
  const known = choices.some(([value]) => value === current) ? choices : [...choices, [current, current]];
  return known.map(([value, text]) => h("option", { value, selected: value === current }, text));
}

/** Each with its folder's name, or its whole path if another has that name. @param {string[]} repos */
function named(repos) {
  const namesakes = Map.groupBy(repos, lastName);
  return repos.map((repo) => [repo, namesakes.get(lastName(repo))?.length === 1 ? lastName(repo) : repo]);
}

/** @param {Chosen} chosen */
function nothing(chosen) {
  if (["hours", "repo", "door", "bakeoff", "arm"].some((name) => chosen[name])) {
    return empty("No search fits these filters", link("receipts", {}, "Clear them"));
  }
  return empty(
    "No receipts yet",
    "Every search leaves one, from an agent, the command line or here. ",
    link("search", {}, "Ask a question"),
  );
}

/** @param {Dashboard} figures @param {Chosen} chosen */
function panels(figures, chosen) {
  const list = runList(figures, chosen);
  return [
    figures.older_runs > 0 && olderRuns(figures, chosen),
    totals(figures, chosen),
    isNarrowed(chosen) && list,
    h("div", { class: "pair" }, overTime(figures.periods)),
    h(
      "div",
      { class: "pair" },
      card("Experts against their deadlines, on a log scale", deadlines(figures.experts)),
      card("Experts", expertTable(figures.experts, chosen)),
    ),
    h(
      "div",
      { class: "pair" },
      card("Classes of question", classMix(figures)),
      card("Questions with no answer", unanswered(figures, chosen)),
    ),
    card("Errors and timeouts by class", errors(figures, chosen)),
    !isNarrowed(chosen) && list,
  ];
}

/** @param {Dashboard} figures @param {Chosen} chosen */
function olderRuns({ runs, older_runs }, chosen) {
  const leftOut = counted(older_runs, "older one");
  return h(
    "p",
    { class: "notice warn" },
    `Everything here is of the latest ${number(runs)} searches, and leaves out ${leftOut}.`,
    link("receipts", { ...chosen, older: 1 }, `Sum up all ${number(runs + older_runs)}, which is slower`),
  );
}

/** @param {Dashboard} figures @param {Chosen} chosen */
function totals(figures, chosen) {
  /** @param {number} count @param {Params} which */
  const leading = (count, which) => (count ? runsLink(chosen, which, number(count)) : "0");
  const unsure = figures.verdicts.find((it) => it.verdict === "unsure")?.runs ?? 0;
  const timeouts = figures.experts.reduce((sum, it) => sum + it.timeouts, 0);
  const errors = figures.experts.reduce((sum, it) => sum + it.errors, 0);
  return tiles([
    ["Searches", number(figures.runs)],
    ["Median time", duration(figures.p50_ms)],
    ["p95 time", duration(figures.p95_ms)],
    ["With no hit", leading(figures.empty, { outcome: "empty" })],
    ["Unsure", leading(unsure, { verdict: "unsure" })],
    ["Failed", leading(figures.failed, { outcome: "failed" })],
    ["Cancelled", leading(figures.cancelled, { outcome: "cancelled" })],
    ["Timeouts", leading(timeouts, { status: "timeout" })],
    ["Expert errors", leading(errors, { status: "error" })],
  ]);
}
