// Asks the server, and shows the wait and any failure.

import { fill, h, link, queryString } from "./dom.js";
import { number } from "./format.js";

const POLL_MS = 400;
const KEPT_ANSWERS = 20;
/** By entry of the history, so that going back asks again only if a file has changed. @type {Map<string, Answer>} */
const answers = new Map();
let view = new AbortController();

/** Gives up on all that the last view had asked for. */
export function abandon() {
  view.abort();
  view = new AbortController();
}

/** @template Data @param {string} url @param {RequestInit} init @returns {Promise<Data>} */
async function request(url, init) {
  const response = await fetch(url, init).catch(() => {
    throw new Error("Quorum doesn't answer. Start it again with `quorum ui`, then retry.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @template Data @param {string} route @param {Params} params @returns {Promise<Data>} */
export const get = (route, params = {}) => request(`/api/${route}${queryString(params)}`, { signal: view.signal });

/** @returns {Promise<About>} */
export const about = () => request("/api/about", {});

/** @param {{question: string, scope?: string, limit?: number}} asked @returns {Promise<Answer>} */
export async function search(asked) {
  const [entry, { signal }] = [history.state, view];
  const kept = answers.get(entry);
  if (kept?.edition && kept.edition === (await get("edition"))) return kept;

  const headers = { "content-type": "application/json" };
  /** @type {Answer & {standings: Standing[]}} */
  const reply = await request("/api/search", { method: "POST", headers, body: JSON.stringify(asked), signal });
  const answer = { ...reply, hits: reply.hits.map((hit, at) => ({ ...hit, ...reply.standings[at] })) };
  if (answer.verdict !== "failed") answers.set(entry, answer);
  [...answers.keys()].slice(0, -KEPT_ANSWERS).forEach((old) => answers.delete(old));
  return answer;
}

/** An element that gets its content once that has loaded. @param {() => Promise<Child>} load */
export function lazy(load) {
  const [holder, { signal }] = [h("div", { class: "stack" }), view];
  async function attempt() {
    const waiting = h("p", { class: "waiting", role: "status" }, "Loading…");
    fill(holder, waiting).ariaBusy = "true";
    const poll = setInterval(async () => {
      const progress = (await about().catch(() => null))?.progress;
      if (progress) waiting.textContent = `Indexing: ${number(progress[0])} of ${number(progress[1])} files…`;
    }, POLL_MS);
    try {
      fill(holder, await load());
    } catch (error) {
      const [cause, retry] = [error instanceof Error ? error.message : String(error), h("button", {}, "Retry")];
      retry.onclick = attempt;
      const sentence = cause.replace(/^(?=(the|no|several|cannot|reading) )[a-z]/, (first) => first.toUpperCase());
      if (!signal.aborted)
        fill(
          holder,
          h(
            "div",
            { class: "notice bad", role: "alert" },
            h("p", {}, sentence),
            h("span", { class: "byline" }, link("search", {}, "Start over"), retry),
          ),
        );
    }
    clearInterval(poll);
    holder.ariaBusy = "false";
    holder.dispatchEvent(new Event("load"));
  }
  attempt();
  return holder;
}
