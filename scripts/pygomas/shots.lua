-- A shot lands at once, at any range, on the nearest soldier of either side who is close to its line.

local MISS_CHANCE = 0.1
local HIT_RADIUS = 2
local TRACER_SPEED, TRACER_RANGE = 90, 50

---@param shooter pygomas.Troop
---@param dx number The line's direction
---@param dz number
---@param living pygomas.Troop[]
---@return pygomas.Troop?
local function first_on_line(shooter, dx, dz, living)
  local x, z = shooter:square()
  local victim, nearest = nil, math.huge
  for _, other in ipairs(living) do
    local other_x, other_z = other:square()
    local along = (other_x - x) * dx + (other_z - z) * dz
    local aside = (other_x - x) * dz - (other_z - z) * dx
    if other.health > 0 and math.abs(aside) <= HIT_RADIUS then
      -- One who stands within that radius of the shooter is never hit.
      local entry = along - math.sqrt(HIT_RADIUS ^ 2 - aside ^ 2)
      if entry > 0 and entry < nearest then
        victim, nearest = other, entry
      end
    end
  end
  if victim then
    local victim_x, victim_z = victim:square()
    return shooter.terrain:is_clear(x + 0.5, z + 0.5, victim_x + 0.5, victim_z + 0.5) and victim or nil
  end
end

-- A ball that shows in the viewer who fires where. It harms nobody.
---@param shooter pygomas.Troop
---@param dx number
---@param dz number
---@param distance number
local function trace(shooter, dx, dz, distance)
  if shooter.tracer then
    return
  end
  shooter.tracer = shooter.game:create({
    kind = "shot",
    look = "ball",
    side = shooter.side,
    at = shooter.agent,
    elevation = 1.2,
    radius = 0.2,
    height = 0.4,
    velocity = { dx * TRACER_SPEED, dz * TRACER_SPEED },
  })
  shooter.game:after(math.min(distance, TRACER_RANGE) / TRACER_SPEED, function(game)
    game:remove(shooter.tracer)
    shooter.tracer = nil
  end)
end

-- Fires one round at a place, and gives whom it has hit.
---@param shooter pygomas.Troop
---@param x number
---@param z number
---@param living pygomas.Troop[]
---@return pygomas.Troop?
return function(shooter, x, z, living)
  if shooter.ammo == 0 then
    return nil
  end
  shooter:add("ammo", -1)
  shooter.game:count(shooter.agent, "rounds_fired")
  local own_x, own_z = shooter:square()
  local distance = math.sqrt((x - own_x) ^ 2 + (z - own_z) ^ 2)
  if distance == 0 then
    return nil
  end
  local dx, dz = (x - own_x) / distance, (z - own_z) / distance
  trace(shooter, dx, dz, distance)
  local victim = math.random() >= MISS_CHANCE and first_on_line(shooter, dx, dz, living) or nil
  if victim then
    victim:add("health", -shooter.rank.damage)
    shooter.game:count(shooter.agent, victim.side == shooter.side and "friend_hits" or "enemy_hits")
  end
  return victim
end
