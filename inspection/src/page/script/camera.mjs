// Which part of the level is on the screen. As on the viewer's minimap, +z is up and +x is left.
/** @import { Place } from "./types.mjs" */

/** The share of the stage that the whole level takes. */
const FIT = 0.96;
/** In pixels a metre. */
const MAX_SCALE = 120;

export class Camera {
  x = 0;
  z = 0;
  zoom = 1;
  /** Of the stage, in pixels. */
  width = 1;
  height = 1;
  /** Whether it chooses what to show, as it does until the user zooms or drags. */
  isAutomatic = true;
  /** Whether it keeps the selected agent in the middle. */
  isFollowing = true;

  /** @param {{ width: number, depth: number }} level */
  constructor(level) {
    this.level = level;
  }

  reset() {
    this.isAutomatic = true;
    this.isFollowing = true;
  }

  /** Pixels in a metre. */
  get scale() {
    return this.zoom * FIT * Math.min(this.width / this.level.width, this.height / this.level.depth);
  }

  /**
   * @param {Place} place
   * @returns {[number, number]}
   */
  project({ x, z }) {
    const { scale } = this;
    return [this.width / 2 - (x - this.x) * scale, this.height / 2 - (z - this.z) * scale];
  }

  /**
   * Goes as near as it can without leaving the level.
   * @param {Place} place
   */
  lookAt({ x, z }) {
    const clamped = (/** @type {number} */ metres, /** @type {number} */ side, /** @type {number} */ pixels) => {
      const slack = Math.max(0, side / 2 - (FIT * pixels) / 2 / this.scale);
      return Math.min(Math.max(metres, -slack), slack);
    };
    this.x = clamped(x, this.level.width, this.width);
    this.z = clamped(z, this.level.depth, this.height);
  }

  /** @param {Place & { width: number, depth: number }} part */
  frame(part) {
    const fitting = (/** @type {{ width: number, depth: number }} */ { width, depth }) =>
      Math.min(this.width / width, this.height / depth);
    this.zoom = Math.max(1, fitting(part) / fitting(this.level));
    this.lookAt(part);
  }

  /**
   * @param {number} right In pixels.
   * @param {number} down
   */
  drag(right, down) {
    this.isAutomatic = false;
    this.lookAt({ x: this.x + right / this.scale, z: this.z + down / this.scale });
  }

  /**
   * Keeps what is at a pixel there.
   * @param {number} factor
   */
  zoomBy(factor, left = this.width / 2, top = this.height / 2) {
    const before = this.scale;
    this.zoom = Math.max(1, this.zoom * Math.min(factor, MAX_SCALE / before));
    const growth = this.scale / before - 1;
    this.drag((this.width / 2 - left) * growth, (this.height / 2 - top) * growth);
  }
}
