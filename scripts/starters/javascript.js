// Your team's brain, in JavaScript. docs/programs.md lists all that it knows and can answer.
//
// Each soldier runs its own copy of this file, so variables out here are its memory. Standard output is for answers:
// to log, use console.error.
"use strict";

const readline = require("node:readline");

/** @typedef {import("./editor/know").Know} Know */

// Skills that go with any goal. There are more: try adding dodge.
const tactics = ["lead-target", "spare-friends"];

/**
 * @param {Know} know
 * @returns {string}
 */
function chooseGoal(know) {
  if (!know.health_ok && know.items.some((item) => item.kind === "health")) return "seek-health";
  if (!know.ammo_ok) return "seek-ammo";
  if (know.danger) return "attack-far";
  return "seek-enemy";
}

/**
 * Called ten times a second.
 * @param {Know} know
 * @returns {object}
 */
function think(know) {
  return { goal: chooseGoal(know), tactics, say: ["enemy"] };
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  console.log(JSON.stringify(think(JSON.parse(line))));
});
