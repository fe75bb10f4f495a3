// Builds the page's elements. A string is always text, never markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(withAttributes(document.createElement(tag), attributes), children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);
}

/** @template {Element} Made @param {Made} element @param {Attributes} attributes */
function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child} content
 */
export function fill(parent, content) {
  /** @param {Child} child */
  const add = (child) => {
    if (Array.isArray(child)) child.forEach(add);
    else if (child !== false && child != null) parent.append(child instanceof Node ? child : String(child));
  };
  parent.replaceChildren();
  add(content);
  return parent;
}

/** @param {Params} params */
export function queryString(params) {
  const given = Object.entries(params).filter(([, value]) => value != null && value !== "");
  return given.length ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : "";
}

/** A view's address, which holds all of its state. @param {string} view @param {Params} params */
export const address = (view, params = {}) => `#/${view}${queryString(params)}`;

/** @param {string} view @param {Params} params @param {Child[]} children */
export const link = (view, params, ...children) => h("a", { href: address(view, params) }, children);

/** @param {string} path @param {number | undefined} line */
export function dependentsLink(path, line) {
  const place = line ? `${path}:${line}` : path;
  return link(
    "search",
    { q: `what breaks if I change ${/\s/.test(place) ? `\`${place}\`` : place}` },
    "What depends on this",
  );
}

/** A link that `j` and `k` step through. @param {string} view @param {Params} params @param {Child[]} children */
export const stop = (view, params, ...children) => h("a", { href: address(view, params), class: "stop" }, children);

/** @param {string} title @param {Child[]} children */
export const card = (title, ...children) => h("section", { class: "card" }, h("h2", {}, title), children);

/** @param {Child} text @param {string} tone */
export const tag = (text, tone = "") => h("span", { class: `tag ${tone}` }, text);

/** @param {Child[]} children */
export const faint = (...children) => h("span", { class: "faint" }, children);

/** @param {string} title @param {Child[]} advice */
export const empty = (title, ...advice) => h("div", { class: "empty" }, h("h2", {}, title), h("p", {}, advice));

/** @param {string} text */
export const warning = (text) => h("p", { class: "notice warn" }, text);

/** A heading that starts with `#` is of a column of numbers. @param {string[]} headings @param {Child[][]} rows */
export function table(headings, rows) {
  /** @param {number} column */
  const aligned = (column) => ({ class: headings[column]?.startsWith("#") && "number" });
  const head = headings.map((heading, column) =>
    h("th", { scope: "col", ...aligned(column) }, heading.replace(/^#/, "")),
  );
  const body = rows.map((cells) =>
    h(
      "tr",
      {},
      cells.map((cell, column) => h("td", aligned(column), cell)),
    ),
  );
  return h("div", { class: "scroll" }, h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body)));
}

/** @param {[string, Child][]} figures */
export function tiles(figures) {
  return h(
    "dl",
    { class: "tiles" },
    figures.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );
}
