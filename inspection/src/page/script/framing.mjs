// On a large level, finds the part where the action is. It depends only on the tick, so a link always shows the same.
/** @import { Match } from "./match.mjs" */
import { sceneAt } from "./scene.mjs";

/** In metres. A level up to this size is shown whole, and of a larger one at least this much. */
const MIN_FRAMED_SIDE = 240;
/** The frame glides from one set place to the next, which are this far apart. */
const FRAMING_SECONDS = 2;
const FRAMING_MARGIN = 1.2;

/**
 * The middle and the size of what to show.
 * @param {Match} match
 * @param {number} tick
 * @param {boolean} isClose Whether only one agent's surroundings are wanted.
 */
export function framingAt(match, tick, isClose) {
  const { width, depth } = match.level;
  if (Math.max(width, depth) <= MIN_FRAMED_SIDE) return { x: 0, z: 0, width, depth };
  const step = FRAMING_SECONDS * match.tickRate;
  const passed = Math.floor(tick / step);
  const places = [-1, 0, 1, 2].map((offset) => livingAt(match, Math.max(passed + offset, 0) * step));
  const [earlier, later] = [places.slice(0, 3), places.slice(1)].map((around) => boxAround(around.flat()));
  const share = (1 - Math.cos(Math.PI * (tick / step - passed))) / 2;
  const [right, left, bottom, top] = earlier.map((edge, index) => edge + (later[index] - edge) * share);
  const side = (/** @type {number} */ metres) => Math.max(isClose ? 0 : FRAMING_MARGIN * metres, MIN_FRAMED_SIDE);
  return { x: (left + right) / 2, z: (bottom + top) / 2, width: side(left - right), depth: side(top - bottom) };
}

/**
 * @param {Match} match
 * @param {number} tick
 */
function livingAt(match, tick) {
  const bodies = [...sceneAt(match, tick).bodies.values()];
  const living = bodies.filter((body) => body.isAlive);
  return living.length > 0 ? living : bodies;
}

/**
 * The least and the greatest x, and then z.
 * @param {{ x: number, z: number }[]} places
 */
function boxAround(places) {
  const { x, z } = places[0] ?? { x: 0, z: 0 };
  return places.reduce(
    (box, { x, z }) => [Math.min(box[0], x), Math.max(box[1], x), Math.min(box[2], z), Math.max(box[3], z)],
    [x, x, z, z],
  );
}
