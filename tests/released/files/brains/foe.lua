-- Paces from side to side in front of the pupil, and shoots.
return function(know)
  local heading = math.deg(math.atan2(-know.self.x, -know.self.z))
  return { sticks = { look = heading, right = if know.self.x > 0 then 0.6 else -0.6, shoot = true } }
end
