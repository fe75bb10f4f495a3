// Where the boxes of a diagram stand, and which way its arrows take.

const MARGIN = 16;
const GAP = 14;
const LAYER_GAP = 52;
/** How far an arrow that the layout didn't place bows out, as a share of its length. A mutual pair then stays apart. */
const BOW = 0.12;

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{id: number, width: number, height: number}} Size */
/** A box around its centre. @typedef {Size & Point} Frame */
/** Points are the start of a curve, its control points, and its end. @typedef {Map<Arrow, Point[]>} Ways */
/** @typedef {{frames: Frame[], ways: Ways, left: number, top: number, width: number, height: number}} Layout */

/**
 * In layers, so that what is used lies after its users. Only the `strong` arrows have a say in that.
 * @param {Size[]} sizes @param {Arrow[]} arrows @param {Set<Arrow>} strong @param {"TB" | "LR"} direction
 * @param {number} room The width that the boxes with no arrow may fill.
 */
export function layered(sizes, arrows, strong, direction, room) {
  const isJoined = (/** @type {Size} */ { id }) => [...strong].some(({ from, to }) => from === id || to === id);
  const { frames, ways } = byDagre(sizes.filter(isJoined), [...strong], direction);
  // What has no arrow stands in rows below the rest.
  const joined = bounded(frames, ways);
  let [x, top, bottom] = [0, joined.top + joined.height + GAP, 0];
  for (const size of sizes.filter((it) => !isJoined(it))) {
    if (x > 0 && x + size.width > Math.max(joined.width, room) - 2 * MARGIN) [x, top] = [0, bottom + GAP];
    frames.push({ ...size, x: joined.left + MARGIN + x + size.width / 2, y: top + size.height / 2 });
    [x, bottom] = [x + size.width + GAP, Math.max(bottom, top + size.height)];
  }
  const layout = bounded(frames, ways);
  for (const arrow of arrows.filter((it) => !strong.has(it))) ways.set(arrow, bowed(...ends(arrow, frames)));
  return layout;
}

/**
 * One box below the other, with the arrows as arcs beside them. It fits where layers are too wide.
 * @param {Size[]} sizes In their order. @param {Arrow[]} arrows @param {number} room
 */
export function column(sizes, arrows, room) {
  const width = Math.max(...sizes.map((size) => size.width));
  let bottom = 0;
  const frames = sizes.map((size) => {
    bottom += size.height + GAP;
    return { ...size, width, x: 0, y: bottom - size.height / 2 };
  });
  const [side, reach] = [width / 2, Math.min(Math.max(room - width - 2 * MARGIN, 40), 400)];
  /** @type {Ways} */
  const ways = new Map();
  for (const arrow of arrows) {
    const [from, to] = ends(arrow, frames);
    const x = side + reach * (0.2 + (0.8 * Math.abs(to.y - from.y)) / bottom);
    // Arrows leave a box below its middle, and arrive above it.
    const [start, end] = [from.y + 6, to.y - 6];
    ways.set(arrow, [
      { x: side, y: start },
      { x, y: start },
      { x, y: end },
      { x: side, y: end },
    ]);
  }
  return bounded(frames, ways);
}

/** @param {Size[]} sizes @param {Arrow[]} arrows @param {"TB" | "LR"} rankDir */
function byDagre(sizes, arrows, rankDir) {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: rankDir, nodesep: 12, edgesep: 8, ranksep: LAYER_GAP, acyclicer: "greedy" });
  for (const { id, width, height } of sizes) graph.setNode(`${id}`, { width, height });
  for (const { from, to } of arrows) graph.setEdge(`${from}`, `${to}`, {});
  if (sizes.length > 0) dagre.layout(graph);

  /** @type {Frame[]} */
  const frames = sizes.map((size) => {
    const { x, y } = graph.node(`${size.id}`);
    return { ...size, x, y };
  });
  /** @type {Ways} */
  const ways = new Map();
  for (const arrow of arrows) {
    const { points } = graph.edge(`${arrow.from}`, `${arrow.to}`);
    ways.set(arrow, (rankDir === "LR" ? rightwards : downwards)(arrow, frames, points));
  }
  return { frames, ways };
}

/**
 * An arrow crosses a layer in the lane that dagre kept for it, and turns only between layers, so it meets no box.
 * @param {Arrow} arrow @param {Frame[]} frames
 * @param {Point[]} lane Dagre's points for it: one in each layer and each gap in turn.
 */
function rightwards(arrow, frames, lane) {
  const [from, to] = ends(arrow, frames);
  const sign = Math.sign(to.x - from.x);
  const layers = [...Map.groupBy(frames, (frame) => Math.round(frame.x))]
    .filter(([x]) => (x - Math.round(from.x)) * (x - Math.round(to.x)) <= 0)
    .sort(([a], [b]) => sign * (a - b));
  // One that leads backwards keeps clear of those that leave the box at which it arrives.
  const shift = sign < 0 ? 8 : 0;
  const points = layers.flatMap(([x, members], at) => {
    let y = lane[2 * at]?.y ?? to.y;
    if (at === 0) y = from.y + shift;
    if (at === layers.length - 1) y = to.y + shift;
    const half = Math.max(...members.map((frame) => frame.width)) / 2;
    const distances = [-half - LAYER_GAP * 0.4, -half - 2, half + 2, half + LAYER_GAP * 0.4];
    return distances.map((distance) => ({ x: x + sign * distance, y }));
  });
  const start = { x: from.x + (sign * from.width) / 2, y: from.y + shift };
  const end = { x: to.x - (sign * to.width) / 2, y: to.y + shift };
  return [start, ...points.slice(2, -2), end];
}

/** The same, mirrored in the diagonal. @type {typeof rightwards} */
function downwards(arrow, frames, lane) {
  const mirrored = frames.map(({ id, x, y, width, height }) => ({ id, x: y, y: x, width: height, height: width }));
  return rightwards(arrow, mirrored, lane.map(mirror)).map(mirror);
}

/** @param {Point} point @returns {Point} */
function mirror({ x, y }) {
  return { x: y, y: x };
}

/** @param {Frame} from @param {Frame} to */
function bowed(from, to) {
  const bend = { x: (from.x + to.x) / 2 - BOW * (to.y - from.y), y: (from.y + to.y) / 2 + BOW * (to.x - from.x) };
  return [border(from, bend), bend, border(to, bend)];
}

/** @param {Frame} frame @param {Point} towards */
function border({ x, y, width, height }, towards) {
  const reach = 2 * Math.max(Math.abs(towards.x - x) / width, Math.abs(towards.y - y) / height);
  return { x: x + (towards.x - x) / reach, y: y + (towards.y - y) / reach };
}

/** @param {Arrow} arrow @param {Frame[]} frames @returns {[Frame, Frame]} */
function ends(arrow, frames) {
  const [from, to] = [arrow.from, arrow.to].map((id) => frames.find((frame) => frame.id === id));
  if (!from || !to) throw new Error("An arrow has no box at one of its ends.");
  return [from, to];
}

/** @param {Frame[]} frames @param {Ways} ways @returns {Layout} */
function bounded(frames, ways) {
  const corners = frames.flatMap(({ x, y, width, height }) =>
    [-0.5, 0.5].map((side) => ({ x: x + side * width, y: y + side * height })),
  );
  const points = frames.length > 0 ? [...corners, ...[...ways.values()].flat()] : [{ x: 0, y: 0 }];
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs) - MARGIN, Math.min(...ys) - MARGIN];
  return { frames, ways, left, top, width: Math.max(...xs) + MARGIN - left, height: Math.max(...ys) + MARGIN - top };
}
