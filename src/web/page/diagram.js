// Boxes and arrows as SVG, which fits the width of the page at a size that can be read.

import { fill, h, svg } from "./dom.js";
import { number } from "./format.js";
import { column, layered } from "./layout.js";
import { drawing } from "./theme.js";

const FONT_SIZE = 13;
const LINE_HEIGHT = 17;
/** Text is then 11 px. */
const MIN_SCALE = 0.85;
const MAX_SCALE = 1.15;
/** In characters. Narrower boxes are tried where wide ones don't fit. */
const [WIDE_LABELS, NARROW_LABELS] = [28, 18];
const ZOOM_STEP = 1.25;
const MAX_ZOOM = 4;

/** @typedef {{id: number, label: import("./labels.js").Label, classes: string[], tooltip: string, href: string}} Box */
/** @typedef {import("./layout.js").Layout} Layout */

/**
 * Only the `strong` arrows are shown until one of their boxes is pointed at.
 * @param {(labelWidth: number) => Box[]} boxesAt @param {Arrow[]} arrows @param {Set<Arrow>} strong
 */
export function diagram(boxesAt, arrows, strong) {
  const container = h("div", { class: "diagram", role: "group", "aria-label": "Diagram", tabindex: 0 });
  let [room, fittedWidth, zoom] = [0, 0, 1];

  /** @param {number | null} id */
  function light(id) {
    const near = arrows.filter(({ from, to }) => from === id || to === id).flatMap(({ from, to }) => [from, to]);
    const isDrawn = container.querySelector(`[data-box="${id}"]`) !== null;
    container.classList.toggle("pointed", isDrawn);
    for (const it of container.querySelectorAll("[data-box]"))
      it.classList.toggle("lit", [id, ...near].includes(Number(it.getAttribute("data-box"))));
    for (const it of container.querySelectorAll("[data-ends]"))
      it.classList.toggle("lit", it.matches(`[data-ends~="${id}"]`));
  }
  /** @param {number} wanted 1 is the size that fits. */
  function zoomTo(wanted) {
    zoom = Math.min(Math.max(wanted, 1), MAX_ZOOM);
    container.querySelector("svg")?.setAttribute("width", `${Math.floor(fittedWidth * zoom)}`);
  }
  function draw() {
    if (container.clientWidth === room) return;
    room = container.clientWidth;
    const { boxes, layout } = fitted(boxesAt, arrows, strong, room);
    fittedWidth = layout.width * Math.max(MIN_SCALE, scaleOf(layout, room));
    fill(container, picture(boxes, layout, strong, light));
    zoomTo(zoom);
  }
  drawing(container, () => {
    draw();
    // A tall diagram may have brought a scroll bar, which takes some of its room.
    draw();
    addEventListener("resize", draw);
    return () => removeEventListener("resize", draw);
  });

  /** @type {Map<string, () => void>} */
  const keys = new Map([
    ["+", () => zoomTo(zoom * ZOOM_STEP)],
    ["=", () => zoomTo(zoom * ZOOM_STEP)],
    ["-", () => zoomTo(zoom / ZOOM_STEP)],
    ["0", () => zoomTo(1)],
  ]);
  // The arrow keys need no code, as the browser scrolls what has the focus.
  container.onkeydown = (event) => void (event.ctrlKey || event.metaKey || keys.get(event.key)?.());
  return { container, light };
}

/** As wide as there is room, and smaller if that brings it all into the window. @param {Layout} layout @param {number} room */
function scaleOf({ width, height }, room) {
  return Math.min(MAX_SCALE, room / width, Math.max(MIN_SCALE, (innerHeight - 240) / height));
}

