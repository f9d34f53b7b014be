-- Finds paths of the shape that pyGOMAS's have: in eight directions, and a unit clear of the walls.

local Terrain = require("pygomas.terrain")

local CELL, cell_of = Terrain.CELL, Terrain.cell_of
local LONGEST_SHORTCUT = 32 -- cells
-- Along x, along z, and the cost. 7 to 5 is near enough to a diagonal's length.
local MOVES = {
  { 1, 0, 5 }, { -1, 0, 5 }, { 0, 1, 5 }, { 0, -1, 5 }, { 1, 1, 7 }, { -1, 1, 7 }, { 1, -1, 7 }, { -1, -1, 7 },
}
local DEAREST_MOVE = 7

---@alias pygomas.Place number[] x and z
---@alias pygomas.Cell { column: number, row: number, cost: number, next: pygomas.Cell? }

---@class pygomas.Search
---@field terrain pygomas.Terrain
---@field work number The cells and places that it has looked at
local Search = {}
Search.__index = Search

---@param from pygomas.Place
---@param to pygomas.Place
---@return number
local function distance(from, to)
  return math.sqrt((to[1] - from[1]) ^ 2 + (to[2] - from[2]) ^ 2)
end

-- Whether a straight or diagonal leg keeps clear of the walls. Its first place need not.
---@param from pygomas.Place
---@param to pygomas.Place
---@return boolean
function Search:has_room(from, to)
  local floor, columns = self.terrain.floor, self.terrain.columns
  local dx, dz = math.sign(to[1] - from[1]), math.sign(to[2] - from[2])
  local length = math.max(math.abs(to[1] - from[1]), math.abs(to[2] - from[2]))
  self.work = self.work + length
  -- Another cell comes within a unit only where the leg is about to leave its column or its row.
  local last_x, last_z = dx > 0 and CELL - 1 or dx < 0 and 0, dz > 0 and CELL - 1 or dz < 0 and 0
  for step = 1, length do
    local x, z = from[1] + dx * step, from[2] + dz * step
    if step == 1 or x % CELL == last_x or z % CELL == last_z then
      local left, right = math.max(0, cell_of(x - 1)), math.min(columns - 1, cell_of(x + 1))
      local near, far = cell_of(z - 1) * columns, cell_of(z + 1) * columns
      if not (floor[near + left] and floor[near + right] and floor[far + left] and floor[far + right]) then
        return false
      end
    end
  end
  return true
end

-- The bend of a way that is one diagonal leg and one straight leg, in either order.
---@param from pygomas.Place
---@param to pygomas.Place
---@return pygomas.Place?
function Search:bend(from, to)
  local dx, dz = to[1] - from[1], to[2] - from[2]
  local diagonal = math.min(math.abs(dx), math.abs(dz))
  dx, dz = math.sign(dx) * diagonal, math.sign(dz) * diagonal
  for _, bend in ipairs({ { from[1] + dx, from[2] + dz }, { to[1] - dx, to[2] - dz } }) do
    if self:has_room(from, bend) and self:has_room(bend, to) then
      return bend
    end
  end
end

-- Whether the two cells that a diagonal move passes between are floor.
---@param cell pygomas.Cell
---@param move number[]
---@return boolean
function Search:is_open_beside(cell, move)
  local terrain = self.terrain
  return terrain:is_floor(cell.column + move[1], cell.row) and terrain:is_floor(cell.column, cell.row + move[2])
end

-- Dijkstra's search over the cells, from the goal. It gives those on the way.
---@param from pygomas.Place
---@param to pygomas.Place
---@return pygomas.Cell[]?
function Search:cells(from, to)
  local terrain = self.terrain
  local goal = { column = cell_of(to[1]), row = cell_of(to[2]), cost = 0 }
  local best = { [goal.row * terrain.columns + goal.column] = goal }
  local by_cost, cost, dearest = { [0] = { goal } }, 0, 0
  local start = cell_of(from[2]) * terrain.columns + cell_of(from[1])
  while cost <= dearest and not (best[start] and best[start].cost <= cost) do
    for _, cell in ipairs(by_cost[cost] or {}) do
      self.work = self.work + #MOVES
      for _, move in ipairs(MOVES) do
        local column, row = cell.column + move[1], cell.row + move[2]
        local index, total = row * terrain.columns + column, cost + move[3]
        local is_better = not best[index] or total < best[index].cost
        if is_better and terrain:is_floor(column, row) and self:is_open_beside(cell, move) then
          best[index] = { column = column, row = row, cost = total, next = cell }
          by_cost[total] = by_cost[total] or {}
          table.insert(by_cost[total], best[index])
          dearest = cost + DEAREST_MOVE
        end
      end
    end
    cost = cost + 1
  end
  local cells, cell = {}, best[start]
  while cell do
    table.insert(cells, cell)
    cell = cell.next
  end
  return cells[1] and cells
end

-- Where a path passes a cell: close by the corner of a wall, if the cell has one, or else in its middle.
---@param cell pygomas.Cell
---@param before pygomas.Place
---@param after pygomas.Place
---@return pygomas.Place
function Search:passing_place(cell, before, after)
  local terrain, column, row = self.terrain, cell.column, cell.row
  local best, shortest = { (column + 0.5) * CELL, (row + 0.5) * CELL }, math.huge
  for _, move in ipairs(MOVES) do
    local dx, dz = move[1], move[2]
    if self:is_open_beside(cell, move) and not terrain:is_floor(column + dx, row + dz) then
      local place = { column * CELL + (dx < 0 and 1 or CELL - 2), row * CELL + (dz < 0 and 1 or CELL - 2) }
      local length = distance(before, place) + distance(place, after)
      if length < shortest then
        best, shortest = place, length
      end
    end
  end
  return best
end

-- Leaves out each place that a later one can be reached without.
---@param places pygomas.Place[]
---@return pygomas.Place[]
function Search:shorten(places)
  local path, at = {}, 1
  while at < #places do
    local reach, bend = at + 1, self:bend(places[at], places[at + 1])
    for further = at + 2, math.min(#places, at + LONGEST_SHORTCUT) do
      local further_bend = self:bend(places[at], places[further])
      if not further_bend then
        break
      end
      reach, bend = further, further_bend
    end
    if bend and distance(bend, places[at]) > 0 and distance(bend, places[reach]) > 0 then
      table.insert(path, bend)
    end
    table.insert(path, places[reach])
    at = reach
  end
  return path
end

-- Gives the places to walk to in turn, or nil if there is no way; and the work that it took.
---@param terrain pygomas.Terrain
---@param from pygomas.Place In whole units, like `to`
---@param to pygomas.Place
---@return pygomas.Place[]?
---@return number
return function(terrain, from, to)
  if not terrain:can_walk(to[1], to[2]) then
    return nil, 0
  end
  local search = setmetatable({ terrain = terrain, work = 0 }, Search)
  local places = { from }
  if not search:bend(from, to) then
    local cells = search:cells(from, to)
    if not cells then
      return nil, search.work
    end
    for index, cell in ipairs(cells) do
      local ahead = cells[index + 2]
      local after = ahead and { (ahead.column + 0.5) * CELL, (ahead.row + 0.5) * CELL } or to
      table.insert(places, search:passing_place(cell, places[#places], after))
    end
  end
  table.insert(places, to)
  local path = search:shorten(places)
  return path, search.work
end
