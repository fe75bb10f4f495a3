// The code base as communities, which open to files and then to symbols.

import { get, lazy } from "./api.js";
import { diagram } from "./diagram.js";
import { address, dependentsLink, empty, faint, fill, h, link, stop, tag } from "./dom.js";
import { clipped, counted, lastName, number } from "./format.js";

// More than these can't be read at one glance. The list beside the diagram has the rest.
const MAX_INSIDE = 16;
const MAX_BOXES = 20;
const MAX_ARROWS_SHOWN_WHOLE = 24;
const ARROWS_PER_BOX = 1.3;
const MAX_LISTED = 200;
const LABEL_CHARS = 28;

/** @typedef {Shape & {id: number, traffic: number}} Ranked */

/** @type {View} */
export function map(params) {
  const title = params.get("symbol") ?? params.get("file") ?? params.get("part") ?? "Map";
  return { title, content: lazy(async () => opened(await get("map", Object.fromEntries(params)))) };
}

/** @param {Opened} view */
function opened({ trail, shapes, arrows }) {
  const [here, ranked] = [trail.at(-1), rank(shapes, arrows)];
  const above = [link("map", {}, "Communities"), trail.slice(0, -1).map((it) => link("map", it.place, it.label))];
  const head = h("div", {}, here && h("nav", { class: "trail", "aria-label": "Trail" }, above), heading(here));
  if (!shapes.length) {
    const advice = here
      ? "This file defines nothing."
      : "No file here is in a language that has a graph. Search still finds text.";
    return [head, empty("Nothing to draw", advice)];
  }
  const [inside, neighbours] = [ranked.filter((it) => !it.is_neighbour), ranked.filter((it) => it.is_neighbour)];
  const drawn = [...inside.slice(0, MAX_INSIDE), ...neighbours].slice(0, MAX_BOXES);
  const ids = new Set(drawn.map((it) => it.id));
  const joining = arrows.filter((it) => ids.has(it.from) && ids.has(it.to));
  // A neighbour that is joined only to what was left out would seem to stand alone.
  const boxes = drawn.filter(
    ({ id, is_neighbour }) => !is_neighbour || joining.some((it) => it.from === id || it.to === id),
  );
  const strong = strongest(joining);
  /** @param {number} id */
  const open = (id) => void (location.hash = address(...destination(shapes[id], here)));
  const { container, light } = diagram(
    boxes.map((it) => box(it, boxes)),
    joining,
    strong,
    open,
  );
  const cuts = [
    boxes.length < shapes.length && `The main ${boxes.length} of ${number(shapes.length)} are drawn.`,
    strong.size < joining.length && "Point at a box for all of its arrows.",
  ];
  const figure = h("div", { class: "card flush" }, container, legend(cuts.filter(Boolean).join(" ")));
  return [head, h("div", { class: "map" }, figure, list(inside, neighbours, here, light))];
}

