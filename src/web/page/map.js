// The code base as communities, which open to files and then to symbols.

import { get, lazy } from "./api.js";
import { diagram } from "./diagram.js";
import { address, dependentsLink, empty, faint, h, link, stop, tag } from "./dom.js";
import { counted, lastName, number } from "./format.js";
import { labels, nameWithin, TOP_LEVEL } from "./labels.js";
import { filtered, folded, tally } from "./lists.js";
import { chosen, rank, strongest } from "./weights.js";

const FIRST_LISTED = 20;
/** So few that the lists of both directions are in sight. */
const FIRST_LISTED_OF_DEFINITION = 5;

/** @typedef {import("./weights.js").Ranked} Ranked */

/** @type {View} */
export function map(params) {
  const [part, file, symbol, line] = ["part", "file", "symbol", "line"].map((name) => params.get(name));
  const content = lazy(async () => opened(await get("map", { part, file, symbol, line })));
  return { title: symbol ?? file ?? part ?? "Map", content };
}

/** @param {Opened} view */
function opened({ trail, shapes, arrows }) {
  const [here, ranked] = [trail.at(-1), rank(shapes, arrows)];
  const above = [link("map", {}, "Communities"), trail.slice(0, -1).map((it) => link("map", it.place, it.label))];
  const head = h("div", {}, here && h("nav", { class: "trail", "aria-label": "Trail" }, above), heading(here));
  if (!shapes.length) {
    const advice = here
      ? "This file defines nothing, and nothing outside tests uses it."
      : "No file here is in a language that has a graph. Search still finds text.";
    return [head, empty("Nothing to draw", advice)];
  }
  const drawn = chosen(ranked, arrows, (shape) => isOpen(shape, here));
  const ids = new Set(drawn.map((it) => it.id));
  const joining = arrows.filter((it) => ids.has(it.from) && ids.has(it.to));
  const strong = strongest(joining);
  const { container, light } = diagram((labelWidth) => boxes(drawn, here, labelWidth), joining, strong);
  const cuts = [
    drawn.length < shapes.length && `${drawn.length} of ${number(shapes.length)} boxes`,
    strong.size < arrows.length && `${strong.size} of ${number(arrows.length)} arrows`,
  ].filter(Boolean);
  const remark = cuts.length > 0 && `The main ${cuts.join(" and ")} are drawn.`;
  const figure = h("div", { class: "card flush" }, container, legend(remark, joining.length - strong.size));
  return [head, h("div", { class: "map" }, figure, list(ranked, here, light))];
}

/** @param {Shape} shape @param {Shape | undefined} here */
const isOpen = (shape, here) => JSON.stringify(shape.place) === JSON.stringify(here?.place);

/** What is open already leads on to its source. @param {Shape} shape @param {Shape | undefined} here @returns {[string, Params]} */
function destination(shape, here) {
  const { place } = shape;
  return isOpen(shape, here) ? ["source", { path: place.file, line: place.line }] : ["map", place];
}

/** @param {Shape | undefined} here */
function heading(here) {
  if (!here) {
    return h(
      "div",
      { class: "heading" },
      h("h1", {}, "Communities"),
      faint("Files that depend on each other more than on the rest"),
    );
  }
  const { file, line } = here.place;
  const actions = file && [link("source", { path: file, line }, "Source"), dependentsLink(file, line)];
  return h(
    "div",
    { class: "heading" },
    h("h1", {}, here.label),
    here.is_hub && tag("hub", "warn"),
    faint(facts(here)),
    actions,
  );
}

/** @param {Shape} shape */
function facts({ kind, size, fan_in }) {
  const extent = kind === "community" ? counted(size, "file") : `${kind}, ${counted(size, "line")}`;
  return fan_in ? `${extent}, ${kind === "file" ? "imported" : "used"} by ${number(fan_in)}` : extent;
}

/** @param {Ranked[]} shapes @param {Shape | undefined} here @param {number} labelWidth @returns {import("./diagram.js").Box[]} */
function boxes(shapes, here, labelWidth) {
  const all = labels(shapes, here, labelWidth);
  return shapes.map((shape, at) => ({
    id: shape.id,
    label: all[at] ?? { name: [], detail: [] },
    classes: [shape.is_hub ? "hub" : "", shape.is_neighbour ? "neighbour" : ""].filter(Boolean),
    tooltip: [shape.label, shape.place.symbol && `${shape.place.file}:${shape.place.line}`, facts(shape)]
      .filter(Boolean)
      .join("\n"),
    href: address(...destination(shape, here)),
  }));
}

/** @param {Child} remark @param {number} hidden How many arrows between the drawn boxes are not shown at first. */
function legend(remark, hidden) {
  const keys = [
    ["hub", "Hub"],
    ["neighbour", "Outside"],
    ["sure", "Uses"],
    ["inferred", "Inferred"],
    ["ambiguous", "Ambiguous"],
  ];
  return h(
    "div",
    { class: "legend" },
    keys.map(([kind, name]) => h("span", {}, h("i", { class: kind }), name)),
    faint(remark),
    hidden > 0 && h("label", {}, h("input", { type: "checkbox" }), ` Show ${counted(hidden, "lighter arrow")}`),
  );
}

/** @param {Ranked[]} ranked @param {Shape | undefined} here @param {(id: number | null) => void} light */
function list(ranked, here, light) {
  /** @param {Ranked} shape */
  function row(shape) {
    const { label, place, is_hub, is_neighbour } = shape;
    const item = stop(
      ...destination(shape, here),
      h("b", {}, shape.kind === "file" && isOpen(shape, here) ? TOP_LEVEL : nameWithin(here, label)),
      faint(
        facts(shape),
        is_neighbour && place.symbol && `, in ${lastName(place.file ?? "")}`,
        is_hub && [" ", tag("hub", "warn")],
      ),
    );
    item.onmouseenter = item.onfocus = () => light(shape.id);
    item.onmouseleave = item.onblur = () => light(null);
    return item;
  }
  /** @param {string} title @param {Ranked[]} all @param {(text: string) => boolean} fits */
  function section(title, all, fits) {
    const found = all.filter((shape) => fits(shape.label));
    const name = title.toLowerCase().replace(" ", "-");
    return h(
      "section",
      { "aria-label": title },
      h("h2", {}, `${title} `, tally(found.length, all.length)),
      folded(name, found, here?.place.symbol ? FIRST_LISTED_OF_DEFINITION : FIRST_LISTED, (shown) => shown.map(row)),
    );
  }
  const inside = ranked.filter((it) => !it.is_neighbour);
  const [users, used] = [ranked.filter((it) => it.is_user), ranked.filter((it) => it.is_used)];
  const hasMembers = inside.some((it) => !isOpen(it, here));
  const content = filtered((fits, typed) => [
    hasMembers && section(here ? "Inside" : "Communities", inside, fits),
    here && [section("Used by", users, fits), section("Uses", used, fits)],
    h(
      "p",
      {},
      typed ? link("search", { q: typed }, "Search the whole code base") : faint("Uses by tests are left out."),
    ),
  ]);
  return h("aside", { class: "card flush" }, content);
}