/** The layers that leave the text largest, or a column if none fit. @param {(labelWidth: number) => Box[]} boxesAt @param {Arrow[]} arrows @param {Set<Arrow>} strong @param {number} room */
function fitted(boxesAt, arrows, strong, room) {
  /** @param {Box[]} boxes @param {"TB" | "LR"} direction */
  const inLayers = (boxes, direction) => layered(boxes.map(sizeOf), arrows, strong, direction, room);
  for (const boxes of [boxesAt(WIDE_LABELS), boxesAt(NARROW_LABELS)]) {
    const [layout] = [inLayers(boxes, "LR"), inLayers(boxes, "TB")]
      .filter((it) => scaleOf(it, room) >= MIN_SCALE)
      .sort((a, b) => scaleOf(b, room) - scaleOf(a, room) || a.height - b.height);
    if (layout) return { boxes, layout };
  }
  const boxes = boxesAt(WIDE_LABELS);
  const downwards = inLayers(boxes, "TB").frames.toSorted((a, b) => a.y - b.y || a.x - b.x);
  return { boxes, layout: column(downwards, arrows, room) };
}

const ruler = h("canvas").getContext("2d");

/** @param {Box} box */
function sizeOf({ id, label }) {
  const lines = [...label.name, ...label.detail];
  if (ruler) ruler.font = `${FONT_SIZE}px ${getComputedStyle(document.body).fontFamily}`;
  const width = Math.max(...lines.map((line) => ruler?.measureText(line).width ?? 0));
  return { id, width: width + 20, height: LINE_HEIGHT * lines.length + 14 };
}

/** @param {Box[]} boxes @param {Layout} layout @param {Set<Arrow>} strong @param {(id: number | null) => void} light */
function picture(boxes, { frames, ways, left, top, width, height }, strong, light) {
  const most = Math.max(10, ...[...ways.keys()].map((arrow) => arrow.count));
  return svg(
    "svg",
    { viewBox: `${left} ${top} ${width} ${height}`, "font-size": FONT_SIZE },
    [...ways].map(([arrow, way]) => drawnArrow(arrow, way, strong.has(arrow), most)),
    frames.map((frame) => boxes.filter((box) => box.id === frame.id).map((box) => drawnBox(box, frame, light))),
  );
}

/** @param {Box} box @param {import("./layout.js").Frame} frame @param {(id: number | null) => void} light */
function drawnBox({ id, label, classes, tooltip, href }, { x, y, width, height }, light) {
  const lines = [...label.name, ...label.detail];
  const firstLine = y - (LINE_HEIGHT * (lines.length - 1)) / 2;
  const box = svg(
    "a",
    // The list has the same links, so the Tab key passes these by.
    { href, class: ["box", ...classes].join(" "), "data-box": id, tabindex: -1 },
    svg("title", {}, tooltip),
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 7 }),
    lines.map((line, at) =>
      svg("text", { x, y: firstLine + at * LINE_HEIGHT, class: at >= label.name.length && "detail" }, line),
    ),
  );
  box.onmouseenter = () => light(id);
  box.onmouseleave = () => light(null);
  return box;
}

/** @param {Arrow} arrow @param {import("./layout.js").Point[]} way @param {boolean} isStrong @param {number} most */
function drawnArrow({ from, to, count, provenance }, way, isStrong, most) {
  const [start = { x: 0, y: 0 }, ...bends] = way;
  const end = bends.pop() ?? start;
  // The curve passes through the middle between each two bends.
  const curves = bends.map((bend, at) => {
    const next = bends[at + 1];
    return `Q ${bend.x} ${bend.y} ${next ? `${(bend.x + next.x) / 2} ${(bend.y + next.y) / 2}` : `${end.x} ${end.y}`}`;
  });
  const line = svg("path", {
    class: "shaft",
    d: `M ${start.x} ${start.y} ${curves.join(" ") || `L ${end.x} ${end.y}`}`,
    "stroke-width": 1 + 2.5 * Math.sqrt(count / most),
  });
  const last = bends.at(-1) ?? start;
  const degrees = (Math.atan2(end.y - last.y, end.x - last.x) * 180) / Math.PI;
  const middle = line.getPointAtLength(line.getTotalLength() / 2);
  return svg(
    "g",
    { class: `arrow ${provenance.toLowerCase()} ${isStrong ? "strong" : "weak"}`, "data-ends": `${from} ${to}` },
    line,
    svg("path", {
      class: "tip",
      d: "M 0 0 l -9 -4.5 v 9 z",
      transform: `translate(${end.x} ${end.y}) rotate(${degrees})`,
    }),
    svg("text", { x: middle.x, y: middle.y }, number(count)),
  );
}
