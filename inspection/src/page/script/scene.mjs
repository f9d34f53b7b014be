// Where everything is at a tick, which may lie between two snapshots.
/** @import { Match, Track } from "./match.mjs" */
/** @import { Place, Row } from "./types.mjs" */
import { countUpTo, rowAt } from "./table.mjs";

/** In metres a second. What moves faster than this was put there, and does not slide. */
const MAX_BLENDED_SPEED = 60;

/** @typedef {ReturnType<typeof sceneAt>} Scene */
/** @typedef {{ from: number, to: number, share: number, reach: number }} Span */

/**
 * @param {Match} match
 * @param {number} tick
 */
export function sceneAt(match, tick) {
  const passed = countUpTo(match.snapshots, tick);
  const from = match.snapshots[passed - 1]?.tick ?? 0;
  const to = match.snapshots[passed]?.tick ?? from;
  const share = to > from ? (tick - from) / (to - from) : 0;
  const span = { from, to, share, reach: (MAX_BLENDED_SPEED * (to - from)) / match.tickRate };
  return {
    tick,
    bodies: new Map(statesIn(match.bodies, span).map((body) => [Number(body.name), body])),
    items: statesIn(match.items, span),
    objects: statesIn(match.objects, span),
    zones: statesIn(match.zones, span),
  };
}

/**
 * @template {Row & Place & { facing?: number, turret?: number }} T
 * @param {Track<T>[]} tracks
 * @param {Span} span
 */
function statesIn(tracks, { from, to, share, reach }) {
  const states = [];
  for (const { name, states: rows, presence } of tracks) {
    const earlier = countUpTo(presence, from) % 2 === 1 && rowAt(rows, from);
    if (!earlier) continue;
    const state = { ...earlier, name };
    const later = rowAt(rows, to) ?? earlier;
    if (Math.hypot(later.x - earlier.x, later.z - earlier.z) <= reach) blend(state, later, share);
    states.push(state);
  }
  return states;
}

/**
 * @param {Place & { facing?: number, turret?: number }} state
 * @param {Place & { facing?: number, turret?: number }} later
 * @param {number} share
 */
function blend(state, later, share) {
  state.x += (later.x - state.x) * share;
  state.z += (later.z - state.z) * share;
  for (const angle of /** @type {const} */ (["facing", "turret"])) {
    const degrees = state[angle];
    if (degrees === undefined) continue;
    const turn = (later[angle] ?? degrees) - degrees;
    state[angle] = degrees + (turn - 360 * Math.round(turn / 360)) * share;
  }
}
