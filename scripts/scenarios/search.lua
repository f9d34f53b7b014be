-- Search. Animals have strayed among the ruins, and keep moving. An unarmed side scores for each that it touches.
-- Brains are told how many are `left`.
--
--   --set players=N   the searchers (6)        --set size=M    the side of the field, in metres (120)
--   --set animals=N   to be found (20)         --set speed=V   the animals' speed, in metres a second (1)
--   --set sight=M     the searchers' (12)      --set time=S    the time limit (90)
--   --set loss=, delay= and range= make the radio worse

local SIZE, ANIMALS, SPEED = params.size or 120, params.animals or 20, params.speed or 1
local TURN_EVERY = 6 -- an animal keeps its heading for this many seconds, on average

---@param game muss.Game
---@param animal muss.ObjectHandle
local function turn(game, animal)
  local heading = math.random() * 2 * math.pi
  game:set(animal, { velocity = { SPEED * math.sin(heading), SPEED * math.cos(heading) } })
end

---@param game muss.Game
local function tell_how_many_are_left(game)
  local left = #game:objects("animal")
  game:publish("left", left)
  game:plot("animals left", left)
  if left == 0 then
    game:finish({ winner = "blue", reason = "every animal is found" })
  end
end

---@type muss.Scenario
return {
  name = "search",
  time_limit = params.time or 90,
  radio = { loss = params.loss, delay = params.delay, range = params.range },
  level = require("muss.arena")({ size = SIZE, symmetry = "none" }),
  society = { { name = "blue" } },
  roles = { searcher = { ammo = 0, strike_damage = 0, sight = { range = params.sight or 12 }, brain = "search-team" } },
  agents = { { name = "blue", count = params.players or 6, association = "blue", role = "searcher", at = { 0, 0 } } },
  game = {
    start = function(game)
      for _ = 1, ANIMALS do
        turn(game, game:create({ kind = "animal", at = game:free_place() }))
      end
      tell_how_many_are_left(game)
      game:every(1, function()
        for _, animal in ipairs(game:objects("animal")) do
          if math.random() < 1 / TURN_EVERY then
            turn(game, animal)
          end
        end
      end)
    end,

    touched = function(game, agent, animal)
      game:score(agent.side, 1)
      game:count(agent, "found")
      game:note(agent.name .. " finds " .. animal.name)
      game:remove(animal)
      tell_how_many_are_left(game)
    end,
  },
}
