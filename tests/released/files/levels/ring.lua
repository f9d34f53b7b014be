-- A module of the user's own: pillars in a ring.
return function(count, radius)
  local pillars = {}
  for number = 1, count do
    local angle = 2 * math.pi * (number + 0.5) / count
    local at = { radius * math.sin(angle), radius * math.cos(angle) }
    table.insert(pillars, { at = at, radius = 0.6, height = 3, elevation = 0 })
  end
  return pillars
end
