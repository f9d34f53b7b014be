// Shapes in pixels, at places in the level.
/** @import { Camera } from "./camera.mjs" */
/** @import { Place } from "./types.mjs" */
import { DARK_COLOUR } from "./colours.mjs";

export class Sketch {
  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Camera} camera
   */
  constructor(pen, camera) {
    this.pen = pen;
    this.camera = camera;
    this.scale = camera.scale;
  }

  /**
   * Calls `draw` with the origin at the place, and with up as the facing.
   * @param {Place} place
   * @param {number} facing
   * @param {() => void} draw
   */
  at(place, facing, draw) {
    this.pen.save();
    this.pen.translate(...this.camera.project(place));
    this.pen.rotate((-facing * Math.PI) / 180);
    draw();
    this.pen.restore();
  }

  /** @param {number} radius */
  circle(radius, x = 0, y = 0) {
    this.pen.beginPath();
    this.pen.arc(x, y, Math.abs(radius), 0, 2 * Math.PI);
    return this;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  box(width, height, rounding = 0, x = 0, y = 0) {
    this.pen.beginPath();
    this.pen.roundRect(x - width / 2, y - height / 2, width, height, Math.abs(rounding));
    return this;
  }

  /** @param {[number, number][]} points */
  line(...points) {
    this.pen.beginPath();
    for (const point of points) this.pen.lineTo(...point);
    return this;
  }

  /** @param {[number, number][]} points */
  polygon(...points) {
    this.line(...points).pen.closePath();
    return this;
  }

  /** @param {number} arm */
  cross(arm) {
    this.line([-arm, -arm], [arm, arm]).pen.moveTo(arm, -arm);
    this.pen.lineTo(-arm, arm);
    return this;
  }

  /** @param {string | CanvasGradient} colour */
  fill(colour) {
    this.pen.fillStyle = colour;
    this.pen.fill();
    return this;
  }

  /**
   * @param {string} colour
   * @param {number[]} dashes
   */
  stroke(colour, width = 1, dashes = []) {
    this.pen.strokeStyle = colour;
    this.pen.lineWidth = width;
    this.pen.setLineDash(dashes);
    this.pen.stroke();
    return this;
  }

  /**
   * @param {string} text
   * @param {string} colour
   * @param {number} x
   * @param {number} y
   */
  label(text, colour, x, y) {
    const { pen } = this;
    Object.assign(pen, { font: "600 11px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    Object.assign(pen, { strokeStyle: DARK_COLOUR, lineWidth: 3, fillStyle: colour });
    pen.setLineDash([]);
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  }
}
