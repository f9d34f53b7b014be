-- Search. A herd of animals roams among the ruins, and an unarmed side scores for each animal that it catches.
-- A touch catches one, and keeps the searcher busy for a few seconds. The herd bolts soon after it is first disturbed,
-- and a new one comes in somewhere else. So one searcher gets a few of a herd, and a side that gathers gets most.
-- Brains are told the number of the `herd` that is out.
--
--   --set players=N   the searchers (6)        --set size=M    the side of the field, in metres (80)
--   --set animals=N   in a herd (20)           --set speed=V   the animals' speed, in metres a second (1)
--   --set sight=M     the searchers' (8)       --set time=S    the time limit (120)
--   --set loss=, delay= and range= make the radio worse

local SIZE, ANIMALS, SPEED = params.size or 80, params.animals or 20, params.speed or 1
local CATCH_SECONDS, BOLT_AFTER = 5, 22
local HERD_RADIUS = 2
local REACH = 1 -- a searcher who is done with one animal goes on with another that is this near

---@type muss.ObjectHandle[] The first leads the others
local herd = {}
local herds, is_disturbed = 0, false

---@param game muss.Game
local function bring_a_herd(game)
  local place = game:free_place()
  herd, herds, is_disturbed = {}, herds + 1, false
  for number = 1, ANIMALS do
    herd[number] = game:create({ kind = "animal", at = place })
  end
  game:publish("herd", herds)
end

-- Each animal turns at random, or back to its leader if it has strayed.
---@param game muss.Game
local function roam(game)
  for _, animal in ipairs(herd) do
    local heading = math.random() * 2 * math.pi
    if game:distance(animal, herd[1]) > HERD_RADIUS then
      heading = math.atan2(herd[1].x - animal.x, herd[1].z - animal.z)
    end
    game:set(animal, { velocity = { SPEED * math.sin(heading), SPEED * math.cos(heading) } })
  end
end

---@param game muss.Game
local function bolt(game)
  game:note("the herd bolts, and " .. #herd .. " get away")
  for _, animal in ipairs(herd) do
    game:remove(animal)
  end
  bring_a_herd(game)
end

---@param game muss.Game
---@param agent muss.AgentHandle
---@param animal muss.ObjectHandle
local function catch(game, agent, animal)
  if agent.carrying or animal.carrier then
    return
  elseif not is_disturbed then
    is_disturbed = true
    game:note(agent.name .. " finds the herd")
    game:after(BOLT_AFTER, bolt)
  end
  table.remove(herd, table.find(herd, animal))
  game:give(agent, animal)
  game:set(agent, { speed = 0 })
  game:score(agent.side, 1)
  game:count(agent, "found")
  game:plot("animals left", #herd)
  game:after(CATCH_SECONDS, function()
    game:remove(animal)
    game:set(agent, { speed = 1 })
    for _, other in ipairs(game:within(agent, REACH, "animal")) do
      catch(game, agent, other)
    end
  end)
end

---@type muss.Scenario
return {
  name = "search",
  time_limit = params.time or 120,
  radio = { loss = params.loss, delay = params.delay, range = params.range },
  level = require("muss.arena")({ size = SIZE, symmetry = "none", density = 0.6 }),
  society = { { name = "blue" } },
  roles = { searcher = { ammo = 0, strike_damage = 0, sight = { range = params.sight or 8 }, brain = "search-team" } },
  agents = { { name = "blue", count = params.players or 6, association = "blue", role = "searcher", at = { 0, 0 } } },
  game = {
    start = function(game)
      bring_a_herd(game)
      game:every(1, roam)
    end,
    touched = catch,
  },
}
