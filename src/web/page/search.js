// The view in which a question is asked.

import { answered } from "./answer.js";
import { get, lazy, search as ask } from "./api.js";
import { address, h, stop } from "./dom.js";

const EXAMPLES = ["give me an overview", "what are the hubs", "any import cycles"];

/** @type {View} */
export function search(params) {
  const [question, scope] = [params.get("q") ?? "", params.get("scope") || undefined];
  const limit = Number(params.get("limit")) || undefined;
  const placeholder = "A name, a regex, a pasted error, or a question in plain words";
  const asked = h(
    "textarea",
    { id: "question", rows: 1, placeholder, "aria-label": "Question", "data-focus": !question },
    question,
  );
  // A pasted error keeps its lines.
  asked.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
  const within = h("input", {
    class: "scope",
    value: scope,
    placeholder: "In a folder or glob",
    "aria-label": "Scope",
  });
  const form = h(
    "form",
    { role: "search", autocomplete: "off", spellcheck: "false" },
    asked,
    within,
    h("button", { class: "primary" }, "Search"),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const next = address("search", { q: asked.value.trim(), scope: within.value.trim() });
    // The same question may have a new answer.
    history[next === location.hash ? "replaceState" : "pushState"](null, "", next);
    dispatchEvent(new HashChangeEvent("hashchange"));
  };
  const load = async () => (question ? answered(await ask({ question, scope, limit }), scope) : suggestions());
  return { title: question || "Search", content: [form, lazy(load)] };
}

async function suggestions() {
  /** @type {string[]} */
  const own = await get("examples");
  const examples = [...own, ...EXAMPLES].map((q) => h("li", {}, stop("search", { q }, q)));
  return h(
    "div",
    { class: "empty" },
    h("h2", {}, "Ask about this code base"),
    h("ul", { class: "examples" }, examples),
  );
}
