-- Your team's brain, in Lua. docs/lua.md lists all that it knows and can answer.
--
-- Each soldier runs its own copy of this file, so variables out here are its memory.

-- Skills that go with any goal. There are more: try adding dodge.
local tactics = "lead-target spare-friends"

---@param know muss.Know
local function knows_of(know, kind)
  for _, item in ipairs(know.items) do
    if item.kind == kind then return true end
  end
  return false
end

---@param know muss.Know
local function choose_goal(know)
  if not know.health_ok and knows_of(know, "health") then return "seek-health" end
  if not know.ammo_ok then return "seek-ammo" end
  if know.danger then return "attack-far" end
  return "seek-enemy"
end

-- Called ten times a second.
---@type muss.Think
local function think(know)
  return { goal = choose_goal(know), tactics = tactics, say = { "enemy" } }
end

return { version = 1, think = think }
