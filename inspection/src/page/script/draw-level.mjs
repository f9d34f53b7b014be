// Draws the ground, the solids, the models and the ruins.
/** @import { Match } from "./match.mjs" */
/** @import { Sketch } from "./sketch.mjs" */
/** @import { Face, Ruin, Solid } from "./types.mjs" */

/** The fill and the edge of each kind of solid. */
const SOLID_COLOURS = /** @type {Record<string, [string, string]>} */ ({
  wall: ["#566277", "#7c8aa3"],
  pillar: ["#566277", "#7c8aa3"],
  statue: ["#6d6a80", "#9995b0"],
  crate: ["#77603f", "#a98a5b"],
  ramp: ["#333d4d", "#566277"],
  tree: ["#27543c", "#3d7d59"],
  ladder: ["#a98a5b", "#d8b87e"],
});
/** In metres. A solid that starts this high can be walked under, and lets what is below show. */
const OVERHEAD = 1.5;
/** In pixels. */
const MIN_GRID_STEP = 36;

/**
 * @param {Sketch} sketch
 * @param {Match["level"]} level
 * @param {Ruin[]} ruins
 */
export function drawLevel(sketch, level, ruins) {
  drawGround(sketch, level);
  drawModels(sketch, level.faces);
  const fallen = new Set(ruins.map((ruin) => level.solids[ruin.solid]));
  for (const { solid, heading } of ruins) {
    if (level.solids[solid]) drawRuin(sketch, level.solids[solid], heading);
  }
  const standing = level.solids.filter((solid) => !fallen.has(solid) && isOnStage(sketch, solid));
  for (const solid of standing.sort((one, other) => one.top - other.top)) drawSolid(sketch, solid);
  drawRuler(sketch, level);
}

/**
 * @param {Sketch} sketch
 * @param {Solid} solid
 */
function isOnStage({ camera, scale }, solid) {
  const [left, top] = camera.project(solid);
  const reach = (solid.width + solid.depth + solid.top) * scale;
  return left > -reach && top > -reach && left < camera.width + reach && top < camera.height + reach;
}

/**
 * A round number of metres between the lines of the grid.
 * @param {Sketch} sketch
 */
function gridMetres({ scale }) {
  return [1, 2, 5, 10, 20, 50, 100, 200, 500].find((metres) => metres * scale >= MIN_GRID_STEP) ?? 1000;
}

/**
 * @param {Sketch} sketch
 * @param {Match["level"]} level
 */
function drawGround(sketch, level) {
  const { scale, camera, pen } = sketch;
  const step = gridMetres(sketch) * scale;
  const [left, top] = camera.project({ x: 0, z: 0 });
  sketch.box(level.width * scale, level.depth * scale, 3, left, top).fill("#1a212c").stroke("#465163", 2);
  pen.save();
  pen.clip();
  for (let x = left % step; x < camera.width; x += step) sketch.line([x, 0], [x, camera.height]).stroke("#ffffff09");
  for (let y = top % step; y < camera.height; y += step) sketch.line([0, y], [camera.width, y]).stroke("#ffffff09");
  pen.restore();
}

/**
 * @param {Sketch} sketch
 * @param {Match["level"]} level
 */
function drawRuler(sketch, level) {
  const metres = gridMetres(sketch);
  const step = metres * sketch.scale;
  const [left, top] = sketch.camera.project({ x: level.width / 2, z: -level.depth / 2 });
  const x = Math.max(left, 0) + 10;
  const y = Math.min(top, sketch.camera.height) - 8;
  sketch.line([x, y - 3], [x, y], [x + step, y], [x + step, y - 3]).stroke("#7c8aa3");
  sketch.label(`${metres} m`, "#7c8aa3", x + step / 2, y - 9);
}

/**
 * Floors are pale and add up, so a higher storey is lighter and hides nothing. Walls are lines.
 * @param {Sketch} sketch
 * @param {Face[]} faces
 */
function drawModels({ pen, camera }, faces) {
  const walls = new Path2D();
  /** @type {Map<number, Path2D>} */
  const floors = new Map();
  for (const { isWall, top, ax, az, bx, bz, cx, cz } of faces) {
    const corners = [{ x: ax, z: az }, { x: bx, z: bz }, { x: cx, z: cz }].map((corner) => camera.project(corner));
    // Faces that wind in opposite ways would cancel each other out.
    if ((bx - ax) * (cz - az) < (bz - az) * (cx - ax)) corners.reverse();
    const path = isWall ? walls : (floors.get(top) ?? new Path2D());
    if (!isWall) floors.set(top, path);
    path.moveTo(...corners[2]);
    for (const corner of corners) path.lineTo(...corner);
  }
  pen.fillStyle = "#8fa3c41c";
  for (const floor of floors.values()) pen.fill(floor);
  Object.assign(pen, { strokeStyle: SOLID_COLOURS.wall[1], lineWidth: 1 }).stroke(walls);
}

/**
 * @param {Sketch} sketch
 * @param {Solid} solid
 */
function drawSolid(sketch, solid) {
  const [fill, edge] = SOLID_COLOURS[solid.kind] ?? SOLID_COLOURS.wall;
  const [width, depth] = [solid.width, solid.depth].map((side) => side * sketch.scale);
  sketch.at(solid, solid.facing, () => {
    if (solid.elevation >= OVERHEAD) sketch.pen.globalAlpha = 0.4;
    if (solid.kind === "tree") {
      sketch.circle(Math.max(width, 0.3 * solid.top * sketch.scale, 3)).fill(`${fill}d0`);
      sketch.circle(width / 2).fill(edge);
    } else if (solid.kind === "pillar") {
      sketch.circle(width / 2).fill(fill).stroke(edge);
    } else {
      sketch.box(width, depth).fill(fill).stroke(edge);
    }
    if (solid.kind === "ramp") {
      sketch.line([-width / 2, depth / 2], [0, -depth / 2], [width / 2, depth / 2]).stroke(edge);
    }
  });
}

/**
 * @param {Sketch} sketch
 * @param {Solid} solid
 * @param {number} heading The way that it fell.
 */
function drawRuin(sketch, solid, heading) {
  const [width, depth, height] = [solid.width, solid.depth, solid.top].map((side) => side * sketch.scale);
  if (solid.kind === "tree") {
    sketch.at(solid, heading, () => sketch.line([0, 0], [0, -height / 2]).stroke("#5c5038", Math.max(width, 1.5)));
  } else {
    const rounding = solid.kind === "pillar" ? width / 2 : 0;
    sketch.at(solid, solid.facing, () => {
      sketch.box(width, depth, rounding).fill("#8a6f5a22").stroke("#8a6f5a", 1, [1, 3]);
    });
  }
}
