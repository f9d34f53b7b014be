-- Borrows all the mind's skills, and agrees on what it can without a word: where to wait, and whom to shoot first.

local plan = "search" -- each: "search" "camp" "middle"
local attack = "attack-far" -- search: "attack-far" "attack-far" "attack-near" "attack-cover"
local picks = "own" -- search: "own" "first-name"
local picks_within = 20 -- search: 15 20 30
local heals_at = 30 -- search: 0 30 60
local thrift = "save-rounds" -- search: "save-rounds" ""
local teamwork = "flank fall-back" -- search: "" "flank" "flank fall-back"

local skills = "lead-target spare-friends focus-fire dodge fire-on-the-move keep-watch sweep keep-together"
local tactics = table.concat({ skills, thrift, teamwork }, " ")
---@type muss.Goal?
local post

---@param know muss.Know
---@return muss.Goal
local function fight(know)
  local name
  for _, enemy in ipairs(picks == "first-name" and know.enemies or {}) do
    if enemy.seen and enemy.distance < picks_within and (not name or enemy.name < name) then
      name = enemy.name
    end
  end
  return { attack, name }
end

---@param know muss.Know
---@return muss.Goal
local function choose_goal(know)
  local share = plan == "camp" and 1 or 0.1
  post = post or { "guard", know.self.x * share, know.self.z * share }
  if know.self.ammo < 3 then return "seek-ammo" end
  if know.self.health <= heals_at and not know.target then return "seek-health" end
  if know.danger then return fight(know) end
  if not know.ammo_ok then return "seek-ammo" end
  return (plan == "search" or know.time > 90) and "seek-enemy" or post
end

---@type muss.Think
local function think(know)
  return { goal = choose_goal(know), tactics = tactics }
end

return { version = 1, think = think }
