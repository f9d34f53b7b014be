-- A plain team for hill: each agent guards one hill, by its place in the roster.

---@param know muss.Know
---@return muss.Answer
return function(know)
  for number, member in ipairs(know.roster) do
    if member.name == know.self.name then
      for _, hill in ipairs(know.zones) do
        if hill.name == ({ "north", "middle", "south" })[number % 3 + 1] then
          return { goal = { "guard", hill.x, hill.z }, tactics = { "fire-on-the-move", "lead-target" } }
        end
      end
    end
  end
  return { goal = "seek-enemy" }
end
