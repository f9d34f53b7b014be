// Draws what shows only for a moment: shots, hits, kills and messages.
/** @import { Match } from "./match.mjs" */
/** @import { Scene } from "./scene.mjs" */
/** @import { Sketch } from "./sketch.mjs" */
/** @import { Row } from "./types.mjs" */
import { faded } from "./colours.mjs";
import { drawnRadius } from "./draw-agents.mjs";
import { rowsBetween } from "./table.mjs";

const TRACER_SECONDS = 0.05;
const HIT_SECONDS = 0.25;
const KILL_SECONDS = 0.8;
const ARC_SECONDS = 0.6;
/** The most arcs at once. The newest messages get them. */
const MAX_ARCS = 200;

/**
 * The rows of the last seconds, each with how much of that time has passed, from 0 to 1.
 * @template {Row} T
 * @param {T[]} rows
 * @param {number} tick
 * @param {number} ticks
 */
function recent(rows, tick, ticks) {
  return rowsBetween(rows, tick - ticks, tick).map((row) => ({ ...row, age: (tick - row.tick) / ticks }));
}

/**
 * @param {Sketch} sketch
 * @param {Match} match
 * @param {Scene} scene
 */
export function drawShots(sketch, match, { tick }) {
  const tracer = TRACER_SECONDS * match.tickRate;
  for (const shot of rowsBetween(match.shots, tick - match.longestFlight - tracer, tick)) {
    const tail = Math.max(tick - shot.tick - tracer, 0);
    if (tail > shot.ticks) continue;
    const after = (/** @type {number} */ ticks) => {
      const seconds = ticks / match.tickRate;
      return sketch.camera.project({ x: shot.x + shot.velocityX * seconds, z: shot.z + shot.velocityZ * seconds });
    };
    const colour = match.agents[shot.shooter]?.colour ?? "#ffffff";
    const head = Math.min(tick - shot.tick, shot.ticks);
    sketch.line(after(tail), after(head)).stroke(faded(colour, 0.5), 3).stroke("#fff3d6", 1);
  }
}

/**
 * @param {Sketch} sketch
 * @param {Match} match
 * @param {Scene} scene
 */
export function drawBlows(sketch, match, { tick, bodies }) {
  for (const { agent, victim, age } of recent(match.hits, tick, HIT_SECONDS * match.tickRate)) {
    const [attacker, body] = [agent, victim].map((id) => bodies.get(id));
    if (!attacker || !body) continue;
    const place = sketch.camera.project(body);
    const { colour } = match.agents[agent];
    sketch.line(sketch.camera.project(attacker), place).stroke(faded(colour, 0.3 * (1 - age)));
    sketch.circle(drawnRadius(sketch, match, victim) + 2, ...place).stroke(faded(colour, 1 - age), 1.5);
  }
  for (const { victim, age } of recent(match.kills, tick, KILL_SECONDS * match.tickRate)) {
    const body = bodies.get(victim);
    if (!body || body.isAlive) continue;
    const radius = drawnRadius(sketch, match, victim) * (1.5 + 2.5 * age);
    sketch.circle(radius, ...sketch.camera.project(body)).stroke(faded(match.agents[victim].colour, 1 - age), 2.5);
  }
}

/**
 * An arc from the sender to each listener, with a dot that travels along it.
 * @param {Sketch} sketch
 * @param {Match} match
 * @param {Scene} scene
 * @param {number | null} selected Only its own messages are drawn.
 */
export function drawRadio(sketch, match, { tick, bodies }, selected) {
  let arcs = 0;
  for (const { agent, listeners, age } of recent(match.messages, tick, ARC_SECONDS * match.tickRate).reverse()) {
    const sender = agent !== null && bodies.get(agent);
    if (!sender) continue;
    for (const id of listeners) {
      const listener = bodies.get(id);
      if (!listener || (selected !== null && selected !== agent && selected !== id)) continue;
      if (arcs++ === MAX_ARCS) return;
      drawArc(sketch, sketch.camera.project(sender), sketch.camera.project(listener), match.agents[agent].colour, age);
    }
  }
}

/**
 * @param {Sketch} sketch
 * @param {[number, number]} from
 * @param {[number, number]} to
 * @param {string} colour
 * @param {number} age
 */
function drawArc(sketch, from, to, colour, age) {
  const bend = [(from[0] + to[0]) / 2 + (to[1] - from[1]) / 5, (from[1] + to[1]) / 2 - (to[0] - from[0]) / 5];
  sketch.line(from).pen.quadraticCurveTo(bend[0], bend[1], ...to);
  sketch.stroke(faded(colour, 0.55 * (1 - age)), 1, [2, 4]);
  const rest = 1 - age;
  const [x, y] = [0, 1].map((axis) => rest ** 2 * from[axis] + 2 * age * rest * bend[axis] + age ** 2 * to[axis]);
  sketch.circle(1.5, x, y).fill(faded(colour, 0.8));
}
