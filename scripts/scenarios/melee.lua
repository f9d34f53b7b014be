-- Three sides of four, at close quarters.

local society, agents, crates, items = {}, {}, {}, {}

local function around_the_centre(metres, degrees)
  return { metres * math.sin(math.rad(degrees)), metres * math.cos(math.rad(degrees)) }
end

local turn = math.random(360)
for number, side in ipairs({ "blue", "red", "green" }) do
  local degrees = turn + 120 * number
  table.insert(society, { name = side })
  table.insert(agents, {
    name = side, count = 4, association = side, at = around_the_centre(9, degrees), facing = degrees + 180,
  })
  table.insert(crates, { at = around_the_centre(6, degrees + 60), facing = degrees })
  table.insert(items, { kind = "ammo", at = around_the_centre(12, degrees + 60) })
end

return {
  name = "melee",
  time_limit = 300,
  level = { size = { 30, 30 }, crates = crates, items = items },
  society = society,
  agents = agents,
}
