// The whole match as a strip to seek in: the radio's traffic, the scores or the living, and a mark for each event.
/** @import { Match } from "./match.mjs" */
/** @import { Player } from "./player.mjs" */
import { NOTE_COLOUR } from "./colours.mjs";
import { byId, clearedPen, clockText } from "./dom.mjs";
import { countUpTo } from "./table.mjs";

/** In pixels. */
const COLUMN_WIDTH = 3;
const MARKS_HEIGHT = 12;
const HOVER_REACH = 5;

/** @param {Player} player */
export function showTimeline(player) {
  const { match } = player;
  const timeline = byId("timeline");
  const ticks = Math.max(match.lastTick, 1);
  const tickAt = (/** @type {number} */ left) => {
    const box = timeline.getBoundingClientRect();
    return Math.round(((left - box.left) / box.width) * ticks);
  };
  timeline.addEventListener("pointerdown", (event) => {
    timeline.setPointerCapture(event.pointerId);
    player.seek(tickAt(event.clientX));
  });
  timeline.addEventListener("pointermove", ({ pointerId, clientX }) => {
    if (timeline.hasPointerCapture(pointerId)) player.seek(tickAt(clientX));
    const near = [-HOVER_REACH, HOVER_REACH].map((offset) => countUpTo(player.events, tickAt(clientX + offset)));
    const texts = player.events.slice(...near).slice(0, 8).map((event) => event.text);
    timeline.title = [clockText(Math.max(tickAt(clientX), 0) / match.tickRate), ...texts].join("\n");
  });
  timeline.setAttribute("aria-valuemax", String(match.lastTick));

  let drawn = "";
  player.watch(({ tick }) => {
    timeline.style.setProperty("--played", String(tick / ticks));
    timeline.setAttribute("aria-valuenow", String(Math.floor(tick)));
    const { clientWidth: width, clientHeight: height } = timeline;
    const due = [width, height, devicePixelRatio, player.selected].join();
    if (due === drawn) return;
    drawn = due;
    const pen = clearedPen(byId("strip"), width, height);
    drawTraffic(pen, player, width, height);
    drawScores(pen, match, width / ticks, height);
    drawEvents(pen, player, width / ticks, height);
  });
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Player} player
 * @param {number} width
 * @param {number} height
 */
function drawTraffic(pen, player, width, height) {
  const messages = player.shownMessages();
  const ticks = (COLUMN_WIDTH * player.match.lastTick) / width;
  const before = (/** @type {number} */ column) => countUpTo(messages, column * ticks);
  const columns = Math.ceil(width / COLUMN_WIDTH);
  const counts = Array.from({ length: columns }, (_, column) => before(column + 1) - before(column));
  const step = (height - MARKS_HEIGHT) / 2 / Math.max(...counts, 1);
  pen.fillStyle = "#ffffff1c";
  counts.forEach((count, column) => pen.fillRect(column * COLUMN_WIDTH, height, COLUMN_WIDTH - 1, -count * step));
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Match} match
 * @param {number} tickWidth
 * @param {number} height
 */
function drawScores(pen, match, tickWidth, height) {
  const curves = match.scores.size > 0 ? match.scores : match.survivors;
  const all = [...curves.values()].flat().map((score) => score.points);
  const least = all.reduce((one, other) => Math.min(one, other), 0);
  const most = all.reduce((one, other) => Math.max(one, other), least + 1);
  [...curves].forEach(([side, scores], index) => {
    // Equal scores lie side by side.
    const bottom = height - 3 - 2 * (index % 2);
    pen.beginPath();
    scores.forEach(({ tick, points }, row) => {
      const y = bottom - ((points - least) / (most - least)) * (height - MARKS_HEIGHT - 9);
      pen.lineTo(tick * tickWidth, y);
      pen.lineTo((scores[row + 1]?.tick ?? match.lastTick) * tickWidth, y);
    });
    Object.assign(pen, { strokeStyle: match.associations[side].colour, lineWidth: 1.5 }).stroke();
  });
}

/**
 * A kill is a stroke in its victim's colour, a note a dot, and a fault a line from top to bottom.
 * @param {CanvasRenderingContext2D} pen
 * @param {Player} player
 * @param {number} tickWidth
 * @param {number} height
 */
function drawEvents(pen, player, tickWidth, height) {
  for (const { tick, kind, colour } of player.shownEvents()) {
    const x = tick * tickWidth;
    pen.fillStyle = kind === "kill" ? colour : kind === "note" ? NOTE_COLOUR : "#ff5c7a";
    pen.beginPath();
    if (kind === "kill") pen.rect(x - 1, 0, 2, MARKS_HEIGHT - 4);
    if (kind === "note") pen.arc(x, MARKS_HEIGHT, 2.5, 0, 2 * Math.PI);
    if (kind === "fault") pen.rect(x - 1, 0, 2, height);
    pen.fill();
  }
}
