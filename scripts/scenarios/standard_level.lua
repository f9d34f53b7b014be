-- The standard level: 100 m square, with a camp in each corner.
-- Any scenario can use it: level = require("muss.standard_level")
--
-- One quarter is laid out here, and then turned four times about the centre,
-- so no corner is better than another.

-- A wall 3 m high, from one place to another along x or z.
local function wall(x1, z1, x2, z2)
  local thickness = 0.6
  return {
    at = { (x1 + x2) / 2, (z1 + z2) / 2 },
    size = { math.abs(x2 - x1) + thickness, 3, math.abs(z2 - z1) + thickness },
  }
end

local quarter = {
  walls = {
    -- The camp, with a gate to each side.
    wall(34, 34, 34, 40), wall(34, 44, 34, 50), wall(34, 34, 40, 34), wall(44, 34, 50, 34),
    -- The hall: three doors, and a screen behind the front one.
    wall(-9, 42, 9, 42), wall(-9, 30, -2, 30), wall(2, 30, 9, 30), wall(-3, 35, 3, 35),
    wall(-9, 30, -9, 34), wall(-9, 38, -9, 42), wall(9, 30, 9, 34), wall(9, 38, 9, 42),
    -- Lanes from the camp to the square.
    wall(15, 24, 27, 24), wall(24, 13, 24, 20), wall(17, 41, 27, 41),
    wall(41, 17, 41, 27), wall(27, 36, 27, 41), wall(31, 22, 36, 22),
    -- A terrace, which the ramp leads up to.
    { at = { 16, 33 }, size = { 5, 1.5, 5 } },
    -- Ruins.
    { at = { 7, 21 }, size = { 5, 2.4, 0.6 }, facing = 15 },
    { at = { 19, 6 }, size = { 0.6, 2.4, 4 }, facing = -10 },
    { at = { 29, 29 }, size = { 4, 2.4, 0.6 }, facing = 45 },
    { at = { 46, 12 }, size = { 3, 2.4, 0.6 } },
    { at = { 14, 17 }, size = { 3, 2.4, 0.6 }, facing = 45 },
  },
  ramps = { { at = { 21, 33 }, size = { 3, 1.5, 5 }, facing = -90 } },
  statues = { { at = { 5, 5 }, facing = 45 }, { at = { 31, 47 } }, { at = { 47, 31 } } },
  pillars = {
    -- A grove.
    { at = { 29, 13 } }, { at = { 33, 16 } }, { at = { 36, 13 } }, { at = { 37, 18 } }, { at = { 27, 6 } },
  },
  crates = {
    { at = { 9, 14 } }, { at = { 17, 11 }, facing = 30 }, { at = { 0, 20 } },
    { at = { 22, 28 } }, { at = { 13, 45 } }, { at = { 36, 28 }, facing = 20 },
  },
  items = {
    { kind = "health", at = { 0, 38.5 } },
    { kind = "health", at = { 19, 19 } },
    { kind = "ammo", at = { 0, 16 } },
    { kind = "ammo", at = { 30, 33 } },
  },
}

-- A ring of pillars round the square, and a colonnade along the flank.
for _, degrees in ipairs({ 11, 34, 56, 79 }) do
  local angle = math.rad(degrees)
  table.insert(quarter.pillars, { at = { 12 * math.sin(angle), 12 * math.cos(angle) }, radius = 0.6 })
end
for x = -24, 24, 8 do
  table.insert(quarter.pillars, { at = { x, 46.5 } })
end

local level = { size = { 100, 100 } }
for kind, things in pairs(quarter) do
  level[kind] = {}
  for _, thing in ipairs(things) do
    for _ = 1, 4 do
      table.insert(level[kind], thing)
      thing = table.clone(thing)
      thing.at = { thing.at[2], -thing.at[1] }
      if kind ~= "pillars" and kind ~= "items" then
        thing.facing = (thing.facing or 0) + 90
      end
    end
  end
end
return level
