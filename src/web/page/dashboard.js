// The receipts, summed up.

import { get, lazy } from "./api.js";
import { NO_GRID, TIME_TICKS, TIME_TOOLTIP, chart, heightOf, series } from "./charts.js";
import { address, card, empty, faint, fill, h, link, stop, table, tag, tiles } from "./dom.js";
import { clipped, counted, duration, lastName, moment, number, percent } from "./format.js";
import { colour } from "./theme.js";

const LATEST = 15;
const QUESTION_CHARS = 110;
const MAX_PERIODS = 400;
const STEP_MS = { minute: 60e3, hour: 3600e3, day: 86400e3 };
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

/** @type {View} */
export function dashboard(params) {
  const chosen = Object.fromEntries(params);
  /** @param {string} name @param {string} label @param {string[][]} choices */
  function filter(name, label, choices) {
    const known = choices.some(([value]) => value === (chosen[name] ?? ""))
      ? choices
      : [...choices, [chosen[name], chosen[name]]];
    const options = known.map(([value, text]) => h("option", { value, selected: value === chosen[name] }, text));
    const select = h("select", { "aria-label": label }, options);
    select.onchange = () => (location.hash = address("receipts", { ...chosen, [name]: select.value }));
    return select;
  }
  const filters = h("div", { class: "filters" });
  const content = lazy(async () => {
    /** @type {{figures: Dashboard, repos: string[]}} */
    const { figures, repos } = await get("dashboard", { latest: LATEST, ...chosen });
    /** @param {string} repo */
    const named = (repo) => [
      repo,
      repos.filter((it) => lastName(it) === lastName(repo)).length > 1 ? repo : lastName(repo),
    ];
    fill(filters, [
      filter("hours", "Time", SPANS),
      filter("repo", "Repository", [["", "All repositories"], ...repos.map(named)]),
      !chosen.bakeoff && filter("door", "Door", DOORS),
    ]);
    if (figures.runs) return panels(figures, chosen);
    return repos.length && params.size
      ? empty("No search fits these filters", link("receipts", {}, "Clear them"))
      : empty(
          "No receipts yet",
          "Every search leaves one, from an agent, the command line or here. ",
          link("search", {}, "Ask a question"),
        );
  });
  const replay =
    chosen.bakeoff && link("bakeoff", { id: chosen.bakeoff }, `of the arm ${chosen.arm ?? "…"} in a bakeoff`);
  return {
    title: "Receipts",
    content: [h("div", { class: "heading" }, h("h1", {}, "Receipts"), replay, filters), content],
  };
}

/** @param {Dashboard} figures @param {Params} chosen */
function panels(figures, chosen) {
  const { runs, failed, experts, recent } = figures;
  const timeouts = experts.reduce((sum, it) => sum + it.timeouts, 0);
  const more = recent.length < runs && link("receipts", { ...chosen, latest: recent.length + 100 }, "Show more");
  return [
    tiles([
      ["Searches", number(runs)],
      ["Median time", duration(figures.p50_ms)],
      ["95th percentile", duration(figures.p95_ms)],
      ["With no hit", number(figures.empty)],
      ["Unsure", number(figures.verdicts.find((it) => it.verdict === "unsure")?.runs ?? 0)],
      ["Failed", number(failed)],
      ["Timeouts", number(timeouts)],
    ]),
    h("div", { class: "pair" }, overTime(figures.periods)),
    h(
      "div",
      { class: "pair" },
      card("Experts against their deadlines, on a log scale", deadlines(experts)),
      card("Experts", expertTable(experts)),
    ),
    h(
      "div",
      { class: "pair" },
      card("Classes of question", classMix(figures)),
      card("Questions with no answer", unanswered(figures)),
    ),
    card("Errors and timeouts by class", errors(figures)),
    card("Latest", latest(recent), more),
  ];
}

/** @param {Period[]} periods */
function overTime(periods) {
  const grain = periods[0]?.grain ?? "day";
  const byStart = new Map(periods.map((period) => [Date.parse(period.start), period]));
  const [first = 0, last = 0] = [[...byStart.keys()][0], [...byStart.keys()].at(-1)];
  const length = Math.min(MAX_PERIODS, Math.max(12, (last - first) / STEP_MS[grain] + 1));
  const starts = Array.from({ length }, (_, at) => last - (length - 1 - at) * STEP_MS[grain]);
  /** @type {Record<Period["grain"], Intl.DateTimeFormatOptions>} */
  const forms = {
    minute: { hour: "2-digit", minute: "2-digit" },
    hour: { weekday: "short", hour: "2-digit", minute: "2-digit" },
    day: { month: "short", day: "numeric", timeZone: "UTC" },
  };
  const labels = starts.map((start) => new Date(start).toLocaleString([], forms[grain]));
  /** @param {string} label @param {string} tone @param {(period: Period) => number} figure */
  const dataset = (label, tone, figure) => {
    const data = starts.map((start) => byStart.get(start)).map((period) => (period ? figure(period) : null));
    return { label, data, backgroundColor: tone, borderColor: tone };
  };
  const x = { ...NO_GRID, ticks: { maxTicksLimit: 6, maxRotation: 0 } };
  const volume = chart("Searches over time", 200, () => ({
    type: "bar",
    data: {
      labels,
      datasets: [
        dataset("Answered", series(0), (it) => it.runs - it.failed),
        dataset("Failed", colour("bad"), (it) => it.failed),
      ],
    },
    options: {
      scales: { x: { ...x, stacked: true }, y: { stacked: true, ticks: { precision: 0, maxTicksLimit: 6 } } },
    },
  }));
  const latency = chart("Latency over time", 200, () => ({
    type: "line",
    data: {
      labels,
      datasets: [dataset("p50", series(0), (it) => it.p50_ms), dataset("p95", series(1), (it) => it.p95_ms)],
    },
    options: {
      spanGaps: true,
      interaction: { mode: "index", intersect: false },
      elements: { line: { borderWidth: 2 }, point: { radius: 2 } },
      scales: { x, y: { beginAtZero: true, ticks: TIME_TICKS } },
      plugins: { tooltip: TIME_TOOLTIP },
    },
  }));
  return [card(`Searches per ${grain}`, volume), card("Latency", latency)];
}

