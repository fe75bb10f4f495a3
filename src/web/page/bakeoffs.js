// The bakeoffs that were run, and one of them with its arms side by side.

import { get, lazy } from "./api.js";
import { NO_GRID, chart, series } from "./charts.js";
import { card, empty, faint, h, link, stop, table, tag, warning } from "./dom.js";
import { clipped, counted, duration, lastName, moment, number } from "./format.js";

const QUESTION_CHARS = 140;
const OPEN_WARNINGS = 5;

/** @type {View} */
export function bakeoffs() {
  const content = lazy(async () => {
    /** @type {BakeoffArm[]} */
    const all = await get("bakeoffs");
    const rows = [...Map.groupBy(all, (arm) => arm.bakeoff)].map(([id, arms]) => [
      stop("bakeoff", { id }, moment(arms[0]?.at ?? "")),
      h("span", { class: "mono faint" }, id),
      lastNames(arms[0]?.repos ?? []),
      lastNames(arms[0]?.files ?? []),
      h(
        "span",
        { class: "byline" },
        arms.map(({ arm, score }) => h("span", {}, `${arm} `, h("b", {}, score.toFixed(3)))),
      ),
      number(arms[0]?.questions ?? 0),
    ]);
    if (rows.length)
      return h("div", { class: "card" }, table(["When", "Id", "Repository", "Fixtures", "Scores", "#Questions"], rows));
    const command = h("code", {}, "quorum bakeoff questions.jsonl");
    return empty(
      "No bakeoffs yet",
      "A bakeoff replays questions with known answers against several configs. Run ",
      command,
      ", and it appears here.",
    );
  });
  return { title: "Bakeoffs", content: [h("h1", {}, "Bakeoffs"), content] };
}

/** @param {string[]} paths */
const lastNames = (paths) => h("span", { class: "wrapping", title: paths.join("\n") }, paths.map(lastName).join(", "));

/** @type {View} */
export function bakeoff(params) {
  const content = lazy(async () => {
    /** @type {Bakeoff} */
    const report = await get("bakeoff", { id: params.get("id") || "last" });
    const title = h(
      "h1",
      {},
      `${counted(report.arms.length, "arm")} on ${counted(report.questions.length, "question")}`,
    );
    return [
      h(
        "div",
        { class: "verdict" },
        h("nav", { class: "trail", "aria-label": "Trail" }, link("bakeoffs", {}, "Bakeoffs")),
        title,
        report.standing && h("p", {}, h("b", {}, report.standing)),
        h("p", {}, report.verdict),
        origin(report),
      ),
      warnings(report),
      h("div", { class: "pair" }, card("Score by class", byClass(report)), card("Arms", arms(report))),
      report.comparisons.length > 0 && card("Head to head", comparisons(report)),
      questions(report, params.has("all")),
    ];
  });
  return { title: "Bakeoff", content };
}

/** An older report names no files or repositories. @param {Bakeoff} report */
function origin({ id, files, repos }) {
  const parts = [`Bakeoff ${id}`, files && `from ${files.join(", ")}`, repos && `on ${repos.join(", ")}`];
  return h("p", { class: "faint" }, parts.filter(Boolean).join(", "));
}

/** @param {Bakeoff} report */
function warnings({ warnings }) {
  const rest = warnings.slice(OPEN_WARNINGS);
  const summary = h("summary", {}, counted(rest.length, "more warning"));
  return [
    warnings.slice(0, OPEN_WARNINGS).map(warning),
    rest.length > 0 && h("details", {}, summary, h("div", { class: "stack" }, rest.map(warning))),
  ];
}

/** @param {Bakeoff} report */
function byClass({ arms }) {
  const labels = Object.keys(arms[0]?.by_class ?? {});
  return chart("Each arm's score by class of question", 240, () => ({
    type: "bar",
    data: {
      labels: labels.map((kind) => kind.split("-")),
      datasets: arms.map((arm, at) => ({
        label: arm.name,
        data: labels.map((kind) => arm.by_class[kind]?.score ?? null),
        backgroundColor: series(at),
        maxBarThickness: 28,
        minBarLength: 2,
      })),
    },
    options: { scales: { x: NO_GRID, y: { min: 0, max: 1, ticks: { stepSize: 0.2 } } } },
  }));
}

/** @param {Bakeoff} report */
function arms({ id, arms }) {
  const best = Math.max(...arms.map((arm) => arm.score));
  const rows = arms.map((arm) => [
    stop("receipts", { bakeoff: id, arm: arm.name }, arm.name),
    arm.score === best ? tag(arm.score.toFixed(3), "good") : arm.score.toFixed(3),
    duration(arm.p50_ms),
    duration(arm.p95_ms),
    number(arm.errors),
    number(arm.answer_bytes),
  ]);
  return table(["Arm", "#Score", "#p50", "#p95", "#Errors", "#Answer bytes"], rows);
}

/** @param {Bakeoff} report */
function comparisons({ comparisons }) {
  /** @param {number} value */
  const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(3)}`;
  const rows = comparisons.map((it) => [
    it.arm,
    it.against,
    it.wins,
    it.ties,
    it.losses,
    signed(it.difference),
    it.interval.map(signed).join(" to "),
  ]);
  return table(["Arm", "Against", "#Wins", "#Ties", "#Losses", "#Difference", "#95% interval"], rows);
}

/** An expert may fail and the answer still earn its score. @param {Outcome} outcome */
function scoreCell({ score, note, error, receipt }) {
  const tone = score === 0 ? "bad" : score < 1 ? "warn" : "good";
  const marks = [
    error && h("span", { class: "fault", role: "img", "aria-label": error, title: error }, "⚠"),
    h("span", { class: `tag ${tone}`, title: note }, score.toFixed(2)),
  ];
  return receipt ? link("receipt", { id: receipt }, marks) : marks;
}

/** @param {string} question */
function questionCell(question) {
  const start = clipped(question, QUESTION_CHARS);
  if (start === question) return h("span", { class: "wrapping" }, question);
  const whole = h("pre", { class: "whole-question" }, question);
  return h("details", { class: "wrapping" }, h("summary", {}, start), whole);
}

/** @param {Bakeoff} report @param {boolean} showsAll */
function questions({ id, arms, questions }, showsAll) {
  /** @param {Outcome[]} results */
  const isOfNote = (results) => results.some((it) => it.error || it.score !== results[0]?.score);
  const shown = questions.filter(({ results }) => showsAll || arms.length === 1 || isOfNote(results));
  const hasFaults = shown.some(({ results }) => results.some((it) => it.error));
  const rows = shown.map((it) => [
    [questionCell(it.question), h("div", { class: "faint wrapping" }, it.id)],
    faint(it.class),
    ...it.results.map(scoreCell),
  ]);
  const some = `${counted(shown.length, "question")} on which the arms differ${hasFaults ? " or an expert failed" : ""}`;
  return card(
    shown.length === questions.length ? "All questions" : some,
    hasFaults && faint("⚠ An expert failed or timed out. The score is that of what was still answered."),
    rows.length > 0 && table(["Question", "Class", ...arms.map((arm) => `#${arm.name}`)], rows),
    shown.length < questions.length && link("bakeoff", { id, all: 1 }, `Show all ${number(questions.length)}`),
  );
}
