-- Your team plays blue, four against four. Try another enemy with --set enemy=veteran.

---@type muss.Scenario
local scenario = {
  version = 1,
  name = "practice",
  time_limit = 180,
  radio = { loss = params.loss, delay = params.delay, range = params.range },
  level = require("muss.standard_level"),
  society = {
    { name = "blue", ranks = { captain = 2, soldier = 1 } },
    { name = "red" },
  },
  agents = {
    { name = "captain", association = "blue", rank = "captain", at = { -38, -38 }, facing = 45, brain = "external" },
    { name = "blue", count = 3, association = "blue", rank = "soldier", at = { -42, -42 }, facing = 45, brain = "external" },
    { name = "red", count = 4, association = "red", at = { 41, 41 }, facing = -135, brain = params.enemy or "classic" },
  },
}

return scenario
