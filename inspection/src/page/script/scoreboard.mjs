// The title, each side's score, and the words over the stage: the newest note, or the result.
/** @import { Player } from "./player.mjs" */
import { byId, make, setText, tinted } from "./dom.mjs";
import { shortNumber } from "./events.mjs";
import { rowAt } from "./table.mjs";

const MAX_SHOWN_SIDES = 12;
const NOTE_SECONDS = 3;

/** @param {Player} player */
export function showScoreboard(player) {
  const { match } = player;
  byId("title").textContent = document.title;
  byId("warnings").append(...match.warnings.map((warning) => make("p", "", `Note: ${warning}.`)));
  for (const side of match.sides.filter((side) => !match.associations[side].isNeutral).slice(0, MAX_SHOWN_SIDES)) {
    showSide(player, side);
  }
  const caption = byId("caption");
  const remarks = player.events.filter(({ kind }) => kind === "note" || kind === "fault");
  player.watch(({ tick }) => {
    const remark = rowAt(remarks, tick);
    const isFresh = remark && tick - remark.tick < NOTE_SECONDS * match.tickRate;
    setText(caption, tick === match.lastTick ? match.outcome : isFresh ? remark.text : "");
  });
}

/**
 * Without a game there are no points, so it shows how many are alive.
 * @param {Player} player
 * @param {number} side
 */
function showSide(player, side) {
  const { associations, agents, scores, survivors } = player.match;
  const members = agents.filter((agent) => agent.side === side);
  const brains = [...new Set(members.map((agent) => agent.brain))].join(", ");
  const number = make("b", "points");
  const name = make("span", "who", make("span", "name", associations[side].name), make("small", "", brains));
  byId("scores").append(tinted(make("li", "", name, number), associations[side].colour));
  const points = scores.get(side);
  number.title = points ? "Points" : "Alive";
  player.watch(({ tick }) => {
    const count = rowAt(points ?? survivors.get(side) ?? [], tick)?.points ?? 0;
    setText(number, points ? shortNumber(count) : `${count}/${members.length}`);
  });
}
