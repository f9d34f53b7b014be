-- Six against six, from opposite camps of the standard level. Each squad has one leader.

local ranks = { spartan = 2, soldier = 1 }
local places = { { 38, 38 }, { 41, 38 }, { 38, 41 }, { 44, 41 }, { 41, 44 }, { 44, 44 } }

local agents = {}
for _, side in ipairs({ { name = "blue", sign = -1, facing = 45 }, { name = "red", sign = 1, facing = -135 } }) do
  for number, place in ipairs(places) do
    table.insert(agents, {
      name = side.name .. "-" .. number, association = side.name, rank = number == 1 and "spartan" or "soldier",
      at = { side.sign * place[1], side.sign * place[2] }, facing = side.facing,
    })
  end
end

return {
  name = "squads",
  time_limit = 300,
  radio = { loss = params.loss, delay = params.delay, range = params.range },
  level = require("muss.standard_level"),
  society = { { name = "blue", ranks = ranks }, { name = "red", ranks = ranks } },
  agents = agents,
}
