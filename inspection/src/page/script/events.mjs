// The kills, scores, notes and faults of a match as one list, for the timeline and the log.
/** @import { Match } from "./match.mjs" */
import { NOTE_COLOUR } from "./colours.mjs";

/**
 * @typedef {object} MatchEvent
 * @property {number} tick
 * @property {"kill" | "score" | "note" | "fault"} kind
 * @property {string} text
 * @property {string} colour
 * @property {number[]} agents Those whom it concerns. With none, it concerns all.
 */

/** A score that creeps up is an event only this often, in seconds. */
const SCORE_INTERVAL = 5;

/**
 * @param {Match} match
 * @returns {MatchEvent[]}
 */
export function eventsOf(match) {
  const { agents } = match;
  /** @type {MatchEvent[]} */
  const events = [];
  for (const { tick, agent, victim } of match.kills) {
    const { name, colour } = agents[victim];
    const text = agent === victim ? `${name} dies` : `${agents[agent].name} kills ${name}`;
    events.push({ tick, kind: "kill", text, colour, agents: [agent, victim] });
  }
  for (const { tick, text } of match.notes) {
    events.push({ tick, kind: "note", text, colour: NOTE_COLOUR, agents: [] });
  }
  for (const { tick, agent, reason } of match.faults) {
    const text = `${agents[agent].name} has stopped: ${reason}`;
    events.push({ tick, kind: "fault", text, colour: agents[agent].colour, agents: [agent] });
  }
  for (const [side, scores] of match.scores) {
    const { name, colour } = match.associations[side];
    let due = 0;
    for (const { tick, points } of scores.slice(1)) {
      if (tick < due) continue;
      events.push({ tick, kind: "score", text: `${name} has ${shortNumber(points)}`, colour, agents: [] });
      due = tick + SCORE_INTERVAL * match.tickRate;
    }
  }
  return events.sort((one, other) => one.tick - other.tick);
}

/**
 * With at most two decimals.
 * @param {number} number
 */
export function shortNumber(number) {
  return String(Number(number.toFixed(2)));
}
