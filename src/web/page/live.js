// Keeps a view of the receipts up to date while it is open.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { eraseDrawings } from "./theme.js";

const POLL_MS = 2000;

/**
 * An element whose content is loaded again when a receipt arrives. With `asksFirst`, the reader says when.
 * @param {() => Promise<Child>} load
 * @param {{asksFirst: boolean}} options
 */
export async function followReceipts(load, { asksFirst }) {
  /** @type {string | null} */
  let newestShown = await get("newest");
  const holder = h("div", { class: "stack" }, await load());

  async function refresh() {
    /** @type {string | null} */
    const newest = await get("newest");
    if (newest === newestShown || !holder.isConnected) return;
    if (asksFirst) holder.prepend(offer);
    else replaceInPlace(holder, await load());
    newestShown = newest;
  }
  async function poll() {
    if (!holder.isConnected) return;
    const isSelecting = getSelection()?.type === "Range";
    if (!document.hidden && !isSelecting) {
      await refresh().then(
        () => stale.remove(),
        () => holder.prepend(stale),
      );
    }
    setTimeout(poll, POLL_MS);
  }
  const stale = h("p", { class: "notice warn", role: "status" }, "Quorum doesn't answer, so this may be out of date.");
  const button = h("button", {}, "Sum up again");
  button.onclick = () => location.reload();
  const offer = h("p", { class: "notice accent", role: "status" }, "There are newer receipts.", button);
  setTimeout(poll, POLL_MS);
  return holder;
}

/** The reader keeps the focus, and the place in a list that scrolls. @param {HTMLElement} holder @param {Child} content */
function replaceInPlace(holder, content) {
  if (!holder.isConnected) return;
  /** @param {string | undefined} href */
  const linksTo = (href) => [...holder.querySelectorAll("a")].filter((it) => it.href === href);
  const focused = [...holder.querySelectorAll("a")].find((it) => it === document.activeElement);
  const amongLike = focused ? linksTo(focused.href).indexOf(focused) : 0;
  const listTop = holder.querySelector(".short")?.scrollTop ?? 0;
  eraseDrawings();
  fill(holder, content);
  holder.querySelector(".short")?.scrollTo(0, listTop);
  linksTo(focused?.href)[amongLike]?.focus({ preventScroll: true });
}
