-- A manager in rules allots ten jobs to four bidders, by contract net.
--   --set python=true   gives cy and dee the bidder in Python, and needs --allow-programs
--   --set loss=0.2      loses a fifth of the messages
--   --set sniper=true   has bob shot, at a time that the seed chooses

local second_brain = params.python and "bidder.py" or "bidder.lua"
-- A stray shot must not kill another.
local TOUGH = 10000

---@param name string
---@param brain string
---@param health number
local function bidder(name, brain, health)
  local at = { math.random(-15, 15), math.random(-15, 15) }
  return { name = name, association = "crew", at = at, brain = brain, health = health }
end

local society = { { name = "crew" } }
local agents = {
  { name = "manager", association = "crew", at = { 0, 22 }, brain = "manager.clp", health = TOUGH },
  bidder("ada", "bidder.lua", TOUGH),
  bidder("bob", "bidder.lua", 5),
  bidder("cy", second_brain, TOUGH),
  bidder("dee", second_brain, TOUGH),
}
if params.sniper then
  table.insert(society, { name = "enemy" })
  table.insert(agents, {
    name = "sniper",
    association = "enemy",
    brain = "sniper.lua",
    spawn_at = math.random(0, 6),
    sight = { fov = 360 },
    body = { gun = { speed = 200 } },
  })
end

return {
  name = "jobs",
  time_limit = 90,
  level = { size = { 50, 50 } },
  radio = { loss = params.loss or 0 },
  society = society,
  agents = agents,
}
