-- Two armies in squads, face to face. They are always four ranks deep, so the front grows with their number.
--
--   --set agents=N    how many in all (1000)
--   --set square=M    presses them into a fenced square of this side, in metres
--   --set health=N    what each starts with (300, so that most of them are still fighting after half a minute)

local MAX_AGENTS = 20000
local MAX_SQUADS = 790
local RANKS, SPACING, LANE = 4, 2.5, 3 -- a lane parts each squad from the next
local FRONT, DEPTH = 22, 110 -- how far from the middle the first rank stands, and the depth of the field

local function number(name, default, least, most)
  local value = params[name] or default
  if value ~= nil and (type(value) ~= "number" or value < least or value > most) then
    error(`{name} must be a number from {least} to {most}`, 0)
  end
  return value
end

local total = math.floor(number("agents", 1000, 2, MAX_AGENTS))
local square = number("square", nil, math.ceil(0.9 * math.sqrt(total)) + 1, 1000)
local squad_size = total <= 16 * MAX_SQUADS and 16 or 32
local files = squad_size / RANKS
local plot = files * SPACING + LANE -- one squad's share of the front
local plots = math.ceil(total / 2 / squad_size)

local function middle_of(squad)
  return (squad - (plots - 1) / 2) * plot
end

-- Where the red army's soldier of this number stands, counting from 0. The blue army is its mirror image.
local function in_line(soldier)
  local squad, place = soldier // squad_size, soldier % squad_size
  return middle_of(squad) + (place % files - (files - 1) / 2) * SPACING, FRONT + place // files * SPACING
end

local function in_square(soldier)
  local across = 2 * math.ceil(math.sqrt(total + 1) / 2)
  local step = square / across
  return (soldier % across + 0.5) * step - square / 2, (soldier // across + 0.5) * step
end

local level = { size = { square or plots * plot + 20, square or DEPTH }, walls = {}, crates = {}, items = {} }
for squad = 0, square and -1 or plots - 1 do
  local x = middle_of(squad)
  for _, sign in ipairs({ -1, 1 }) do
    table.insert(level.crates, { at = { sign * (x - 3), sign * 12 }, size = { 1.5, 1.2, 1.5 } })
    table.insert(level.items, { kind = "ammo", at = { sign * (x + 2), sign * 16 } })
    table.insert(level.items, { kind = "health", at = { sign * (x - 2), sign * 18 } })
    if squad % 2 == 1 then
      table.insert(level.walls, { at = { sign * (x + 4), sign * 6 }, size = { 4, 3, 0.6 } })
    end
  end
end

local society, agents = {}, {}
for _, army in ipairs({
  { name = "blue", sign = -1, facing = 0, size = math.ceil(total / 2) },
  { name = "red", sign = 1, facing = 180, size = total // 2 },
}) do
  local squads = {}
  for soldier = 0, army.size - 1 do
    local leads = soldier % squad_size == 0
    if leads then
      table.insert(squads, { name = `{army.name}-squad-{#squads + 1}` })
    end
    local x, z = (square and in_square or in_line)(soldier)
    x, z = army.sign * x, army.sign * z
    table.insert(agents, {
      name = `{army.name}-{soldier + 1}`, association = squads[#squads].name, rank = leads and "spartan" or "soldier",
      at = { x, z }, facing = army.facing, health = params.health or 300, ammo = 300,
      task = { patrol = { { x, -z }, { x, z } } },
    })
  end
  table.insert(society, { name = army.name, ranks = { spartan = 2, soldier = 1 }, children = squads })
end

return { name = "crowd", time_limit = 60, level = level, society = society, agents = agents }
