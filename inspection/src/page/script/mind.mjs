// The selected agent: its body, and the decision that holds, with its rules and facts.
/** @import { Player } from "./player.mjs" */
/** @import { Scene } from "./scene.mjs" */
/** @import { Decision } from "./types.mjs" */
import { byId, make, setText, tinted } from "./dom.mjs";
import { shortNumber } from "./events.mjs";
import { rowAt } from "./table.mjs";

/** The most rules, and the most facts, that are listed. */
const MAX_LISTED_REASONS = 500;

/** @param {Player} player */
export function showMind(player) {
  /** @type {Decision | undefined | null} */
  let listed = null;
  player.watch((scene) => {
    byId("mind").hidden = player.selected === null;
    if (player.selected === null) return;
    showBody(player, player.selected, scene);
    const decision = rowAt(player.shownDecisions(), scene.tick);
    if (decision !== listed) showDecision(decision);
    listed = decision;
  });
}

/**
 * @param {Player} player
 * @param {number} id
 * @param {Scene} scene
 */
function showBody({ match }, id, { tick, bodies, objects }) {
  const agent = match.agents[id];
  const body = bodies.get(id);
  tinted(byId("mind"), agent.colour);
  const texts = {
    name: agent.name,
    about: [match.associations[agent.association].name, agent.role, agent.brain].filter(Boolean).join(" · "),
    goal: body?.isAlive ? body.goal || "none" : body ? "dead" : "away",
    health: body ? shortNumber(body.health) : "",
    ammo: body ? String(body.ammo) : "",
    kills: body ? String(body.kills) : "",
    place: body ? `${shortNumber(body.x)}, ${shortNumber(body.z)}` : "",
    facing: body ? `${Math.round(body.facing)}°` : "",
    carrying: objects.find((object) => object.carrier === id)?.name ?? "",
    fault: match.faults.find((fault) => fault.agent === id && fault.tick <= tick)?.reason ?? "",
  };
  for (const [field, text] of Object.entries(texts)) setText(byId(field), text);
}

/** @param {Decision | undefined} decision */
function showDecision(decision) {
  setText(byId("decided"), decision ? `Decided at tick ${decision.tick}` : "No decision yet");
  for (const field of /** @type {const} */ (["rules", "facts"])) {
    const all = decision?.[field] ?? [];
    const items = all.slice(0, MAX_LISTED_REASONS).map((text) => make("li", "", text));
    if (all.length > items.length) items.push(make("li", "quiet", `and ${all.length - items.length} more`));
    byId(field).replaceChildren(...items);
  }
}
