// One search: how it was read, what each expert did, and who voted for each hit.

import { about, get, lazy } from "./api.js";
import { card, faint, h, link, stop, table, tag, tiles } from "./dom.js";
import { clipped, counted, duration, moment, number } from "./format.js";
import { wasCancelled, waterfall } from "./waterfall.js";

const HEADING_CHARS = 200;

/** The rest of its address is that of the dashboard from which it was opened. @type {View} */
export function receipt(params) {
  const { id, ...chosen } = Object.fromEntries(params);
  const content = lazy(async () => {
    /** @type {[Receipt, About]} */
    const [run, served] = await Promise.all([get("receipt", { id: id || "last" }), about()]);
    const called = run.experts.filter((call) => call.status !== "gated");
    const [firstLine = ""] = run.question.trim().split("\n");
    const heading = clipped(firstLine, HEADING_CHARS);
    return [
      h(
        "div",
        {},
        trail(run, chosen),
        h("div", { class: "heading" }, h("h1", {}, heading || "(empty)"), askAgain(run, served)),
      ),
      heading !== run.question.trim() && wholeQuestion(run.question),
      byline(run),
      run.error && h("p", { class: `notice ${run.outcome === "cancelled" ? "warn" : "bad"}` }, run.error),
      tiles([
        ["Verdict", run.verdict ?? run.outcome],
        ["Time", duration(run.latency_ms)],
        ["Checking the index", duration(run.refresh_ms)],
        ["Hits", number(run.hits)],
        ["Cut", number(run.omitted)],
      ]),
      called.length > 0 &&
        h("div", { class: "pair" }, card("Waterfall", waterfall(run, called)), card("Experts", experts(run))),
      run.top_hits.length > 0 &&
        card(
          "Top hits, with each expert's rank",
          votes(run, called, served),
          run.hits > run.top_hits.length &&
            faint(`A receipt keeps the first ${run.top_hits.length} of its ${number(run.hits)} hits.`),
        ),
    ];
  });
  return { title: "Receipt", content };
}

/** @param {Receipt} run @param {Chosen} chosen */
function trail(run, chosen) {
  const isFromDashboard = Object.keys(chosen).length > 0;
  return h(
    "nav",
    { class: "trail", "aria-label": "Trail" },
    run.bakeoff && link("bakeoff", { id: run.bakeoff }, `Bakeoff, arm ${run.arm}`),
    (isFromDashboard || !run.bakeoff) && link("receipts", chosen, "Receipts"),
  );
}

/** The page can give a search its scope and limit, but not its class or experts. @param {Receipt} run @param {About} served */
function askAgain(run, served) {
  if (run.repo !== served.root || run.reason.startsWith("given by")) return null;
  const text = run.chosen_experts ? "Ask again, of the usual experts" : "Ask again";
  return link("search", { q: run.question, scope: run.scope, limit: run.hit_limit }, text);
}

/** @param {string} question */
function wholeQuestion(question) {
  const lines = counted(question.trimEnd().split("\n").length, "line");
  return h(
    "details",
    {},
    h("summary", {}, `The whole question, ${lines}`),
    h("pre", { class: "card whole-question" }, question),
  );
}

/** @param {Receipt} run */
function byline(run) {
  return h(
    "div",
    { class: "byline wrapping" },
    tag(run.class, "accent"),
    `Why: ${run.reason}`,
    run.relation && tag([run.relation, run.subjects.join(", ")].filter(Boolean).join(": ")),
    run.scope && tag(`scope: ${run.scope}`),
    run.hit_limit !== null && tag(`limit: ${number(run.hit_limit)}`),
    run.chosen_experts && tag(`experts: ${run.chosen_experts.join(", ")}`),
    run.confidence !== null && faint(`confidence ${run.confidence.toFixed(2)}`),
    faint(`${moment(run.at)}, through ${run.door}, in ${run.repo}`),
  );
}

/** @param {Receipt} run */
function experts(run) {
  const rows = run.experts
    .toSorted((a, b) => (b.weight ?? 0) - (a.weight ?? 0))
    .map((call) => {
      const name = [call.expert, " ", faint(call.vendor)];
      if (call.status === "gated") return [name, faint("gated"), "", "", "", "", ""];
      return [
        name,
        wasCancelled(run, call) ? tag("cancelled") : tag(call.status, call.status === "ok" ? "good" : "bad"),
        Number(call.weight?.toFixed(2) ?? 0),
        duration(call.prepare_ms),
        duration(call.latency_ms),
        duration(call.deadline_ms),
        number(call.hits),
      ];
    });
  const failures = run.experts
    .filter((call) => call.error && !wasCancelled(run, call))
    .map((call) => h("p", { class: "notice bad" }, `${call.expert} (${call.error_class}): ${call.error}`));
  return [table(["Expert", "Status", "#Weight", "#Start-up", "#Time", "#Deadline", "#Hits"], rows), failures];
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
