// Turns a table of `table.rs` back into rows, and finds rows by their tick.
/** @import { Row, Table } from "./types.mjs" */

/**
 * @template T
 * @param {Table<T>} table
 * @returns {T[]}
 */
export function rowsOf({ columns }) {
  const rows = (columns[0]?.numbers ?? []).map(() => /** @type {Record<string, unknown>} */ ({}));
  for (const { name, numbers, stepsPerUnit = 1, shared } of columns) {
    let steps = 0;
    numbers.forEach((number, index) => {
      steps += number;
      rows[index][name] = shared ? shared[number] : steps / stepsPerUnit;
    });
  }
  return /** @type {T[]} */ (rows);
}

/**
 * How many rows are at or before the tick.
 * @param {Row[]} rows
 * @param {number} tick
 */
export function countUpTo(rows, tick) {
  let low = 0;
  let high = rows.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (rows[middle].tick <= tick) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The row that holds at the tick.
 * @template {Row} T
 * @param {T[]} rows
 * @param {number} tick
 * @returns {T | undefined}
 */
export function rowAt(rows, tick) {
  return rows[countUpTo(rows, tick) - 1];
}

/**
 * The rows after one tick, up to and with another.
 * @template {Row} T
 * @param {T[]} rows
 * @param {number} after
 * @param {number} last
 */
export function rowsBetween(rows, after, last) {
  return rows.slice(countUpTo(rows, after), countUpTo(rows, last));
}
