-- goap: a soldier that is told what it wants and what it can do, and works out
-- the order for itself. With no rounds and no lead, for example, it plans
-- "fetch rounds, search, close in, shoot".

local function nearest(know, kind)
  for _, item in ipairs(know.items) do
    if item.kind == kind then return item end
  end
end

-- Symbols of its own, beside the mind's plain facts such as `danger` and `ammo_ok`.
local senses = {
  has_lead = function(know) return #know.enemies > 0 end,
  knows_health = function(know) return nearest(know, "health") end,
  knows_ammo = function(know) return nearest(know, "ammo") end,
  fit = function(know) return know.self.health > 60 end,
  stocked = function(know) return know.self.ammo > 40 end,
  outnumbered = function(know) return know.odds.enemies > know.odds.friends + 2 end,
}

-- It takes the most urgent goal that applies, is not met, and has a plan.
local goals = {
  { name = "stay alive", priority = 90, wants = { health_ok = true } },
  { name = "get away", priority = 80, when = { outnumbered = true }, wants = { danger = false } },
  { name = "win the fight", priority = 60, when = { danger = true }, wants = { enemy_down = true } },
  { name = "help a friend", priority = 40, when = { health_ok = true }, wants = { help_call = false } },
  { name = "recover", priority = 35, wants = { fit = true } },
  { name = "stock up", priority = 30, when = { knows_ammo = true }, wants = { stocked = true } },
  { name = "win the match", priority = 10, wants = { enemy_down = true } },
}

-- A leader takes its squad along.
local function seek(know)
  return { goal = "seek-enemy", say = { know.leader and not know.task and "rally" or nil } }
end

local actions = {
  { name = "search", cost = 4, gives = { has_lead = true }, does = seek },
  { name = "close in", cost = 2, needs = { has_lead = true }, gives = { danger = true }, does = seek },
  { name = "shoot", needs = { danger = true, ammo_ok = true }, gives = { enemy_down = true }, does = "attack-far" },
  { name = "brawl", cost = 2, needs = { enemy_near = true }, gives = { enemy_down = true }, does = "attack-near" },
  { name = "run", gives = { danger = false }, does = { goal = "flee", say = { "help side" } } },
  { name = "back up", gives = { help_call = false }, does = "backup" },
  { name = "fetch health", needs = { knows_health = true }, gives = { health_ok = true, fit = true }, does = "seek-health" },
  {
    name = "fetch rounds",
    -- A cost may depend on what it knows.
    cost = function(know)
      local box = nearest(know, "ammo")
      return box and box.distance / 10 or 10
    end,
    gives = { ammo_ok = true, stocked = true },
    does = "seek-ammo",
  },
}

return {
  version = 1,
  senses = senses,
  goals = goals,
  actions = actions,
  always = {
    tactics = "lead-target spare-friends save-rounds focus-fire dodge fire-on-the-move keep-watch sweep",
    say = { "enemy", "position", "item" },
  },
}
