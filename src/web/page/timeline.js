// Searches and their latency over time, by the reader's own clock.

import { NO_GRID, TIME_TICKS, TIME_TOOLTIP, chart, series } from "./charts.js";
import { card, faint } from "./dom.js";
import { counted } from "./format.js";
import { colour } from "./theme.js";

const MIN_PERIODS = 12;
const MAX_PERIODS = 400;
const STEP_MS = { minute: 60e3, hour: 3600e3, day: 86400e3 };
const WEEK_MINUTES = 7 * 24 * 60;
const WEEKS_OF_OFFSETS = 520;
/** @type {Record<Period["grain"], Intl.DateTimeFormatOptions>} */
const LABEL_FORMS = {
  minute: { hour: "2-digit", minute: "2-digit" },
  hour: { weekday: "short", hour: "2-digit", minute: "2-digit" },
  day: { month: "short", day: "numeric" },
};

/** The reader's time zone for the server: each Unix time at which the clocks changed, and the minutes ahead of UTC from then. */
export function utcOffsets() {
  /** @param {number} minute Since 1970. */
  const offsetAt = (minute) => -new Date(minute * 60e3).getTimezoneOffset();
  const now = Math.ceil(Date.now() / 60e3);
  const first = now - WEEKS_OF_OFFSETS * WEEK_MINUTES;
  const offsets = [[0, offsetAt(first)]];
  for (let week = first; week <= now; week += WEEK_MINUTES) {
    let [before, after] = [week, week + WEEK_MINUTES];
    if (offsetAt(before) === offsetAt(after)) continue;
    while (after - before > 1) {
      const middle = Math.floor((before + after) / 2);
      if (offsetAt(middle) === offsetAt(before)) before = middle;
      else after = middle;
    }
    offsets.push([after * 60, offsetAt(after)]);
  }
  return offsets;
}

/** @param {Period[]} periods */
export function overTime(periods) {
  const grain = periods[0]?.grain ?? "day";
  const byStart = new Map(periods.map((period) => [Date.parse(period.start), period]));
  const [first = 0, last = 0] = [[...byStart.keys()][0], [...byStart.keys()].at(-1)];
  const length = Math.min(MAX_PERIODS, Math.max(MIN_PERIODS, (last - first) / STEP_MS[grain] + 1));
  const starts = Array.from({ length }, (_, at) => last - (length - 1 - at) * STEP_MS[grain]);
  // The server has already shifted the starts to the reader's clock.
  const labels = starts.map((start) => new Date(start).toLocaleString([], { ...LABEL_FORMS[grain], timeZone: "UTC" }));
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
        dataset("Answered", series(0), (it) => it.runs - it.failed - it.cancelled),
        dataset("Failed", colour("bad"), (it) => it.failed),
        dataset("Cancelled", colour("edge"), (it) => it.cancelled),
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

  const earlier = periods.filter((period) => Date.parse(period.start) < (starts[0] ?? 0));
  const uncharted = earlier.reduce((sum, period) => sum + period.runs, 0);
  const note = [
    `Times are in ${Intl.DateTimeFormat().resolvedOptions().timeZone.replaceAll("_", " ")}.`,
    uncharted > 0 &&
      ` The charts show ${length} ${grain}s, and leave out ${counted(uncharted, "earlier search", "earlier searches")}.`,
  ];
  return [card(`Searches per ${grain}`, volume, faint(note)), card("Latency", latency)];
}
