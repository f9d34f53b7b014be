// The radio and the events so far, newest first. A line is a button that goes to its tick.
/** @import { MatchEvent } from "./events.mjs" */
/** @import { Player } from "./player.mjs" */
/** @import { Message, Row } from "./types.mjs" */
import { PLAIN_COLOUR } from "./colours.mjs";
import { byId, clockText, make, tinted } from "./dom.mjs";
import { countUpTo } from "./table.mjs";

const MAX_LOG_LINES = 60;
const LOGS = ["radio", "events"];

/** @param {Player} player */
export function showLogs(player) {
  const open = (/** @type {string} */ opened) => {
    for (const log of LOGS) {
      byId(log).hidden = log !== opened;
      byId(`${log}-tab`).setAttribute("aria-pressed", String(log === opened));
    }
  };
  for (const log of LOGS) byId(`${log}-tab`).addEventListener("click", () => open(log));
  open(player.match.messages.length > 0 ? "radio" : "events");
  showLog(player, byId("radio"), () => player.shownMessages(), (message) => messageLine(player, message));
  showLog(player, byId("events"), () => player.shownEvents(), eventLine);
}

/**
 * @template {Row} T
 * @param {Player} player
 * @param {HTMLElement} log
 * @param {() => T[]} shownRows
 * @param {(row: T) => HTMLElement} lineOf
 */
function showLog(player, log, shownRows, lineOf) {
  let selected = player.selected;
  let rows = shownRows();
  /** @type {Map<T, HTMLElement>} */
  const lines = new Map();
  const addLine = (/** @type {T} */ row) => {
    const line = lineOf(row);
    line.prepend(make("time", "", clockText(row.tick / player.match.tickRate)));
    line.title = `Go to tick ${row.tick}`;
    line.addEventListener("click", () => player.pauseAt(row.tick));
    lines.set(row, line);
    return line;
  };
  player.watch(({ tick }) => {
    if (selected !== player.selected) rows = shownRows();
    selected = player.selected;
    const count = countUpTo(rows, tick);
    const shown = new Set(rows.slice(Math.max(count - MAX_LOG_LINES, 0), count).reverse());
    // Lines that stay are not moved, so that they keep the focus and can be clicked while the match plays.
    for (const [row, line] of lines) {
      if (!shown.has(row) && lines.delete(row)) line.remove();
    }
    let next = log.firstChild;
    for (const row of shown) {
      if (lines.has(row)) next = next?.nextSibling ?? null;
      else log.insertBefore(addLine(row), next);
    }
  });
}

/**
 * @param {Player} player
 * @param {Message} message
 */
function messageLine({ match }, { agent, sender, receiver, performative, content, isUnheard }) {
  const from = agent === null ? { name: sender, colour: PLAIN_COLOUR } : match.agents[agent];
  const heading = make("span", "", make("span", "name", from.name), ` → ${receiver} `, make("i", "", performative));
  if (isUnheard) heading.append(make("i", "unheard", " unheard"));
  return tinted(make("button", "", heading, make("code", "", content)), from.colour);
}

/** @param {MatchEvent} event */
function eventLine({ kind, text, colour }) {
  return tinted(make("button", "", make("span", `event ${kind}`, text)), colour);
}
