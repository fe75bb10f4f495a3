// The dashboard's figures by expert, by class and by question.

import { NO_GRID, TIME_TOOLTIP, chart, heightOf, series } from "./charts.js";
import { faint, h, table, tag } from "./dom.js";
import { duration, number, percent } from "./format.js";
import { receiptLink, runsLink, showMore } from "./runs.js";
import { colour } from "./theme.js";

const FLOOR_MS = 0.01;

/** @param {ExpertFigures[]} experts */
export function deadlines(experts) {
  /** @param {string} label @param {string} tone @param {number} barThickness @param {(it: ExpertFigures) => number} time */
  const bars = (label, tone, barThickness, time) => ({
    label,
    data: experts.map((it) => Math.max(FLOOR_MS, time(it))),
    backgroundColor: tone,
    grouped: false,
    barThickness,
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
        bars("p50", series(0), 12, (it) => it.p50_ms),
        bars("p95", series(1), 12, (it) => it.p95_ms),
        // Thicker, so that a p95 which passes it can't hide it.
        bars("Deadline", colour("track"), 24, (it) => it.deadline_ms),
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

/** @param {ExpertFigures} expert */
function p95({ p95_ms, deadline_ms }) {
  if (p95_ms < deadline_ms) return duration(p95_ms);
  return h("span", { class: "tag bad", title: "At or over its deadline" }, duration(p95_ms));
}

/** @param {ExpertFigures[]} experts @param {Chosen} chosen */
export function expertTable(experts, chosen) {
  /** @param {ExpertFigures} figures @param {string} status @param {number} count */
  const faults = ({ expert, vendor }, status, count) =>
    count ? runsLink(chosen, { expert, vendor, status }, tag(number(count), "bad")) : faint(0);
  const rows = experts.map((it) => [
    [it.expert, " ", it.vendor !== it.expert && faint(it.vendor)],
    number(it.calls),
    duration(it.p50_ms),
    p95(it),
    faint(duration(it.deadline_ms)),
    faults(it, "timeout", it.timeouts),
    faults(it, "error", it.errors),
    shareBar(it.top_hit_share),
  ]);
  return table(["Expert", "#Calls", "#p50", "#p95", "#Deadline", "#Timeouts", "#Errors", "#Top hits"], rows);
}

/** @param {Dashboard} figures */
export function classMix({ classes }) {
  const rows = classes.map((it) => [
    it.class,
    number(it.runs),
    duration(it.p50_ms),
    duration(it.p95_ms),
    shareBar(it.share),
  ]);
  return table(["Class", "#Searches", "#p50", "#p95", "#Share"], rows);
}

/** @param {Dashboard} figures @param {Chosen} chosen */
export function unanswered({ unanswered, unanswered_count, recent }, chosen) {
  if (!unanswered_count) return faint("Every question got a hit.");
  const rows = unanswered.map((it) => [
    receiptLink(chosen, it.last_run, it.question),
    it.last_error ? tag("failed", "bad") : faint(it.class),
    number(it.runs),
  ]);
  // With `latest` in its address, a longer list opens where the reader was.
  const longer = (/** @type {number} */ questions) => ({ ...chosen, questions, latest: recent.length });
  return [
    h("div", { class: "short" }, table(["Question", "Read as", "#Times"], rows)),
    showMore(rows.length, unanswered_count, longer),
  ];
}

/** @param {Dashboard} figures @param {Chosen} chosen */
export function errors({ errors }, chosen) {
  const rows = errors.map(({ expert, vendor, error_class, calls, last_run, last_error }) => [
    expert,
    tag(error_class, "bad"),
    runsLink(chosen, { expert, vendor, error_class }, number(calls)),
    receiptLink(chosen, last_run, last_error ?? ""),
  ]);
  return rows.length
    ? table(["Expert", "Class", "#Calls", "The last one"], rows)
    : faint("No expert failed or timed out.");
}