/** @param {ExpertFigures[]} experts */
function deadlines(experts) {
  const FLOOR_MS = 0.01;
  /** @param {string} label @param {string} tone @param {(it: ExpertFigures) => number} time */
  const bars = (label, tone, time) => ({
    label,
    data: experts.map((it) => Math.max(FLOOR_MS, time(it))),
    backgroundColor: tone,
    grouped: false,
    barThickness: 14,
  });
  /** @param {string | number} value */
  const callback = (value) => (Number.isInteger(Math.log10(Number(value))) ? duration(Number(value)) : null);
  const isShared = (/** @type {ExpertFigures} */ it) =>
    experts.some((other) => other !== it && other.expert === it.expert);
  return chart("Each expert's p50 and p95 beside its deadline", heightOf(experts.length), () => ({
    type: "bar",
    data: {
      labels: experts.map((it) => (isShared(it) ? `${it.expert} (${it.vendor})` : it.expert)),
      datasets: [
        bars("p50", series(0), (it) => it.p50_ms),
        bars("p95", series(1), (it) => it.p95_ms),
        bars("Deadline", colour("track"), (it) => it.deadline_ms),
      ],
    },
    options: {
      indexAxis: "y",
      interaction: { mode: "index", axis: "y", intersect: false },
      scales: {
        x: { type: "logarithmic", min: FLOOR_MS, ticks: { callback, maxRotation: 0, autoSkip: false } },
        y: NO_GRID,
      },
      plugins: { tooltip: TIME_TOOLTIP },
    },
  }));
}

/** @param {number} share */
const shareBar = (share) => h("span", { class: "share" }, percent(share), h("meter", { value: share }));

/** @param {number} count */
const faults = (count) => (count ? tag(number(count), "bad") : faint(0));

/** @param {ExpertFigures[]} experts */
function expertTable(experts) {
  const rows = experts.map((it) => [
    [it.expert, " ", it.vendor !== it.expert && faint(it.vendor)],
    number(it.calls),
    duration(it.p50_ms),
    duration(it.p95_ms),
    faults(it.timeouts),
    faults(it.errors),
    shareBar(it.top_hit_share),
  ]);
  return table(["Expert", "#Calls", "#p50", "#p95", "#Timeouts", "#Errors", "#Top hits"], rows);
}

/** @param {Dashboard} figures */
function classMix({ classes }) {
  const rows = classes.map((it) => [
    it.class,
    number(it.runs),
    duration(it.p50_ms),
    duration(it.p95_ms),
    shareBar(it.share),
  ]);
  return table(["Class", "#Searches", "#p50", "#p95", "#Share"], rows);
}

/** @param {string} id @param {string} question */
const asked = (id, question) => stop("receipt", { id }, clipped(question.trim() || "(empty)", QUESTION_CHARS));

/** @param {Dashboard} figures */
function unanswered({ unanswered }) {
  const rows = unanswered.map((it) => [
    asked(it.last_run, it.question),
    it.last_error ? tag("failed", "bad") : faint(it.class),
    number(it.runs),
  ]);
  return rows.length
    ? h("div", { class: "short" }, table(["Question", "Read as", "#Times"], rows))
    : faint("Every question got a hit.");
}

/** @param {Dashboard} figures */
function errors({ errors }) {
  const rows = errors.map((it) => [
    it.expert,
    tag(it.error_class, "bad"),
    number(it.calls),
    asked(it.last_run, it.last_error ?? ""),
  ]);
  return rows.length
    ? table(["Expert", "Class", "#Calls", "The last one"], rows)
    : faint("No expert failed or timed out.");
}

/** @param {Run[]} runs */
function latest(runs) {
  const rows = runs.map((run) => [
    asked(run.id, run.question),
    faint(run.class),
    faint(run.door),
    run.outcome === "answered" ? counted(run.hits, "hit") : tag(run.outcome, "bad"),
    duration(run.latency_ms),
    faint(moment(run.at)),
  ]);
  return table(["Question", "Class", "Door", "#Outcome", "#Time", "#When"], rows);
}
