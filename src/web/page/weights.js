// Which of a level's shapes and arrows matter enough to be drawn.

// More than these can't be read at one glance. The list beside the diagram has the rest.
const MAX_BOXES = 20;
/** So many are drawn however much is inside, from both sides in turn. */
const LEAST_NEIGHBOURS = 7;
const MAX_ARROWS_SHOWN_WHOLE = 24;
const ARROWS_PER_BOX = 1.3;

/** A neighbour may be both a user of what is open, and used by it. @typedef {Shape & {id: number, traffic: number, is_user: boolean, is_used: boolean}} Ranked */

/** The weightiest first. @param {Shape[]} shapes @param {Arrow[]} arrows @returns {Ranked[]} */
export function rank(shapes, arrows) {
  const ranked = shapes.map((shape, id) => ({ ...shape, id, traffic: 0, is_user: false, is_used: false }));
  for (const arrow of arrows) {
    const [from, to] = [ranked[arrow.from], ranked[arrow.to]];
    if (!from || !to) continue;
    from.traffic += Math.sqrt(arrow.count);
    to.traffic += Math.sqrt(arrow.count);
    from.is_user = from.is_neighbour;
    to.is_used = to.is_neighbour;
  }
  /** @param {Ranked} it */
  const weight = (it) =>
    it.is_neighbour ? it.traffic : it.kind === "community" ? it.traffic && it.size : it.traffic + it.fan_in;
  return ranked.sort((a, b) => weight(b) - weight(a));
}

/** What is open, the weightiest inside it, and neighbours on both sides. @param {Ranked[]} ranked @param {Arrow[]} arrows @param {(shape: Shape) => boolean} isOpen */
export function chosen(ranked, arrows, isOpen) {
  // One that is on both sides is drawn on just one, so it comes after those that are not.
  const users = ranked.filter((it) => it.is_user).sort((a, b) => Number(a.is_used) - Number(b.is_used));
  const used = ranked.filter((it) => it.is_used);
  const inTurns = ranked.flatMap((_, at) => [users[at], used[at]]).filter((it) => it !== undefined);
  const pairs = new Set(arrows.map(({ from, to }) => `${from} ${to}`));
  /** @param {Ranked} shape @param {Ranked} other */
  const isJoined = (shape, other) => pairs.has(`${shape.id} ${other.id}`) || pairs.has(`${other.id} ${shape.id}`);

  const inside = ranked.filter((it) => !it.is_neighbour);
  const drawn = new Set(inside.filter(isOpen));
  // A neighbour that is joined only to what was left out would seem to stand alone.
  for (const neighbour of inTurns.slice(0, LEAST_NEIGHBOURS)) {
    const partners = inside.filter((it) => isJoined(it, neighbour));
    drawn.add(neighbour).add(partners.find((it) => drawn.has(it)) ?? partners[0] ?? neighbour);
  }
  for (const shape of inside) if (drawn.size < MAX_BOXES) drawn.add(shape);
  for (const shape of inTurns) {
    if (drawn.size < MAX_BOXES && [...drawn].some((it) => isJoined(it, shape))) drawn.add(shape);
  }
  return ranked.filter((it) => drawn.has(it));
}

/** Each box's heaviest arrow, and the heaviest of the rest. Of a mutual pair, only the heavier. @param {Arrow[]} arrows */
export function strongest(arrows) {
  if (arrows.length <= MAX_ARROWS_SHOWN_WHOLE) return new Set(arrows);
  const [pairs, reached] = [new Set(), new Set()];
  const sorted = arrows
    .toSorted((a, b) => b.count - a.count)
    .filter(({ from, to }) => !pairs.has(`${to} ${from}`) && pairs.add(`${from} ${to}`));
  const strong = new Set(sorted.filter(({ from, to }) => reached.size < reached.add(from).add(to).size));
  for (const arrow of sorted) if (strong.size < reached.size * ARROWS_PER_BOX) strong.add(arrow);
  return strong;
}
