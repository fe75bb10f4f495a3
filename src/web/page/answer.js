// An answer, in the form that suits its question.

import { blastRadius, deeper, MORE_IN_RINGS } from "./blast.js";
import { chain, trace } from "./chains.js";
import { faint, h, link, warning } from "./dom.js";
import { number } from "./format.js";
import { sections } from "./hits.js";
import { entryPoints, inventory } from "./inventory.js";
import { looseEnds, verdict } from "./verdict.js";

const MORE_CARDS = 200;
/** Below so many cards, the count of what was cut is out of sight. */
const LONG_LIST = 10;

/** @param {Answer} answer @param {string | undefined} scope */
export function answered(answer, scope) {
  return [verdict(answer), answer.warnings?.map(warning), looseEnds(answer, scope), body(answer, scope)];
}

/** @param {Answer} answer @param {string | undefined} scope */
function body(answer, scope) {
  const { hits, paths, report, receipt } = answer;
  if (!hits.length && !paths.length) return advice(answer, scope);
  if (report?.routes && receipt.relation === "entry-points") return entryPoints(report, hits);
  if (receipt.relation === "inventory") return [cut(answer, scope, MORE_IN_RINGS), inventory(hits)];

  // Below "nothing calls it", a line that has the name must not pass for a call.
  const isExactAnswer =
    hits.some((hit) => hit.is_exact) || (answer.class === "typed-symbol" && answer.verdict !== "found");
  const isBlast = ["blast-radius", "cross-repo-impact"].includes(answer.class);
  const [rings, rest] = partition(hits, (hit) => isBlast && hit.depth !== undefined && hit.depth > 0);
  if (rings.length > 0) {
    return [
      h("div", { class: "reach" }, cut(answer, scope, MORE_IN_RINGS), deeper(answer, scope)),
      blastRadius(rings, answer.omitted > 0),
      sections(rest, true),
    ];
  }

  /** A hop shows as much as a hit of one line would. @param {Hop} hop @param {Hit} hit */
  const standsFor = (hop, hit) =>
    hop.path === hit.path && hop.qualified === hit.qualified && !hit.snippet.includes("\n");
  const [steps, others] = partition(hits, (hit) => receipt.relation === "trace" && hit.is_exact);
  const cards = others.filter((hit) => !paths.some(({ hops }) => hops.some((hop) => standsFor(hop, hit))));
  return [
    cards.length > LONG_LIST && cut(answer, scope, MORE_CARDS),
    paths.map(({ hops }, at) => [
      at > 0 && h("h2", {}, "Another way"),
      chain(hops, (hop) => hits.find((hit) => standsFor(hop, hit))),
    ]),
    trace(steps),
    sections(cards, isExactAnswer),
    cut(answer, scope, MORE_CARDS),
  ];
}

/** Those that pass, and those that don't. @param {Hit[]} hits @param {(hit: Hit) => boolean} passes @returns {[Hit[], Hit[]]} */
const partition = (hits, passes) => [hits.filter(passes), hits.filter((hit) => !passes(hit))];

/** @param {Answer} answer @param {string | undefined} scope @param {number} most How many more to ask for. */
function cut({ question, hits, omitted }, scope, most) {
  const more = { q: question, scope, limit: hits.length + Math.min(omitted, most) };
  const count = `These are the first ${number(hits.length)} of ${number(hits.length + omitted)} hits.`;
  return omitted > 0 && h("p", { class: "byline" }, count, link("search", more, "Show more"));
}

/** "There is none" is a whole answer, unless words were searched for or a scope was in the way. @param {Answer} answer @param {string | undefined} scope */
function advice({ question, verdict, receipt }, scope) {
  if (verdict === "failed") return null;
  if (scope) return h("p", {}, link("search", { q: question }, "Ask again without the scope"));
  return ["topic", "mentions"].includes(receipt.relation) && faint("Try other words, a name or a /regex/.");
}
