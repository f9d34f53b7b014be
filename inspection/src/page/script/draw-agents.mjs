// Draws soldiers and tanks, and what the selected one sees and has drawn.
/** @import { Match } from "./match.mjs" */
/** @import { Scene } from "./scene.mjs" */
/** @import { Sketch } from "./sketch.mjs" */
/** @import { Agent, Body, Mark } from "./types.mjs" */
import { DARK_COLOUR, NOTE_COLOUR, faded } from "./colours.mjs";

/** Among more agents than this, bodies may be smaller, and only the selected one is named. */
const MAX_NAMED_AGENTS = 40;
/** In pixels. On a narrower stage, names would cover the match until the camera comes closer. */
const NARROW_STAGE = 600;

/**
 * In pixels. A body is drawn larger than it is, where it would be too small to see.
 * @param {Sketch} sketch
 * @param {Match} match
 * @param {number} agent
 */
export function drawnRadius({ scale, camera }, { agents }, agent) {
  const least = agents.length > MAX_NAMED_AGENTS ? 3 : camera.width < NARROW_STAGE ? 4.5 : 6;
  return Math.max(agents[agent].radius * scale, agents[agent].hasTracks ? 1.5 * least : least);
}

/**
 * @param {Sketch} sketch
 * @param {Match} match
 * @param {Scene} scene
 */
export function drawAgents(sketch, match, { bodies }) {
  const deadFirst = [...bodies].sort(([, one], [, other]) => Number(one.isAlive) - Number(other.isAlive));
  for (const [id, body] of deadFirst) {
    const agent = match.agents[id];
    const radius = drawnRadius(sketch, match, id);
    if (!body.isAlive) sketch.at(body, 0, () => sketch.cross(0.6 * radius).stroke(faded(agent.colour, 0.5), 2));
    else if (agent.hasTracks) drawTank(sketch, body, agent.colour, radius);
    else drawSoldier(sketch, body, agent.colour, radius, match.sides.indexOf(agent.side));
    if (body.isAlive && body.health < agent.fullHealth) drawHealth(sketch, body, agent, radius);
  }
}

/**
 * Sides are round and square in turn, for those who cannot tell their colours apart.
 * @param {Sketch} sketch
 * @param {Body} body
 * @param {string} colour
 * @param {number} radius
 * @param {number} side
 */
function drawSoldier(sketch, body, colour, radius, side) {
  sketch.at(body, body.facing, () => {
    sketch.line([0, 0], [0, -1.8 * radius]).stroke(colour, radius / 2.5);
    const shape = side % 2 === 0 ? sketch.circle(radius) : sketch.box(1.8 * radius, 1.8 * radius, radius / 3);
    shape.stroke(DARK_COLOUR, 2).fill(colour);
    if (body.isCrouching) sketch.circle(radius / 2).fill(faded(DARK_COLOUR, 0.6));
  });
}

/**
 * @param {Sketch} sketch
 * @param {Body} body
 * @param {string} colour
 * @param {number} radius
 */
function drawTank(sketch, body, colour, radius) {
  sketch.at(body, body.facing, () => {
    sketch.box(1.7 * radius, 2 * radius, radius / 5).fill(DARK_COLOUR).fill(faded(colour, 0.45));
    sketch.box(1.1 * radius, 1.8 * radius).fill(colour);
  });
  sketch.at(body, body.turret, () => {
    sketch.line([0, 0], [0, -1.8 * radius]).stroke(DARK_COLOUR, radius / 4 + 1.5).stroke("#ffffff", radius / 4);
    sketch.circle(0.42 * radius).stroke(DARK_COLOUR, 1.5).fill(colour);
  });
}

/**
 * @param {Sketch} sketch
 * @param {Body} body
 * @param {Agent} agent
 * @param {number} radius
 */
function drawHealth(sketch, body, agent, radius) {
  const share = body.health / agent.fullHealth;
  const left = -1.2 * radius;
  const y = radius + 4;
  sketch.at(body, 0, () => {
    sketch.line([left, y], [-left, y]).stroke(DARK_COLOUR, 3.5);
    sketch.line([left, y], [left * (1 - 2 * share), y]).stroke(share > 0.35 ? "#5fd68a" : NOTE_COLOUR, 2);
  });
}

/**
 * The selected agent's name comes first, and any other that would cover a name or a body is left out.
 * @param {Sketch} sketch
 * @param {Match} match
 * @param {Scene} scene
 * @param {number | null} selected
 */
export function drawNames(sketch, match, { bodies }, selected) {
  const namesAll = bodies.size <= MAX_NAMED_AGENTS && (sketch.camera.width >= NARROW_STAGE || sketch.camera.zoom >= 2);
  const others = namesAll ? [...bodies].filter(([id, body]) => body.isAlive && id !== selected) : [];
  const taken = others.map(([, body]) => sketch.camera.project(body));
  for (const id of [selected ?? -1, ...others.map(([id]) => id)]) {
    const body = bodies.get(id);
    if (!body) continue;
    const [x, centre] = sketch.camera.project(body);
    const y = centre + drawnRadius(sketch, match, id) + 14;
    const covers = taken.some(([left, top]) => Math.abs(left - x) < 44 && Math.abs(top - y) < 12);
    if (covers && id !== selected) continue;
    taken.push([x, y]);
    sketch.label(match.agents[id].name, id === selected ? "#ffffff" : match.agents[id].colour, x, y);
  }
}

/**
 * A ring, and the agent's field of view, which takes no notice of walls.
 * @param {Sketch} sketch
 * @param {Agent} agent
 * @param {Body} body
 * @param {number} radius
 */
export function drawSelection(sketch, agent, body, radius) {
  sketch.at(body, agent.hasTracks ? body.turret : body.facing, () => {
    sketch.circle(radius + 5).stroke("#ffffff", 1.5);
    const range = agent.sightRange * sketch.scale;
    if (!body.isAlive || agent.hasTracks || !(range > 0)) return;
    const half = (agent.fieldOfView * Math.PI) / 360;
    const glow = sketch.pen.createRadialGradient(0, 0, 0, 0, 0, range);
    glow.addColorStop(0, "#ffffff20");
    glow.addColorStop(1, "#ffffff00");
    sketch.line([0, 0]).pen.arc(0, 0, range, -Math.PI / 2 - half, -Math.PI / 2 + half);
    sketch.fill(glow);
  });
}

/**
 * @param {Sketch} sketch
 * @param {Mark[]} marks
 */
export function drawMarks(sketch, marks) {
  const project = (/** @type {[number, number]} */ [x, z]) => sketch.camera.project({ x, z });
  for (const { at, radius = 0, end, text } of marks) {
    if (text !== undefined) sketch.label(text, NOTE_COLOUR, ...project(at));
    else if (end) sketch.line(project(at), project(end)).stroke(NOTE_COLOUR, 1.5);
    else sketch.circle(Math.max(radius * sketch.scale, 2), ...project(at)).stroke(NOTE_COLOUR, 1.5);
  }
}
