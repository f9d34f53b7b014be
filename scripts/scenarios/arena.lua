-- A level that is drawn from the match's seed, and is fair to two sides that start at opposite ends of the x axis.
-- Any scenario can use it: level = require("muss.arena")({ size = 80, symmetry = "rotate" })
--
-- The ground is cut into plots, and each gets at most one obstacle, well inside its edges. So lanes are left between
-- them, and every place can be reached. An obstacle gives way to the scenario's agents, objects and zones.

---@class ArenaOptions
---@field size? number|number[] The side of the level in metres, or { x, z }. 80
---@field symmetry? "rotate"|"mirror"|"none" How one half is made from the other. "rotate"
---@field density? number The share of the plots that get an obstacle, from 0 to 1. 0.8
---@field gap? number The least width of a lane, in metres. 2.5
---@field items? integer How many health packs, and how many ammunition boxes, each half has. 0
---@field clear? { at: number[], radius: number }[] Circles to leave empty, in both halves

local PLOT = 7.5 -- the room for an obstacle, without its lane
local THICKNESS, HEIGHT = 0.6, 3
local RANGES = { density = { 0, 1 }, gap = { 1, 50 }, items = { 0, 100 } }
local MAX_SIZE = 1000

---@param low number
---@param high number
---@return number
local function between(low, high)
  return low + (high - low) * math.random()
end

-- Each draws one obstacle around 0, 0 that fits in a square of this side, as a list of the level's solids.
---@type (fun(room: number): table[])[]
local OBSTACLES = {
  function(room) -- a wall along z, which parts the two sides
    return { { kind = "walls", at = { between(-2, 2), 0 }, size = { THICKNESS, HEIGHT, room } } }
  end,
  function(room) -- a wall along x
    return { { kind = "walls", at = { 0, between(-2, 2) }, size = { room, HEIGHT, THICKNESS } } }
  end,
  function(room) -- a corner
    local x, z = math.random(0, 1) * 2 - 1, math.random(0, 1) * 2 - 1
    local edge = (room - THICKNESS) / 2
    return {
      { kind = "walls", at = { x * edge, 0 }, size = { THICKNESS, HEIGHT, room } },
      { kind = "walls", at = { 0, z * edge }, size = { room, HEIGHT, THICKNESS } },
    }
  end,
  function(room) -- a hut
    return { { kind = "walls", at = { 0, 0 }, size = { between(3, room), HEIGHT, between(3, room) } } }
  end,
  function() -- a pillar and a crate
    return {
      { kind = "pillars", at = { between(-2.5, -1.5), between(-2.5, 2.5) }, radius = between(0.6, 1) },
      { kind = "crates", at = { between(2, 2.8), between(-2.5, 2.5) } },
    }
  end,
}

---@param options ArenaOptions
---@return number[]
local function checked_size(options)
  for key, value in pairs(options) do
    local range = RANGES[key]
    if range and (type(value) ~= "number" or not (value >= range[1] and value <= range[2])) then
      error(("an arena's %s is a number from %d to %d"):format(key, range[1], range[2]), 3)
    elseif not range and key ~= "size" and key ~= "symmetry" and key ~= "clear" then
      error(("an arena has no %q: it has size, symmetry, density, gap, items and clear"):format(tostring(key)), 3)
    end
  end
  local size = options.size or 80
  local sides = type(size) == "table" and size or { size, size }
  for axis = 1, 2 do
    if type(sides[axis]) ~= "number" or not (sides[axis] >= 10 and sides[axis] <= MAX_SIZE) then
      error(("an arena's size is a number from 10 to %d, or two of them in braces"):format(MAX_SIZE), 3)
    end
  end
  return sides
end

---@param options? ArenaOptions
---@return table
return function(options)
  options = options or {}
  local size = checked_size(options)
  local symmetry = options.symmetry or "rotate"
  local twin_z = ({ rotate = -1, mirror = 1, none = 0 })[symmetry] -- what z is multiplied by in the other half
  if not twin_z then
    error('an arena\'s symmetry is "rotate", "mirror" or "none"', 2)
  end
  local level = { size = size, walls = {}, pillars = {}, crates = {}, items = {} }

  ---@param kind string
  ---@param thing table
  local function add(kind, thing)
    table.insert(level[kind], thing)
    if symmetry ~= "none" then
      local twin = table.clone(thing)
      twin.at = { -thing.at[1], twin_z * thing.at[2] }
      table.insert(level[kind], twin)
    end
  end

  ---@param x number
  ---@param z number
  ---@return boolean
  local function is_kept_clear(x, z)
    for _, circle in ipairs(options.clear or {}) do
      for _, plot in ipairs({ { x, z }, symmetry ~= "none" and { -x, twin_z * z } or nil }) do
        local along = math.max(0, math.abs(plot[1] - circle.at[1]) - PLOT / 2)
        local across = math.max(0, math.abs(plot[2] - circle.at[2]) - PLOT / 2)
        if along ^ 2 + across ^ 2 < circle.radius ^ 2 then
          return true
        end
      end
    end
    return false
  end

  -- There is an even number of columns, so that no plot lies in both halves, and a lane runs along the fence.
  local gap = options.gap or 2.5
  local columns, rows = 2 * math.floor((size[1] - gap) / (PLOT + gap) / 2), math.floor((size[2] - gap) / (PLOT + gap))
  local step_x, step_z = (size[1] - gap) / columns, (size[2] - gap) / rows
  local crossings = {}
  for column = 1, symmetry == "none" and columns or columns / 2 do
    for row = 1, rows do
      local x, z = (column - (columns + 1) / 2) * step_x, (row - (rows + 1) / 2) * step_z
      table.insert(crossings, { x - step_x / 2, z - step_z / 2 })
      if math.random() < (options.density or 0.8) and not is_kept_clear(x, z) then
        for _, solid in ipairs(OBSTACLES[math.random(#OBSTACLES)](PLOT)) do
          local at = { x + solid.at[1], z + solid.at[2] }
          add(solid.kind, { at = at, size = solid.size, radius = solid.radius, gives_way = #crossings })
        end
      end
    end
  end
  for _ = 1, options.items or 0 do
    for _, kind in ipairs({ "health", "ammo" }) do
      if #crossings > 0 then
        add("items", { kind = kind, at = table.remove(crossings, math.random(#crossings)) })
      end
    end
  end
  return level
end
