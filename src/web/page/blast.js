// A blast radius: a column for each depth, and the way further down.

import { faint, h, link } from "./dom.js";
import { counted, number } from "./format.js";
import { hitCard } from "./hits.js";
import { folded } from "./lists.js";

const DEFAULT_DEPTH = 3;
const FIRST_SHOWN = 8;
/** Columns are folded, so a blast radius can take far more hits at once than a list of cards. */
export const MORE_IN_RINGS = 1000;
/** The depth is a part of the question, so that its receipt can be asked again. */
const DEPTH_AT_END = /,? depth (\d+)$/;

/** @param {Hit[]} hits @param {boolean} isCut */
export function blastRadius(hits, isCut) {
  const byDepth = [...Map.groupBy(hits, (hit) => (hit.direct ? 1 : (hit.depth ?? 1)))].sort(([a], [b]) => a - b);
  const rings = byDepth.map(([depth, hits], at) => {
    const [title, meaning] =
      depth === 1 ? ["Direct uses", "may need an edit"] : [`Depth ${depth}`, "may behave differently"];
    const count = `${number(hits.length)}${isCut && at === byDepth.length - 1 ? " or more" : ""}`;
    return h(
      "section",
      { class: "ring", "data-depth": depth },
      h("h2", {}, `${title} `, faint(`${count} that ${meaning}`)),
      folded(`depth-${depth}`, hits, FIRST_SHOWN, (shown) => shown.map((hit) => hitCard(hit))),
    );
  });
  return h("div", { class: "rings" }, rings);
}

/** Counts what lies beyond the depth, and leads there. @param {Answer} answer @param {string | undefined} scope */
export function deeper({ question, hits, omitted, report }, scope) {
  if (!report?.deeper) return null;
  const asked = Number(DEPTH_AT_END.exec(question)?.[1] ?? DEFAULT_DEPTH);
  const next = Math.max(asked, ...hits.map((hit) => hit.depth ?? 0)) + 1;
  const plain = question.replace(DEPTH_AT_END, "").replace(/\?$/, "");
  const limit = hits.length + Math.min(omitted + report.deeper, MORE_IN_RINGS);
  return h(
    "p",
    { class: "byline" },
    `${counted(report.deeper, "more definition lies", "more definitions lie")} deeper.`,
    link("search", { q: `${plain}, depth ${next}`, scope, limit }, `Go to depth ${next}`),
    link("search", { q: `${plain}, transitively`, scope, limit }, "Go to the end"),
  );
}
