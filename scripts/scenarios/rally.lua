-- 22 soldiers walk from the four camps of the standard level to one point.
-- Move it with --set x=… --set z=…

local point = { params.x or 0, params.z or 0 }
local camps = {
  { name = "blue", count = 6, x = -42, z = -42 },
  { name = "gold", count = 6, x = 42, z = -42 },
  { name = "green", count = 5, x = 42, z = 42 },
  { name = "grey", count = 5, x = -42, z = 42 },
}

local associations, agents = {}, {}
for _, camp in ipairs(camps) do
  table.insert(associations, { name = camp.name })
  table.insert(agents, {
    name = camp.name, count = camp.count, association = camp.name,
    at = { camp.x + math.random(-2, 2), camp.z + math.random(-2, 2) }, facing = math.random(360),
    brain = "idle", task = { go_to = point },
  })
end

return {
  name = "rally",
  time_limit = 60,
  level = require("muss.standard_level"),
  society = { { name = "humans", children = associations } },
  agents = agents,
}
