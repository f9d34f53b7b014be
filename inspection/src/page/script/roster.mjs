// A button for each agent, with its health and goal.
/** @import { Player } from "./player.mjs" */
import { byId, make, setText, tinted } from "./dom.mjs";

/** The rest are selected on the stage, by key or by a link. */
const MAX_LISTED_AGENTS = 200;

/** @param {Player} player */
export function showRoster(player) {
  const { agents } = player.match;
  const roster = byId("roster");
  agents.slice(0, MAX_LISTED_AGENTS).forEach((agent, id) => {
    const goal = make("small", "");
    const button = tinted(make("button", "", make("span", "name", agent.name), goal), agent.colour);
    button.addEventListener("click", () => {
      player.select(id);
      // This button is about to be hidden, and the keyboard's focus should not be lost with it.
      requestAnimationFrame(() => byId("unselect").focus({ preventScroll: true }));
    });
    roster.append(button);
    player.watch(({ bodies }) => {
      const body = bodies.get(id);
      setText(goal, body?.isAlive ? body.goal : body ? "dead" : "away");
      button.classList.toggle("out", !body?.isAlive);
      button.style.setProperty("--health", String(Math.min((body?.health ?? 0) / agent.fullHealth, 1)));
    });
  });
  const unlisted = agents.length - MAX_LISTED_AGENTS;
  if (unlisted > 0) roster.append(make("p", "quiet", `and ${unlisted} more`));
  player.watch(() => (roster.hidden = player.selected !== null));
}
