-- King of the hills. Each of three hills gives a point a second to a side that has it to itself.
-- A hill's `side` is whoever holds it. The dead come back where they started.
--
--   --set players=N   on each side (6)         --set size=M     the side of the field, in metres (80)
--   --set points=N    that win at once (200)   --set respawn=S  the seconds that the dead wait (10)
--   --set time=S      the time limit (150)     --set loss=, delay= and range= make the radio worse

local PLAYERS, SIZE = params.players or 6, params.size or 80
local POINTS, RESPAWN = params.points or 200, params.respawn or 10
local RADIUS = 5

local hills = {
  { name = "north", at = { 0, 0.33 * SIZE }, radius = RADIUS },
  { name = "middle", at = { 0, 0 }, radius = RADIUS },
  { name = "south", at = { 0, -0.33 * SIZE }, radius = RADIUS },
}

local agents = {}
for _, side in ipairs({ "blue", "red" }) do
  local sign = side == "blue" and -1 or 1
  for number = 1, PLAYERS do
    table.insert(agents, {
      name = side .. "-" .. number,
      association = side,
      brain = "hill-team",
      at = { sign * (SIZE / 2 - 2), sign * (number - (PLAYERS + 1) / 2) * math.min(2, SIZE / 2 / PLAYERS) },
      facing = -90 * sign,
    })
  end
end

-- The side that is alone among these agents, or false.
---@param inside muss.AgentHandle[]
---@return string|false
local function holder_among(inside)
  for _, agent in ipairs(inside) do
    if agent.side ~= inside[1].side then
      return false
    end
  end
  return #inside > 0 and inside[1].side
end

---@param game muss.Game
local function count_a_second(game)
  local held = { blue = 0, red = 0 }
  for _, hill in ipairs(game:zones()) do
    local inside = game:inside(hill)
    local holder = holder_among(inside)
    if holder then
      if holder ~= hill.side then
        game:note(holder .. " holds the " .. hill.name .. " hill")
      end
      held[holder] = held[holder] + 1
      game:score(holder, 1)
      for _, agent in ipairs(inside) do
        game:count(agent, "seconds_held")
      end
    end
    game:set(hill, { side = holder })
  end
  game:plot("blue hills", held.blue)
  game:plot("red hills", held.red)
  local leader = game:leader()
  if leader and game.scores[leader] >= POINTS then
    game:finish({ winner = leader, reason = leader .. " has " .. game.scores[leader] .. " points" })
  end
end

---@type muss.Scenario
return {
  name = "hill",
  time_limit = params.time or 150,
  rules = { moving_spread = 3, friendly_fire = 0 },
  radio = { loss = params.loss, delay = params.delay, range = params.range },
  level = require("muss.arena")({ size = SIZE, items = 2 }),
  society = { { name = "blue" }, { name = "red" } },
  agents = agents,
  zones = hills,
  game = {
    start = function(game) game:every(1, count_a_second) end,
    died = function(game, agent) game:respawn(agent, { after = RESPAWN }) end,
  },
}