/** What is open already leads on to its source. @param {Shape | undefined} shape @param {Shape | undefined} here @returns {[string, Params]} */
function destination(shape, here) {
  const place = shape?.place ?? {};
  return JSON.stringify(place) === JSON.stringify(here?.place)
    ? ["source", { path: place.file, line: place.line }]
    : ["map", place];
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

/** The weightiest first. @param {Shape[]} shapes @param {Arrow[]} arrows @returns {Ranked[]} */
function rank(shapes, arrows) {
  const ranked = shapes.map((shape, id) => ({ ...shape, id, traffic: 0 }));
  for (const { from, to, count } of arrows) {
    for (const end of [ranked[from], ranked[to]]) if (end) end.traffic += Math.sqrt(count);
  }
  /** @param {Ranked} it */
  const weight = (it) =>
    it.is_neighbour ? it.traffic : it.kind === "community" ? it.traffic && it.size : it.traffic + it.fan_in;
  return ranked.sort((a, b) => weight(b) - weight(a));
}

/** Each box's heaviest arrow, and the heaviest of the rest. Of a mutual pair, only the heavier. @param {Arrow[]} arrows */
function strongest(arrows) {
  if (arrows.length <= MAX_ARROWS_SHOWN_WHOLE) return new Set(arrows);
  const [pairs, reached] = [new Set(), new Set()];
  const sorted = arrows
    .toSorted((a, b) => b.count - a.count)
    .filter(({ from, to }) => !pairs.has(`${to} ${from}`) && pairs.add(`${from} ${to}`));
  const strong = new Set(sorted.filter(({ from, to }) => reached.size < reached.add(from).add(to).size));
  for (const arrow of sorted) if (strong.size < reached.size * ARROWS_PER_BOX) strong.add(arrow);
  return strong;
}

/** @param {Ranked} shape @param {Ranked[]} all @returns {import("./diagram.js").Box} */
function box({ id, label, kind, size, is_hub, is_neighbour, place }, all) {
  /** A path's end tells the most, and its start the repository. @param {string} path */
  function short(path) {
    const start = clipped(path.split("/")[0] ?? "", 10);
    if (path.length <= LABEL_CHARS || !path.includes("/")) return clipped(path, LABEL_CHARS);
    return `${start}/…${path.slice(start.length + 2 - LABEL_CHARS).replace(/^[^/]*(?=\/)/, "")}`;
  }
  const [, folder, leaders] = /^(.*) \((.*)\)$/.exec(label) ?? [];
  let lines = [short(label)];
  if (kind === "community") {
    const detail = [leaders && clipped(leaders.split(", ")[0] ?? "", 18), counted(size, "file")];
    lines = [short(folder === "." ? "(top folder)" : (folder ?? label)), detail.filter(Boolean).join(" · ")];
  } else if (kind === "file") {
    const [folder = "", end = ""] = [label.split("/").slice(0, -2).join("/"), label.split("/").slice(-2).join("/")];
    lines = all.filter((it) => it.label.endsWith(end)).length > 1 ? [short(folder), short(end)] : [short(end)];
  } else if (is_neighbour) lines.push(short(lastName(place.file ?? "")));
  return { id, lines, classes: [is_hub ? "hub" : "", is_neighbour ? "neighbour" : ""].filter(Boolean) };
}

/** @param {string} remark */
function legend(remark) {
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
  );
}

/** @param {Ranked[]} inside @param {Ranked[]} neighbours @param {Shape | undefined} here @param {(id: number | null) => void} light */
function list(inside, neighbours, here, light) {
  const [filter, body] = [
    h("input", { type: "search", placeholder: "Filter", "aria-label": "Filter" }),
    h("div", { class: "rows" }),
  ];
  /** @param {Ranked} shape */
  function row(shape) {
    const item = stop(
      ...destination(shape, here),
      h("b", {}, shape.label),
      faint(facts(shape), shape.is_hub && [" ", tag("hub", "warn")]),
    );
    item.onmouseenter = item.onfocus = () => light(shape.id);
    item.onmouseleave = item.onblur = () => light(null);
    return item;
  }
  /** @param {string} title @param {Ranked[]} all */
  function section(title, all) {
    const found = all.filter((shape) => shape.label.toLowerCase().includes(filter.value.toLowerCase()));
    const rest =
      found.length > MAX_LISTED &&
      h("p", { class: "faint" }, `Filter to find the other ${number(found.length - MAX_LISTED)}.`);
    return (
      all.length > 0 && [
        h("h2", {}, `${title} `, faint(number(found.length))),
        found.slice(0, MAX_LISTED).map(row),
        rest,
      ]
    );
  }
  const show = () =>
    fill(body, [
      section(here ? "Inside" : "Communities", inside),
      section("Outside", neighbours),
      filter.value && h("p", {}, link("search", { q: filter.value }, "Search the whole code base")),
    ]);
  filter.oninput = show;
  return h("aside", { class: "card flush" }, filter, show());
}
