// When each step of a search ran.

import { NO_GRID, TIME_TICKS, TIME_TOOLTIP, chart, heightOf, series } from "./charts.js";
import { colour } from "./theme.js";

/** A shorter wait gets no bar. */
const LEAST_MS = 1;
/** Each kind of bar, with its colour. @type {[string, () => string][]} */
const KINDS = [
  ["Router", () => colour("edge")],
  ["Start-up", () => series(2)],
  ["Answered", () => series(0)],
  ["No answer", () => colour("bad")],
  ["Cancelled", () => series(5)],
];

/** A row of the chart, with a span of time for some kinds of bar. @typedef {{label: string, spans: Record<string, [number, number]>}} Step */

/** Such a call is not its vendor's failure. @param {Receipt} run @param {ExpertCall} call */
export const wasCancelled = (run, call) => run.outcome === "cancelled" && call.error_class === "cancelled";

/** @param {Receipt} run @param {ExpertCall} call @returns {Step} */
function expertStep(run, call) {
  // An older receipt doesn't say, but no expert is asked before the index is checked and it has started.
  const asked = call.asked_ms ?? run.refresh_ms + call.prepare_ms;
  const ending = call.status === "ok" ? "Answered" : wasCancelled(run, call) ? "Cancelled" : "No answer";
  /** @type {Step["spans"]} */
  const spans = { [ending]: [asked, asked + call.latency_ms] };
  if (call.prepare_ms >= LEAST_MS) spans["Start-up"] = [Math.max(run.refresh_ms, asked - call.prepare_ms), asked];
  return { label: call.expert, spans };
}

/** @param {Receipt} run @param {ExpertCall[]} called @returns {Step[]} */
function steps(run, called) {
  const experts = called.map((call) => expertStep(run, call));
  const times = experts.flatMap(({ spans }) => Object.values(spans).flat());
  const [begun, ended] = [Math.min(...times), Math.min(run.latency_ms, Math.max(...times))];
  const gathered = run.gathered_ms ?? ended;
  /** @param {string} label @param {number} from @param {number} to @returns {Step} */
  const own = (label, from, to) => ({ label, spans: { Router: [from, to] } });
  return [
    own("index check", 0, run.refresh_ms),
    ...(begun - run.refresh_ms >= LEAST_MS ? [own("reading the question", run.refresh_ms, begun)] : []),
    ...experts,
    ...(gathered - ended >= LEAST_MS ? [own("other readings", ended, gathered)] : []),
    own("fusion, source", gathered, run.latency_ms),
  ];
}

/** @param {Receipt} run @param {ExpertCall[]} called */
export function waterfall(run, called) {
  const rows = steps(run, called);
  const kinds = KINDS.filter(([kind]) => rows.some(({ spans }) => spans[kind]));
  return chart("When each step ran", heightOf(rows.length), () => ({
    type: "bar",
    data: {
      labels: rows.map(({ label }) => label),
      datasets: kinds.map(([kind, tone]) => ({
        label: kind,
        data: rows.map(({ spans }) => spans[kind] ?? null),
        backgroundColor: tone(),
        grouped: false,
        barThickness: 16,
        minBarLength: 2,
      })),
    },
    options: {
      indexAxis: "y",
      scales: { x: { min: 0, ticks: TIME_TICKS }, y: NO_GRID },
      plugins: { tooltip: TIME_TOOLTIP },
    },
  }));
}
