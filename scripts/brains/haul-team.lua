-- A plain team for haul: everyone pushes the known crate that is nearest to home, and says where it is.

---@param know muss.Know
---@return muss.Answer
return function(know)
  local home, best, least = know.zones[1], nil, math.huge
  for _, crate in ipairs(know.objects) do
    local distance = (crate.x - home.x) ^ 2 + (crate.z - home.z) ^ 2
    if distance < least then
      best, least = crate, distance
    end
  end
  return { goal = best and { "push", best.name, home.x, home.z } or { "find", "crate" }, say = { "object" } }
end
