// Links, as `#tick=900&agent=blue-1`. The page follows its address, and the address follows the page.
/** @import { Player } from "./player.mjs" */

/** In milliseconds. Browsers refuse a page that changes its address much more often. */
const ADDRESS_INTERVAL = 400;

/** @param {Player} player */
export function followAddress(player) {
  let known = "";
  let isWriteDue = false;
  const read = () => {
    known = location.hash;
    goTo(player, new URLSearchParams(known.slice(1)));
  };
  const write = () => {
    isWriteDue = false;
    // An address that has been changed, but not yet read, must not be lost.
    if (location.hash !== known) return;
    const link = new URLSearchParams({ tick: String(Math.floor(player.tick)) });
    if (player.selected !== null) link.set("agent", player.match.agents[player.selected].name);
    history.replaceState(null, "", `#${link}`);
    known = location.hash;
  };
  addEventListener("hashchange", read);
  read();
  player.watch(() => {
    if (!isWriteDue) setTimeout(write, ADDRESS_INTERVAL);
    isWriteDue = true;
  });
}

/**
 * A link with a tick waits there, and any other plays.
 * @param {Player} player
 * @param {URLSearchParams} link
 */
function goTo(player, link) {
  const agent = player.match.agents.findIndex(({ name }) => name === link.get("agent"));
  player.select(agent < 0 ? null : agent);
  const tick = Number.parseFloat(link.get("tick") ?? "");
  if (!Number.isNaN(tick)) player.pauseAt(tick);
  else if (!matchMedia("(prefers-reduced-motion)").matches) player.play();
}
