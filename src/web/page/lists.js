// Long lists: their filters and folds, which live in the address so that a reload or going back keeps them.

import { faint, fill, h, queryString } from "./dom.js";
import { number } from "./format.js";

/** More at once would stall the page. */
const MAX_UNFOLDED_AT_ONCE = 500;

const addressParams = () => new URLSearchParams(/\?.*/s.exec(location.hash)?.[0]);

/** Changes one part of the address, without showing the view again. @param {string} name @param {string | number} value */
function remember(name, value) {
  const view = location.hash.split("?")[0] || "#/";
  history.replaceState(
    history.state,
    "",
    view + queryString({ ...Object.fromEntries(addressParams()), [name]: value }),
  );
}

/**
 * The first items, and a button that counts the rest and shows them.
 * @template Item
 * @param {string} name Tells it from the view's other lists.
 * @param {Item[]} items
 * @param {number} first
 * @param {(shown: Item[]) => Child} render
 */
export function folded(name, items, first, render) {
  const [holder, key] = [h("div", { class: "folded" }), `show-${name}`];
  /** @param {number} count */
  function show(count) {
    const [rest, next] = [items.length - count, Math.min(items.length - count, MAX_UNFOLDED_AT_ONCE)];
    const label = next < rest ? `Show ${number(next)} more of ${number(rest)}` : `Show the other ${number(rest)}`;
    const button = h("button", { class: "unfold" }, label);
    button.onclick = () => {
      const firstNew = holder.querySelectorAll(".stop").length;
      remember(key, count + next);
      show(count + next);
      const stop = holder.querySelectorAll(".stop")[firstNew];
      if (stop instanceof HTMLElement) stop.focus({ preventScroll: true });
    };
    return fill(holder, [render(items.slice(0, count)), rest > 0 && button]);
  }
  return show(Math.max(first, Math.floor(Number(addressParams().get(key))) || 0));
}

/**
 * A field, and what it narrows.
 * @param {(fits: (text: string) => boolean, typed: string) => Child} render
 */
export function filtered(render) {
  const value = addressParams().get("filter");
  const field = h("input", { type: "search", placeholder: "Filter", "aria-label": "Filter", value });
  const rows = h("div", { class: "rows" });
  const show = () =>
    fill(
      rows,
      render((text) => text.toLowerCase().includes(field.value.toLowerCase()), field.value),
    );
  field.oninput = () => {
    remember("filter", field.value);
    show();
  };
  return [field, show()];
}

/** "12", or "3 of 12". @param {number} shown @param {number} all */
export const tally = (shown, all) => faint(shown < all ? `${number(shown)} of ${number(all)}` : number(all));

/** Content that is made once it is opened. @param {string} name @param {string} title @param {() => Child} render */
export function openable(name, title, render) {
  const [key, body] = [`open-${name}`, h("div")];
  const details = h("details", { open: addressParams().has(key) }, h("summary", {}, title), body);
  const show = () => fill(body, details.open && render());
  show();
  details.ontoggle = () => {
    // A details element that starts open says so too.
    if (details.open === addressParams().has(key) || !details.isConnected) return;
    remember(key, details.open ? 1 : "");
    show();
  };
  return details;
}
