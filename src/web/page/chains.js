// Steps that lead to each other: a path, and the flows of a trace.

import { code, snippet } from "./code.js";
import { faint, h, stop } from "./dom.js";
import { counted } from "./format.js";
import { marks, memory, title, unshownLines } from "./hits.js";

/** Each stop, with the line that leads on from it. @param {Hop[]} hops @param {(hop: Hop) => Hit | undefined} hitOf */
export function chain(hops, hitOf) {
  const steps = hops.map((hop, at) => {
    const [next, { path }, hit] = [hops[at + 1], hop, hitOf(hop)];
    const line = next?.site ?? hop.line;
    const name = stop("source", { path, line }, hop.qualified ?? hop.name ?? path);
    const source = next?.source && next.site && code(path, [[line, next.source]]);
    const head = h("div", { class: "head" }, name, faint(`${path}:${line}`), next && marks(next));
    return h("li", { class: isUnsure(next) && "unsure" }, head, hit && memory(hit), source);
  });
  return h("ol", { class: "card chain", "aria-label": "Chain" }, steps);
}

/** Flow by flow, the likeliest first. @param {Hit[]} hits */
export function trace(hits) {
  /** @type {Hit[][]} */
  const flows = [];
  hits.forEach((hit, at) => (at === 0 || hit.starts_flow ? flows.push([hit]) : flows.at(-1)?.push(hit)));
  return flows.map((steps, at) => {
    const items = steps.map((hit, place) =>
      h(
        "li",
        { class: isUnsure(steps[place + 1]) && "unsure" },
        h("div", { class: "head" }, title(hit), marks(hit)),
        memory(hit),
        snippet(hit),
        unshownLines(hit),
      ),
    );
    const heading = at === 0 ? "The likeliest flow " : "Another start ";
    return [
      flows.length > 1 && h("h2", {}, heading, faint(counted(steps.length, "step"))),
      h("ol", { class: "card chain trace", "aria-label": "Trace" }, items),
    ];
  });
}

/** @param {{provenance?: Provenance} | undefined} step */
const isUnsure = (step) => step?.provenance !== undefined && step.provenance !== "EXTRACTED";
