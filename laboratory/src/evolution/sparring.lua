-- A sparring partner for evolution. It works the sticks, in a style that it draws anew for each duel.

local period = math.random(2, 12)
local is_regular = math.random() < 0.5
local range = math.random(3, 22)
local lead = math.random()
local decisions = 0
local side = 1

---@type muss.Think
local function think(know)
  local target = know.target
  if know.self.ammo == 0 then return "seek-ammo" end
  if not target then return "seek-enemy" end
  decisions = decisions + 1
  if is_regular and decisions % period == 0 or not is_regular and math.random(period) == 1 then
    side = -side
  end
  local ahead = lead * target.distance / 50
  local x = target.x + target.velocity_x * ahead - know.self.x
  local z = target.z + target.velocity_z * ahead - know.self.z
  return { sticks = {
    look = math.deg(math.atan2(x, z)),
    pitch = math.deg(math.atan2(-0.6, target.distance)),
    forward = math.max(-0.6, math.min(1, (target.distance - range) / 5)),
    right = side,
    shoot = true,
  } }
end

return { version = 1, think = think }
