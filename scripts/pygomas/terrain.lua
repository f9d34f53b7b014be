-- A pyGOMAS map. Places are in its units, from its corner. One unit is a metre of the level, whose middle is at 0, 0.

local CELL = 8
local WALL_HEIGHT = 4

---@class pygomas.Map
---@field flag integer[] x and z, in cells
---@field allied integer[] The corners of a base: x1, z1, x2 and z2, in cells
---@field axis integer[]
---@field rows string[] A space is floor, and anything else wall

---@class pygomas.Terrain
---@field columns integer
---@field rows integer
---@field floor table<number, boolean> By row * columns + column, which count from 0
local Terrain = { CELL = CELL }
Terrain.__index = Terrain

-- The column that holds an x, or the row that holds a z.
---@param coordinate number
---@return integer
local function cell_of(coordinate)
  return math.floor(coordinate / CELL)
end
Terrain.cell_of = cell_of

---@param map pygomas.Map
---@return pygomas.Terrain
function Terrain.new(map)
  local terrain = { columns = #map.rows[1], rows = #map.rows, floor = {} }
  for row, cells in ipairs(map.rows) do
    for column = 1, terrain.columns do
      terrain.floor[(row - 1) * terrain.columns + column - 1] = cells:sub(column, column) == " "
    end
  end
  return setmetatable(terrain, Terrain)
end

---@param column number
---@param row number
---@return boolean
function Terrain:is_floor(column, row)
  return column >= 0 and column < self.columns and self.floor[row * self.columns + column] == true
end

---@param x number
---@param z number
---@return boolean
function Terrain:can_walk(x, z)
  return self:is_floor(cell_of(x), cell_of(z))
end

-- Whether no wall is on the line between two places. It visits each cell that the line crosses.
---@param x1 number
---@param z1 number
---@param x2 number
---@param z2 number
---@return boolean
function Terrain:is_clear(x1, z1, x2, z2)
  local column, row = cell_of(x1), cell_of(z1)
  local columns_left, rows_left = math.abs(cell_of(x2) - column), math.abs(cell_of(z2) - row)
  local dx, dz = x2 - x1, z2 - z1
  while columns_left + rows_left > 0 do
    local to_column = math.abs((dx > 0 and column + 1 or column) * CELL - x1)
    local to_row = math.abs((dz > 0 and row + 1 or row) * CELL - z1)
    if rows_left == 0 or (columns_left > 0 and to_column * math.abs(dz) < to_row * math.abs(dx)) then
      column, columns_left = column + (dx > 0 and 1 or -1), columns_left - 1
    else
      row, rows_left = row + (dz > 0 and 1 or -1), rows_left - 1
    end
    if not self:is_floor(column, row) then
      return false
    end
  end
  return true
end

-- A random place on the floor of a base, in whole units.
---@param base integer[]
---@return number x
---@return number z
function Terrain:place_in(base)
  local cells = {}
  for row = base[2], base[4] - 1 do
    for column = base[1], base[3] - 1 do
      if self:is_floor(column, row) then
        table.insert(cells, { column, row })
      end
    end
  end
  assert(#cells > 0, "a base has no floor")
  local cell = cells[math.random(#cells)]
  return cell[1] * CELL + math.random(0, CELL - 1), cell[2] * CELL + math.random(0, CELL - 1)
end

---@param x number
---@param z number
---@return number[]
function Terrain:in_level(x, z)
  return { x - self.columns * CELL / 2, z - self.rows * CELL / 2 }
end

-- Each run of walls in a row is one solid. No mind finds paths here, so the agents' grid is coarse.
---@return table
function Terrain:level()
  local walls = {}
  for row = 0, self.rows - 1 do
    local length = 0
    for column = 0, self.columns do
      if column < self.columns and not self:is_floor(column, row) then
        length = length + 1
      elseif length > 0 then
        local at = self:in_level((column - length / 2) * CELL, (row + 0.5) * CELL)
        table.insert(walls, { at = at, size = { length * CELL, WALL_HEIGHT, CELL } })
        length = 0
      end
    end
  end
  return { size = { self.columns * CELL, self.rows * CELL }, walls = walls, cell = 2 }
end

return Terrain
