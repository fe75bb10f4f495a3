// The dashboard's list of searches, which its counts narrow.

import { card, faint, h, link, stop, table, tag } from "./dom.js";
import { clipped, counted, duration, moment, number } from "./format.js";

const QUESTION_CHARS = 110;
const MORE_ROWS = 100;
/** The parts of an address that narrow the list, and no figure. */
const NARROWING = ["outcome", "verdict", "status", "expert", "vendor", "error_class"];

/** @param {Chosen} chosen */
export const isNarrowed = (chosen) => NARROWING.some((name) => chosen[name]);

/** A link to the searches behind a count. @param {Chosen} chosen @param {Params} which @param {Child} text */
export function runsLink(chosen, which, text) {
  const filters = Object.entries(chosen).filter(([name]) => !NARROWING.includes(name) && name !== "latest");
  return link("receipts", { ...Object.fromEntries(filters), ...which }, text);
}

/** The receipt's address keeps the dashboard's, for the way back. @param {Chosen} chosen @param {string} id @param {string} text */
export const receiptLink = (chosen, id, text) =>
  stop("receipt", { ...chosen, id }, clipped(text.trim() || "(empty)", QUESTION_CHARS));

/** Counts what a list leaves out, and leads to more of it. @param {number} shown @param {number} total @param {(rows: number) => Params} longer */
export function showMore(shown, total, longer) {
  if (shown >= total) return null;
  const more = link("receipts", longer(shown + MORE_ROWS), "Show more");
  return h("p", { class: "byline" }, faint(`${number(shown)} of ${number(total)}`), more);
}

/** @param {Dashboard} figures @param {Chosen} chosen */
export function runList({ recent, recent_count }, chosen) {
  const rows = recent.map((run) => [
    [receiptLink(chosen, run.id, run.question), run.faults.map((fault) => [" ", faultMark(fault)])],
    faint(run.class),
    faint(run.door),
    outcome(run),
    duration(run.latency_ms),
    faint(moment(run.at)),
  ]);
  return card(
    isNarrowed(chosen) ? `${counted(recent_count, "search", "searches")} ${narrowing(chosen)}` : "Latest",
    rows.length > 0 && table(["Question", "Class", "Door", "#Outcome", "#Time", "#When"], rows),
    showMore(recent.length, recent_count, (latest) => ({ ...chosen, latest })),
    isNarrowed(chosen) && h("p", {}, runsLink(chosen, {}, "Close this list")),
  );
}

/** @param {Fault} fault */
const faultMark = ({ expert, status }) => tag(`${expert} ${status === "timeout" ? "timed out" : "failed"}`, "bad");

/** @param {Run} run */
function outcome({ outcome, hits }) {
  if (outcome === "answered") return counted(hits, "hit");
  return tag(outcome, outcome === "cancelled" ? "" : "bad");
}

/** Such as "in which wiki timed out". @param {Chosen} chosen */
function narrowing({ outcome, verdict, status, expert, vendor, error_class }) {
  const phrases = [];
  if (outcome) phrases.push(outcome === "empty" ? "with no hit" : `that ended as ${outcome}`);
  if (verdict) phrases.push(`with the verdict ${verdict}`);
  if (status || expert || vendor || error_class) {
    const ending = status === "timeout" || error_class === "timeout" ? "timed out" : "failed";
    const cause = error_class && error_class !== "timeout" ? ` (${error_class})` : "";
    phrases.push(`in which ${expert || vendor || "an expert"} ${ending}${cause}`);
  }
  return phrases.join(", ");
}
