// Charts in the page's colours.

import { h } from "./dom.js";
import { duration } from "./format.js";
import { colour, drawing } from "./theme.js";

/** @typedef {import("chart.js").ChartConfiguration} Configuration */

/** @param {string} label @param {number} height @param {() => Configuration} configure Called again for another theme. */
export function chart(label, height, configure) {
  const canvas = h("canvas", { role: "img", "aria-label": label });
  drawing(canvas, () => {
    const { defaults } = Chart;
    Object.assign(defaults, {
      color: colour("faint"),
      borderColor: colour("line"),
      animation: false,
      maintainAspectRatio: false,
    });
    defaults.scale.grid.color = colour("line");
    defaults.font.family = getComputedStyle(document.body).fontFamily;
    Object.assign(defaults.plugins.legend, { align: "end" });
    Object.assign(defaults.plugins.legend.labels, { boxWidth: 10, boxHeight: 10 });
    const drawn = new Chart(canvas, configure());
    return () => drawn.destroy();
  });
  return h("div", { class: "chart", style: `height: ${height}px` }, canvas);
}

/** A colour for one of several series. @param {number} at */
export const series = (at) => colour(`series-${(at % 6) + 1}`);

/** The height of a chart of lying bars. @param {number} bars */
export const heightOf = (bars) => 70 + 32 * bars;

export const NO_GRID = { grid: { display: false } };
export const TIME_TICKS = {
  callback: (/** @type {string | number} */ value) => duration(Number(value)),
  maxTicksLimit: 6,
};

/** Shows each value as a time. */
export const TIME_TOOLTIP = {
  callbacks: {
    label: (/** @type {{dataset: {label?: string}, raw: unknown}} */ { dataset, raw }) =>
      `${dataset.label}: ${duration(Array.isArray(raw) ? raw[1] - raw[0] : Number(raw))}`,
  },
};
