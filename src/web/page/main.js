// Shows the view that the address names, and handles the keys.

import { abandon, about } from "./api.js";
import { bakeoff, bakeoffs } from "./bakeoffs.js";
import { dashboard } from "./dashboard.js";
import { empty, fill, link } from "./dom.js";
import { lastName } from "./format.js";
import { map } from "./map.js";
import { receipt } from "./receipt.js";
import { search } from "./search.js";
import { source } from "./source.js";
import { eraseDrawings, followTheme } from "./theme.js";

/** Each view, and the tab that it is under. @type {Map<string, [View, string]>} */
const VIEWS = new Map([
  ["search", [search, "search"]],
  ["source", [source, "search"]],
  ["map", [map, "map"]],
  ["receipts", [dashboard, "receipts"]],
  ["receipt", [receipt, "receipts"]],
  ["bakeoffs", [bakeoffs, "bakeoffs"]],
  ["bakeoff", [bakeoff, "bakeoffs"]],
]);

/** @type {View} */
const unknown = () => ({
  title: "No such view",
  content: empty("There is no such view", link("search", {}, "Ask a question")),
});

/** @param {string} selector @returns {HTMLElement[]} */
const all = (selector) => [...document.querySelectorAll(selector)].filter((it) => it instanceof HTMLElement);

/** @typedef {{top: number, listTop: number, stop: number}} Position */
/** Where the reader was in each entry of the history. @type {Map<string, Position>} */
const positions = new Map();
let shown = { entry: "", question: "" };

function show() {
  const [, name, query] = /^#?\/?([^?]*)(.*)$/s.exec(location.hash) ?? [];
  const [view, tab] = VIEWS.get(name || "search") ?? [unknown, ""];
  const params = new URLSearchParams(query);
  if (!history.state) history.replaceState(crypto.randomUUID(), "");
  const left = {
    top: scrollY,
    listTop: all(".rows")[0]?.scrollTop ?? 0,
    stop: all(".stop").findIndex((it) => it === document.activeElement),
  };
  const [filter, before] = [all("select:focus")[0]?.ariaLabel, shown];
  shown = { entry: history.state, question: `${name} ${params.get("q")} ${params.get("id")}` };
  // A longer list of the same view opens where the shorter one ended.
  const isLonger = shown.question === before.question && ["limit", "latest", "all"].some((it) => params.has(it));
  const position = positions.get(shown.entry) ?? (isLonger ? left : undefined);
  positions.set(before.entry, left);

  abandon();
  eraseDrawings();
  const { title, content } = view(params);
  document.title = `${title} · Quorum`;
  all("header nav a").forEach((it) => (it.ariaCurrent = it.getAttribute("href") === `#/${tab}` ? "page" : null));
  all("main").forEach((main) => fill(main, content).focus({ preventScroll: true }));
  scrollTo(0, 0);
  all("[data-focus]")[0]?.focus();
  all("[aria-busy]")[0]?.addEventListener("load", () => {
    all("select")
      .find((it) => it.ariaLabel === filter)
      ?.focus();
    // A drawing has its height only in the next frame.
    if (position) requestAnimationFrame(() => returnTo(position));
  });
}

/** @param {Position} position */
function returnTo({ top, listTop, stop }) {
  all(".stop")[stop]?.focus({ preventScroll: true });
  all(".rows")[0]?.scrollTo(0, listTop);
  scrollTo(0, top);
}

/** Follows the view's own link upwards. A file has none, and leads back to where it was opened. */
function goUp() {
  const up = all("main a[rel~=up]")[0] ?? all(".trail a").at(-1);
  if (up) up.click();
  else if (all(".sticky").length) history.back();
}

/** @param {number} step */
function move(step) {
  const stops = all(".stop").filter((it) => it.checkVisibility());
  const at = stops.findIndex((it) => it === document.activeElement);
  stops[at < 0 ? 0 : at + step]?.focus();
}

/** @type {Map<string, () => void>} */
const KEYS = new Map([
  ["/", () => (all("#question")[0] ? all("#question")[0]?.focus() : all(".brand")[0]?.click())],
  ["j", () => move(1)],
  ["k", () => move(-1)],
  ["u", goUp],
]);
all("header nav a").forEach((tab) => KEYS.set(tab.ariaKeyShortcuts ?? "", () => tab.click()));

addEventListener("keydown", (event) => {
  const field = all("input:focus, select:focus, textarea:focus")[0];
  const act = field ? event.key === "Escape" && (() => field.blur()) : KEYS.get(event.key);
  if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act();
});
history.scrollRestoration = "manual";
addEventListener("hashchange", show);
all("#theme").forEach(followTheme);
show();

const { repos } = await about();
all("#repo").forEach((label) => (fill(label, repos.map(lastName).join(", ")).title = repos.join("\n")));
