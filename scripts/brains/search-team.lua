-- A plain team for search: each agent looks by itself, and goes for the nearest animal that it knows of.

---@param know muss.Know
---@return muss.Answer
return function(know)
  local animal = know.objects[1]
  return { goal = animal and { "fetch", animal.name } or { "find", "animal" } }
end
