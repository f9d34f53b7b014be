-- Six against six, from opposite camps of the standard level. Each squad has one leader.

local ranks = { spartan = 2, soldier = 1 }
local places = { { 38, 38 }, { 41, 38 }, { 38, 41 }, { 44, 41 }, { 41, 44 }, { 44, 44 } }

local agents = {}
for number, place in ipairs(places) do
  local rank = number == 1 and "spartan" or "soldier"
  local x, z = place[1], place[2]
  table.insert(agents, { name = "blue-" .. number, association = "blue", rank = rank, at = { -x, -z }, facing = 45 })
  table.insert(agents, { name = "red-" .. number, association = "red", rank = rank, at = { x, z }, facing = -135 })
end

return {
  name = "squads",
  time_limit = 300,
  level = require("muss.standard_level"),
  society = { { name = "blue", ranks = ranks }, { name = "red", ranks = ranks } },
  agents = agents,
}
