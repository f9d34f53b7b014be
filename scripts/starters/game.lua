-- A small game to change: a kill is worth a point, and a gem that is carried home is worth three.
-- Your team plays blue. docs/games.md in muss's manual has every hook, and all that `game` can do.

---@type muss.Scenario
return {
  version = 1,
  name = "gems",
  time_limit = 120,
  radio = { loss = params.loss, delay = params.delay, range = params.range },
  level = require("muss.arena")({ size = 60, items = 1 }),
  society = { { name = "blue" }, { name = "red" } },
  agents = {
    { name = "blue", count = 3, association = "blue", at = { -25, 0 }, facing = 90, brain = "BRAIN" },
    { name = "red", count = 3, association = "red", at = { 25, 0 }, facing = -90, brain = params.enemy or "classic" },
  },
  zones = {
    { name = "blue-home", side = "blue", at = { -25, 0 }, radius = 4 },
    { name = "red-home", side = "red", at = { 25, 0 }, radius = 4 },
  },
  objects = { { name = "gem", at = { 0, 0 } } },
  game = {
    touched = function(game, agent, gem)
      if not gem.carrier then
        game:give(agent, gem)
      end
    end,

    entered = function(game, agent, zone)
      if agent.carrying and agent.side == zone.side then
        game:score(agent.side, 3)
        game:count(agent, "gems")
        game:note(agent.name .. " brings the gem home")
        game:move(agent.carrying, { 0, 0 })
      end
    end,

    died = function(game, agent, killer)
      if killer and killer.side ~= agent.side then
        game:score(killer.side, 1)
      end
      game:respawn(agent, { after = 5 })
    end,
  },
}
