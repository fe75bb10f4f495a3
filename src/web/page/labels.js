// The text in a box of the map. A name is wrapped rather than cut, and no two boxes read the same.

import { counted, lastName } from "./format.js";

/** A longer text loses its middle, unless it would then read like another. */
const MAX_LINES = 3;
/** Stands for the code of an open file that is in none of its definitions. */
export const TOP_LEVEL = "(top level)";

/** Lines of text. The detail is set fainter. @typedef {{name: string[], detail: string[]}} Label */

/**
 * @param {Shape[]} shapes
 * @param {Shape | undefined} here What is open.
 * @param {number} width In characters.
 * @returns {Label[]}
 */
export function labels(shapes, here, width) {
  const options = shapes.map((shape) => wordings(shape, here, width));
  /** @param {Label} label @param {number} level */
  const isUnique = (label, level) =>
    options.filter((other) => JSON.stringify(other[level]) === JSON.stringify(label)).length === 1;
  return options.map((own) => own.find(isUnique) ?? own.at(-1) ?? own[0]);
}

/**
 * The ways to name a shape, the briefest first.
 * @param {Shape} shape @param {Shape | undefined} here @param {number} width @returns {[Label, ...Label[]]}
 */
function wordings({ label, kind, size, place, is_neighbour }, here, width) {
  const whole = (/** @type {string} */ text) => wrapped(text, width);
  const brief = (/** @type {string} */ text) => withoutMiddle(whole(text));
  if (kind === "community") {
    const [, folder = label, leaders] = /^(.*) \((.*)\)$/.exec(label) ?? [];
    const detail = [...(leaders ? brief(lastName(leaders.split(", ")[0] ?? "")) : []), counted(size, "file")];
    const inOneLine = detail.join(" · ");
    return [
      {
        name: brief(folder === "." ? "(top folder)" : folder),
        detail: inOneLine.length > width ? detail : [inOneLine],
      },
      { name: whole(label), detail: detail.slice(-1) },
    ];
  }
  if (kind === "file") {
    if (here?.kind === "file" && here.label === label) return [{ name: brief(lastName(label)), detail: [TOP_LEVEL] }];
    return [
      { name: brief(label.split("/").slice(-2).join("/")), detail: [] },
      { name: whole(label), detail: [] },
    ];
  }
  const name = is_neighbour ? label : nameWithin(here, label);
  const file = is_neighbour ? brief(lastName(place.file ?? "")) : [];
  return [
    { name: brief(name), detail: file },
    { name: whole(name), detail: file },
    { name: whole(name), detail: whole(is_neighbour ? `${place.file}:${place.line}` : `line ${place.line}`) },
  ];
}

/** A member need not repeat the name of what is open. @param {Shape | undefined} here @param {string} label */
export function nameWithin(here, label) {
  return here?.place.symbol && label.startsWith(`${here.label}.`) ? label.slice(here.label.length) : label;
}

/** Breaks between the parts of a name if it can, else between their words, else anywhere. @param {string} text @param {number} width */
function wrapped(text, width) {
  const pieces = text
    .split(/(?<=[\s/])|(?=\.(?![a-z]{1,4}$))/)
    .flatMap((part) => (part.length > width ? part.split(/(?<=[_-])|(?<=\p{Ll})(?=\p{Lu})/u) : part))
    .flatMap((word) => word.match(new RegExp(`.{1,${width}}`, "gsu")) ?? []);
  const lines = [""];
  for (const piece of pieces) {
    if ((lines.at(-1) + piece.trimEnd()).length > width) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines.map((line) => line.trim()).filter(Boolean);
}

/** @param {string[]} lines */
function withoutMiddle(lines) {
  return lines.length > MAX_LINES ? [`${lines[0]}…`, ...lines.slice(1 - MAX_LINES)] : lines;
}
