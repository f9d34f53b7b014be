-- A plain team for ctf: everyone goes for the flag, and shoots on the way.

---@param know muss.Know
---@return muss.Answer
return function(know)
  local tactics = { "fire-on-the-move", "lead-target", "keep-watch" }
  for _, zone in ipairs(know.zones) do
    if (zone.side == know.self.side) == (know.self.carrying ~= nil) then
      return { goal = { "go-to", zone.x, zone.z }, tactics = tactics }
    end
  end
  return { goal = "seek-enemy" }
end
