-- Shoots bob, and nobody else.

---@type muss.Think
return function(know)
  for _, enemy in ipairs(know.enemies) do
    if enemy.name == "bob" and enemy.seen then return { goal = "attack-near bob", tactics = "lead-target" } end
  end
  return "hold"
end
