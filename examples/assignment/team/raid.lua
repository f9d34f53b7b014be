-- What every role shares: go for their flag, and bring it home.

---@param know muss.Know
---@return muss.Answer
return function(know)
  local is_going_home = know.self.carrying ~= nil
  for _, zone in ipairs(know.zones) do
    if (zone.side == know.self.side) == is_going_home then
      return { goal = { "go-to", zone.x, zone.z }, tactics = { "fire-on-the-move" } }
    end
  end
  return { goal = "seek-enemy" }
end
