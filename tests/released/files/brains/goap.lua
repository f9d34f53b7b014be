-- Every key of a planner's file, with a value and with a function wherever both are allowed.
return {
  version = 1,
  senses = { has_lead = function(know) return #know.enemies > 0 end },
  goals = {
    { name = "escape", priority = 3, when = { health_ok = false }, wants = { danger = false } },
    { name = "rest", priority = function(know) return if know.time > 30 then 2 else 0 end, wants = { rested = true } },
    { name = "win", wants = { enemy_down = true } },
  },
  actions = {
    { name = "run", gives = { danger = false }, does = "flee" },
    { name = "sit", cost = function(know) return 1 + know.odds.enemies end, gives = { rested = true },
      does = { goal = "hold", say = { "position" } } },
    { name = "rearm", cost = 3, gives = { ammo_ok = true }, does = "seek-ammo" },
    { name = "search", gives = { has_lead = true }, does = { "go-to", 0, 8 } },
    { name = "shoot", needs = { has_lead = true, ammo_ok = true }, gives = { enemy_down = true },
      does = function(know) return { goal = { "attack-far", know.enemies[1].name } } end },
  },
  always = function(know) return { goal = "patrol", tactics = "lead-target", say = { "enemy" } } end,
}
