-- Fights with the sticks, in a fixed pattern. Between fights it searches and rearms by goals.

local pattern = "reverse" -- each: "reverse" "random" "circle" "stutter" "rush"
local period = 4 -- search: 2 3 4 5 6 8 12
local range = 15 -- search: 4 7 10 15 22 30
local fires_within = 25 -- search: 12 18 25 40
local lead = 0.5 -- search: 0 0.25 0.5 0.75 1
local aim_height = 0.8 -- search: 0.7 0.9 1.45
local posture = "stand" -- search: "stand" "stand" "jump" "crouch" "bob"
local picks = "nearest" -- search: "nearest" "first-name"

local tactics = "lead-target spare-friends save-rounds dodge fire-on-the-move keep-watch sweep"
local decisions = 0
local side = math.random(0, 1) * 2 - 1

---@return number
local function strafe()
  local beat = math.floor(decisions / period)
  if pattern == "stutter" then return (beat % 2) * (beat % 8 < 4 and side or -side) end
  if pattern == "circle" then return side end
  if pattern == "random" and math.random() < 1 / period then
    side = -side
  end
  return (pattern == "random" or beat % 2 == 0) and side or -side
end

---@type muss.Think
local function think(know)
  decisions = decisions + 1
  local target = know.target
  if not target or know.self.ammo == 0 then
    return { goal = know.ammo_ok and "seek-enemy" or "seek-ammo", tactics = tactics }
  end
  for _, enemy in ipairs(picks == "first-name" and know.enemies or {}) do
    if enemy.seen and enemy.name < target.name and enemy.distance < fires_within then
      target = enemy
    end
  end
  local ahead = lead * target.distance / 50
  local x = target.x + target.velocity_x * ahead - know.self.x
  local z = target.z + target.velocity_z * ahead - know.self.z
  local crouch = posture == "crouch" or (posture == "bob" and decisions % 4 < 2)
  local forward = math.max(-0.6, math.min(0.6, (target.distance - range) / 5))
  return { sticks = {
    look = math.deg(math.atan2(x, z)),
    pitch = math.deg(math.atan2(aim_height - (crouch and 0.75 or 1.45), target.distance)),
    forward = pattern == "rush" and math.min(1, target.distance - 3) or forward,
    right = strafe(),
    jump = posture == "jump",
    crouch = crouch,
    shoot = target.distance < fires_within,
  } }
end

return { version = 1, think = think }
