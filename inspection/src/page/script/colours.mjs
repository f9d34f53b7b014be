// Who wears which colour: the viewer's, made lighter for a dark ground.
/** @import { Agent, Association } from "./types.mjs" */

export const PLAIN_COLOUR = "#d5dbe5";
export const NOTE_COLOUR = "#ffd966";
export const DARK_COLOUR = "#0d1117";
/** Each colour with the names of associations that get it first. */
const PALETTE = [
  { colour: "#4da3ff", names: ["blue"] },
  { colour: "#ff7043", names: ["red", "orange"] },
  { colour: "#f0da42", names: ["gold", "yellow"] },
  { colour: "#e593cb", names: ["purple", "pink"] },
  { colour: "#2cc79b", names: ["green"] },
  { colour: "#f5f5f5", names: ["white"] },
  { colour: "#6fdcf5", names: ["cyan"] },
];

/**
 * A colour for each association. Those with members get their own while there are enough, and otherwise their side's.
 * @param {Association[]} associations
 * @param {Agent[]} agents
 */
export function associationColours(associations, agents) {
  const hasEnough = new Set(agents.map((agent) => agent.association)).size <= PALETTE.length;
  /** @param {Agent} agent */
  const teamOf = (agent) => (hasEnough ? agent.association : agent.side);
  const teams = [...new Set(agents.map(teamOf))].sort((one, other) => one - other);
  const free = new Set(PALETTE);
  /** @type {string[]} */
  const colours = [];
  for (const team of teams) {
    const claimed = [...free].find(({ names }) => names.includes(associations[team].name));
    if (claimed && free.delete(claimed)) colours[team] = claimed.colour;
  }
  const rest = [...free, ...PALETTE];
  teams.filter((team) => !colours[team]).forEach((team, index) => (colours[team] = rest[index % rest.length].colour));
  for (const agent of agents) {
    colours[agent.association] ??= colours[teamOf(agent)];
    colours[agent.side] ??= colours[teamOf(agent)];
  }
  return associations.map((_, index) => colours[index] ?? PLAIN_COLOUR);
}

/**
 * @param {string} colour As `#rrggbb`.
 * @param {number} opacity From 0 to 1.
 */
export function faded(colour, opacity) {
  return colour + Math.round(255 * Math.min(Math.max(opacity, 0), 1)).toString(16).padStart(2, "0");
}
