// A question and its answer.

import { get, lazy, search as ask } from "./api.js";
import { code, snippet } from "./code.js";
import { address, faint, h, link, stop, tag, warning } from "./dom.js";
import { clipped, counted, duration } from "./format.js";

const MAX_REMARKS = 4;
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

/** @param {Answer} answer @param {string | undefined} scope */
function answered(answer, scope) {
  const [verdict, ...rest] = answer.summary.split("\n");
  const hops = answer.paths.flatMap((path) => path.hops);
  /** @param {Hit} hit */
  const isDrawn = (hit) =>
    !hit.snippet.includes("\n") && hops.some((hop) => hop.path === hit.path && hop.qualified === hit.qualified);
  const isBlast = ["blast-radius", "cross-repo-impact"].includes(answer.class);
  const rings = answer.hits.filter((hit) => isBlast && hit.depth);
  const others = answer.hits.filter((hit) => !rings.includes(hit) && !isDrawn(hit));
  const more = { q: answer.question, scope, limit: answer.hits.length + Math.min(answer.omitted, 200) };
  return [
    h("div", { class: "verdict" }, h("h1", {}, verdict), remarks(rest, rings.length > 0), byline(answer)),
    answer.warnings?.map(warning),
    answer.hits.length === 0 && faint("No hit. Try other words, a name or a /regex/, or leave out the scope."),
    answer.paths.map((path, at) => [at > 0 && h("h2", {}, "Another way"), chain(path.hops)]),
    rings.length > 0 && blastRadius(rings, answer.omitted > 0),
    others.map((hit, at) => [
      (at === 0 || hit.group !== others[at - 1]?.group) &&
        (hit.group || at > 0 || rings.length > 0) &&
        h("h2", {}, hit.group ?? "Other mentions"),
      hitCard(hit),
    ]),
    answer.omitted > 0 &&
      h("p", {}, faint(`${counted(answer.omitted, "more hit")} cut. `), link("search", more, "Show more")),
  ];
}

/** The first lines, with any long rest folded if it `folds`. Each `path:line` is a link. @param {string[]} lines @param {boolean} folds */
function remarks(lines, folds) {
  /** @param {string[]} some */
  function paragraph(some) {
    const pieces = some.join("\n").split(/([^\s(]+\.\w+:\d+)/);
    return h(
      "p",
      {},
      pieces.map((piece, at) => {
        const colon = piece.lastIndexOf(":");
        return at % 2 ? link("source", { path: piece.slice(0, colon), line: piece.slice(colon + 1) }, piece) : piece;
      }),
    );
  }
  if (!folds || lines.length <= MAX_REMARKS) return lines.length > 0 && paragraph(lines);
  const label = clipped(
    lines
      .slice(1)
      .filter((line) => !line.startsWith(" "))
      .map((line) => line.split(/[:.,]/)[0])
      .join(" · "),
    150,
  );
  return [paragraph(lines.slice(0, 1)), h("details", {}, h("summary", {}, label), paragraph(lines.slice(1)))];
}

/** @param {Answer} answer */
function byline({ class: kind, receipt }) {
  const experts = receipt.experts
    .filter((it) => it.status !== "gated")
    .map(({ id, status, latency_ms }) =>
      status === "ok" ? faint(`${id} ${duration(latency_ms)}`) : tag(`${id} ${status}`, "bad"),
    );
  return h("div", { class: "byline" }, tag(kind, "accent"), experts, link("receipt", { id: receipt.id }, "Receipt"));
}

/** @param {{via?: string, provenance?: Provenance, detail?: string}} step */
function marks({ via, provenance, detail }) {
  return [
    via && via !== "calls" && tag(via),
    provenance && provenance !== "EXTRACTED" && tag(provenance.toLowerCase(), "warn"),
    detail && faint(detail),
  ];
}

/** Each stop, with the line that leads on from it. @param {Hop[]} hops */
function chain(hops) {
  const steps = hops.map((hop, at) => {
    const [next, { path }] = [hops[at + 1], hop];
    const line = next?.site ?? hop.line;
    const name = stop("source", { path, line }, hop.qualified ?? hop.name ?? path);
    const source = next?.source && next.site && code(path, [[line, next.source]]);
    const head = h("div", { class: "head" }, name, faint(`${path}:${line}`), next && marks(next));
    return h("li", { class: next?.provenance && next.provenance !== "EXTRACTED" && "unsure" }, head, source);
  });
  return h("ol", { class: "card chain", "aria-label": "Chain" }, steps);
}

/** @param {Hit[]} hits @param {boolean} isCut */
function blastRadius(hits, isCut) {
  const byDepth = [...Map.groupBy(hits, (hit) => (hit.direct ? 1 : (hit.depth ?? 1)))].sort(([a], [b]) => a - b);
  const rings = byDepth.map(([depth, hits], at) => {
    const [title, meaning] =
      depth === 1 ? ["Direct uses", "may need an edit"] : [`Depth ${depth}`, "may behave differently"];
    const heading = h(
      "h2",
      {},
      `${title} `,
      faint(`${hits.length}${isCut && at === byDepth.length - 1 ? "+" : ""} that ${meaning}`),
    );
    return h("section", { class: "ring", "data-depth": depth }, heading, hits.map(hitCard));
  });
  return h("div", { class: "rings" }, rings);
}

/** @param {Hit} hit */
function hitCard(hit) {
  const notes = hit.notes?.map(({ text, author, changed, file }) =>
    h(
      "p",
      { class: "note" },
      h("b", {}, file ? "Note on this file: " : "Note: "),
      `${text} `,
      faint(`By ${author}${changed ? ", before the code changed" : ""}`),
    ),
  );
  const head = h(
    "div",
    { class: "head" },
    title(hit),
    marks(hit),
    h("span", { class: "faint experts" }, hit.experts.join(" + ")),
  );
  return h(
    "article",
    { class: "card flush hit" },
    head,
    notes,
    snippet(hit),
    hit.text && h("p", { class: "prose" }, hit.text),
  );
}

/** @param {Hit} hit */
function title({ path, line, end_line, lines, qualified, commit, author, date, url }) {
  if (commit)
    return [
      h("b", { class: "mono stop", tabindex: -1 }, commit.slice(0, 10)),
      faint([author, date].filter(Boolean).join(", ")),
    ];
  // A vendor's address of any other scheme could run a script.
  if (url) return /^https?:\/\//.test(url) ? h("a", { href: url, rel: "noreferrer", class: "stop" }, url) : url;
  const range = lines.length ? { line: lines[0] } : { line, end: end_line };
  return [stop("source", { path, ...range }, qualified ?? path), qualified && faint(`${path}:${range.line}`)];
}
