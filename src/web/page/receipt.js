// One search: how it was read, what each expert did, and who voted for each hit.

import { about, get, lazy } from "./api.js";
import { NO_GRID, TIME_TICKS, TIME_TOOLTIP, chart, heightOf, series } from "./charts.js";
import { card, faint, h, link, stop, table, tag, tiles } from "./dom.js";
import { clipped, duration, moment, number } from "./format.js";
import { colour } from "./theme.js";

/** @type {View} */
export function receipt(params) {
  const content = lazy(async () => {
    /** @type {[Receipt, About]} */
    const [run, served] = await Promise.all([get("receipt", { id: params.get("id") || "last" }), about()]);
    const called = run.experts.filter((call) => call.status !== "gated");
    const above = run.bakeoff
      ? link("bakeoff", { id: run.bakeoff }, `Bakeoff, arm ${run.arm}`)
      : link("receipts", {}, "Receipts");
    const again =
      run.repo === served.root &&
      !run.reason.startsWith("given by") &&
      link("search", { q: run.question }, "Ask again");
    return [
      h(
        "div",
        {},
        h("nav", { class: "trail", "aria-label": "Trail" }, above),
        h("div", { class: "heading" }, h("h1", {}, clipped(run.question, 600)), again),
      ),
      h(
        "div",
        { class: "byline" },
        tag(run.class, "accent"),
        `Why: ${run.reason}`,
        run.relation && tag([run.relation, run.subjects.join(", ")].filter(Boolean).join(": ")),
        run.confidence !== null && faint(`confidence ${run.confidence.toFixed(2)}`),
        faint(`${moment(run.at)}, through ${run.door}, in ${run.repo}`),
      ),
      run.error && h("p", { class: "notice bad" }, run.error),
      tiles([
        ["Verdict", run.verdict ?? run.outcome],
        ["Time", duration(run.latency_ms)],
        ["Checking the index", duration(run.refresh_ms)],
        ["Hits", number(run.hits)],
        ["Cut", number(run.omitted)],
      ]),
      called.length > 0 &&
        h("div", { class: "pair" }, card("Waterfall", waterfall(run, called)), card("Experts", experts(run.experts))),
      run.top_hits.length > 0 && card("Top hits, with each expert's rank", votes(run, called, served)),
    ];
  });
  return { title: "Receipt", content };
}

/** An expert is called once it has started and the index is checked. @param {Receipt} run @param {ExpertCall[]} called */
function waterfall(run, called) {
  /** @param {ExpertCall} call @returns {[number, number]} */
  function span({ prepare_ms, latency_ms }) {
    const start = Math.max(run.refresh_ms, prepare_ms);
    return [start, start + latency_ms];
  }
  const gathered = Math.min(run.latency_ms, Math.max(...called.map((call) => span(call)[1])));
  /** @param {string} label @param {string} tone @param {([number, number] | null)[]} data */
  const bars = (label, tone, data) => ({
    label,
    data,
    backgroundColor: tone,
    grouped: false,
    barThickness: 16,
    minBarLength: 2,
  });
  /** @param {(call: ExpertCall) => [number, number] | null} bar */
  const ofExperts = (bar) => [null, ...called.map(bar), null];
  return chart("When each step ran", heightOf(called.length + 2), () => ({
    type: "bar",
    data: {
      labels: ["index check", ...called.map((call) => call.expert), "fusion, source"],
      datasets: [
        bars("Router", colour("edge"), [[0, run.refresh_ms], ...called.map(() => null), [gathered, run.latency_ms]]),
        bars(
          "Start-up",
          series(2),
          ofExperts((call) => (call.prepare_ms >= 1 ? [0, call.prepare_ms] : null)),
        ),
        bars(
          "Answered",
          series(0),
          ofExperts((call) => (call.status === "ok" ? span(call) : null)),
        ),
        bars(
          "No answer",
          colour("bad"),
          ofExperts((call) => (call.status === "ok" ? null : span(call))),
        ),
      ].filter(({ data }) => data.some(Boolean)),
    },
    options: {
      indexAxis: "y",
      scales: { x: { min: 0, ticks: TIME_TICKS }, y: NO_GRID },
      plugins: { tooltip: TIME_TOOLTIP },
    },
  }));
}

/** @param {ExpertCall[]} calls */
function experts(calls) {
  const rows = calls
    .toSorted((a, b) => (b.weight ?? 0) - (a.weight ?? 0))
    .map((call) => {
      const name = [call.expert, " ", faint(call.vendor)];
      if (call.status === "gated") return [name, faint("gated"), "", "", "", ""];
      return [
        name,
        tag(call.status, call.status === "ok" ? "good" : "bad"),
        call.weight,
        duration(call.latency_ms),
        duration(call.deadline_ms),
        number(call.hits),
      ];
    });
  const failures = calls
    .filter((call) => call.error)
    .map((call) => h("p", { class: "notice bad" }, `${call.expert} (${call.error_class}): ${call.error}`));
  return [table(["Expert", "Status", "#Weight", "#Time", "#Deadline", "#Hits"], rows), failures];
}

/** @param {Receipt} run @param {ExpertCall[]} called @param {About} served */
function votes(run, called, served) {
  const rows = run.top_hits.map(({ repo, location, line, name, score, votes }, at) => {
    const place = line ? `${location}:${line}` : location;
    const path = `${repo.slice(served.root.length).replaceAll("\\", "/")}/${location}`.replace(/^\/+/, "");
    const title = line && served.repos.includes(repo) ? stop("source", { path, line }, name ?? place) : (name ?? place);
    const ranks = called
      .map(({ expert }) => votes.find((vote) => vote.expert === expert))
      .map((vote) => (vote ? tag(`#${vote.rank}`, "accent") : faint("–")));
    return [faint(at + 1), [title, " ", name && faint(place)], ...ranks, score.toFixed(5)];
  });
  return table(["", "Hit", ...called.map((call) => `#${call.expert}`), "#Fused score"], rows);
}
