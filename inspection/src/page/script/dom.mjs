// Finds and makes elements. Text only ever goes in as text, and the page's policy forbids any other way.

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {HTMLElement} element
 * @param {string} colour
 */
export function tinted(element, colour) {
  element.style.setProperty("--colour", colour);
  return element;
}

/**
 * Leaves a text that is the same alone, so that it can be selected while the match plays.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Gives a canvas a pixel for each of the screen's, and clears it. The pen's unit is a CSS pixel.
 * @param {HTMLElement} element
 * @param {number} width
 * @param {number} height
 */
export function clearedPen(element, width, height) {
  const canvas = /** @type {HTMLCanvasElement} */ (element);
  const [columns, rows] = [width, height].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== columns || canvas.height !== rows) Object.assign(canvas, { width: columns, height: rows });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.lineCap = pen.lineJoin = "round";
  return pen;
}

/**
 * As `1:05`.
 * @param {number} seconds
 */
export function clockText(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}
