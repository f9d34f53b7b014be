-- Your team's brain, as goals and actions for a planner. docs/goap.md has the details.

---@type muss.Goap
local brain = {
  version = 1,

  -- Symbols of your own, beside plain facts such as `danger` and `ammo_ok`.
  senses = {
    knows_health = function(know)
      for _, item in ipairs(know.items) do
        if item.kind == "health" then return true end
      end
    end,
  },

  -- A soldier takes the most urgent goal that is not met and has a plan.
  goals = {
    { name = "stay alive", priority = 2, wants = { health_ok = true } },
    { name = "win", priority = 1, wants = { enemy_down = true } },
  },

  -- A plan is the cheapest chain in which each action has what it needs.
  actions = {
    { name = "heal", needs = { knows_health = true }, gives = { health_ok = true }, does = "seek-health" },
    { name = "rearm", gives = { ammo_ok = true }, does = "seek-ammo" },
    { name = "search", needs = { ammo_ok = true }, gives = { danger = true }, does = "seek-enemy" },
    { name = "shoot", needs = { danger = true, ammo_ok = true }, gives = { enemy_down = true }, does = "attack-far" },
  },

  -- Skills and news that go with any action. There are more tactics: try adding dodge.
  always = { tactics = "lead-target spare-friends", say = { "enemy" } },
}

return brain
