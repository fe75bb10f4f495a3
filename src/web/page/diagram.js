// Boxes and arrows, laid out so that what is used lies after its users.

import { h } from "./dom.js";
import { colour, drawing } from "./theme.js";

const FONT_SIZE = 13;
const PADDING = 24;
/** Smaller text can't be read, so the rest is reached by dragging. */
const MIN_FIT_ZOOM = 0.6;
const MAX_FIT_ZOOM = 1.15;

/** @typedef {{id: number, lines: string[], classes: string[]}} Box */

/** @returns {cytoscape.StylesheetJson} */
function style() {
  const [text, accent, line] = [colour("text"), colour("accent"), colour("edge")];
  const font = { "font-family": getComputedStyle(document.body).fontFamily, "font-size": FONT_SIZE };
  return [
    {
      selector: "node",
      style: {
        ...font,
        shape: "round-rectangle",
        width: "data(width)",
        height: "data(height)",
        label: "data(label)",
        color: text,
        "text-wrap": "wrap",
        "text-valign": "center",
        "line-height": 1.3,
        "background-color": colour("accent-soft"),
        "border-width": 1,
        "border-color": accent,
      },
    },
    {
      selector: "node.hub",
      style: { "background-color": colour("warn-soft"), "border-color": colour("warn"), "border-width": 2.5 },
    },
    { selector: "node.neighbour", style: { "background-color": colour("card"), color: colour("faint") } },
    { selector: "node.neighbour[!isHub]", style: { "border-color": line } },
    {
      selector: "edge",
      style: {
        width: "data(width)",
        "curve-style": "bezier",
        "line-color": line,
        "target-arrow-color": line,
        "target-arrow-shape": "triangle",
        "arrow-scale": 0.9,
      },
    },
    { selector: "edge.INFERRED", style: { "line-style": "dashed" } },
    {
      selector: "edge.AMBIGUOUS",
      style: { "line-style": "dotted", "line-color": colour("bad"), "target-arrow-color": colour("bad") },
    },
    { selector: "edge.weak", style: { display: "none" } },
    { selector: ".dim", style: { opacity: 0.2 } },
    {
      selector: "edge.lit",
      style: {
        ...font,
        display: "element",
        "line-color": accent,
        "target-arrow-color": accent,
        label: "data(count)",
        color: text,
        "text-background-color": colour("card"),
        "text-background-opacity": 1,
        "text-background-padding": "2px",
      },
    },
  ];
}

/** @param {Box[]} boxes @param {Arrow[]} arrows @param {Set<Arrow>} strong @returns {cytoscape.ElementDefinition[]} */
function elements(boxes, arrows, strong) {
  const ruler = h("canvas").getContext("2d");
  if (ruler) ruler.font = `${FONT_SIZE}px ${getComputedStyle(document.body).fontFamily}`;
  const most = Math.max(10, ...arrows.map((arrow) => arrow.count));
  const nodes = boxes.map(({ id, lines, classes }) => {
    const width = Math.max(...lines.map((line) => ruler?.measureText(line).width ?? 0)) + 20;
    return {
      data: {
        id: `${id}`,
        label: lines.join("\n"),
        width,
        height: 14 + 17 * lines.length,
        isHub: classes.includes("hub"),
      },
      classes,
    };
  });
  const edges = arrows.map((arrow) => ({
    data: {
      source: `${arrow.from}`,
      target: `${arrow.to}`,
      count: arrow.count,
      width: 1 + 2.5 * Math.sqrt(arrow.count / most),
    },
    classes: [arrow.provenance, strong.has(arrow) ? "strong" : "weak"],
  }));
  return [...nodes, ...edges];
}

/** Downwards or to the right, whichever leaves the text larger. @param {cytoscape.Core} graph */
function layOut(graph) {
  const strong = graph.edges(".strong");
  const [joined, alone] = [strong.connectedNodes(), graph.nodes().not(strong.connectedNodes())];
  /** @param {"TB" | "LR"} rankDir */
  function zoomOf(rankDir) {
    /** @type {import("cytoscape-dagre").DagreLayoutOptions} */
    const options = {
      name: "dagre",
      rankDir,
      nodeSep: 12,
      edgeSep: 8,
      rankSep: 40,
      acyclicer: "greedy",
      useDagreEdgeControlPoints: true,
      automaticDagreEdgeStyle: false,
    };
    if (joined.length) joined.union(strong).layout(options).run();
    // What has no arrow stands in rows below the rest.
    const { x1, y2, w } = joined.boundingBox();
    let [x, y] = [0, y2 + 50];
    alone.forEach((node) => {
      if (x > 0 && x + node.width() > Math.max(w, 700)) [x, y] = [0, y + 62];
      node.position({ x: x1 + x + node.width() / 2, y });
      x += node.width() + 18;
    });
    return graph.fit(graph.nodes().union(strong), PADDING).zoom();
  }
  if (zoomOf("TB") > zoomOf("LR")) zoomOf("TB");
  // The layout says how each arrow gets around the boxes in its way.
  strong.forEach((edge) => {
    const [weights, distances] = [edge.scratch("controlPointWeights"), edge.scratch("controlPointDistances")];
    if (!weights?.length) return;
    edge.style({
      "curve-style": "unbundled-bezier",
      "control-point-weights": weights,
      "control-point-distances": distances,
    });
  });
  graph.zoom(Math.min(Math.max(graph.zoom(), MIN_FIT_ZOOM), MAX_FIT_ZOOM)).center(graph.nodes().union(strong));
}

/**
 * Only the `strong` arrows are shown until one of their boxes is pointed at.
 * @param {Box[]} boxes @param {Arrow[]} arrows @param {Set<Arrow>} strong @param {(id: number) => void} open
 */
export function diagram(boxes, arrows, strong, open) {
  const container = h("div", { class: "diagram", role: "img", "aria-label": "A diagram of the list beside it" });
  /** @type {cytoscape.Core | undefined} */
  let graph;
  /** @param {number | null} id */
  function light(id) {
    const node = graph?.$id(`${id}`);
    graph?.elements().removeClass("dim lit");
    if (!node?.length) return;
    graph?.elements().not(node.closedNeighborhood()).addClass("dim");
    node.connectedEdges().addClass("lit");
  }
  drawing(container, () => {
    const drawn = cytoscape({
      container,
      elements: elements(boxes, arrows, strong),
      style: style(),
      minZoom: 0.2,
      maxZoom: 3,
      autounselectify: true,
    });
    layOut((graph = drawn));
    drawn.on("tap", "node", (event) => open(Number(event.target.id())));
    drawn.on("mouseover mouseout", "node", ({ type, target }) => {
      light(type === "mouseover" ? Number(target.id()) : null);
      container.classList.toggle("pointing", type === "mouseover");
    });
    return () => drawn.destroy();
  });
  return { container, light };
}
