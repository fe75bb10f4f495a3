// Numbers and times in words.

/** @param {number} value */
export const number = (value) => value.toLocaleString("en");

/** @param {number} count @param {string} one @param {string} many */
export const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;

/** @param {number} share */
export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);

/** @param {number} time */
export function duration(time) {
  if (time >= 1000) return `${Number((time / 1000).toFixed(1))} s`;
  return `${Number(time.toFixed(time < 1 ? 2 : time < 10 ? 1 : 0))} ms`;
}

/** In the reader's own time zone. @param {string} at */
export function moment(at) {
  return new Date(at).toLocaleString([], { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });
}

/** @param {string} path */
export const lastName = (path) => path.split(/[\\/]/).findLast(Boolean) ?? path;

const CHARACTERS = new Intl.Segmenter();

/** At most so many characters as a reader counts them, so that no emoji is split. @param {string} text @param {number} most */
export function clipped(text, most) {
  if (text.length <= most) return text;
  const kept = [];
  for (const { segment } of CHARACTERS.segment(text)) {
    if (kept.length === most) return `${kept.slice(0, -1).join("")}…`;
    kept.push(segment);
  }
  return text;
}
