-- Stands in for a person in the hunted tank: it drives its task's route, and fires on the nearest enemy.
return {
  version = 1,
  pace = 0.7, -- Slower than the hunters, so that they catch up.
  matrix = {
    { source = "tank", target = "none",     interaction = "go" },
    { source = "tank", target = "obstacle", interaction = "skirt" },
    { source = "tank", target = "tree",     interaction = "touch" },
    { source = "tank", target = "player",   interaction = "lead",   distance = 200 },
    { source = "tank", target = "player",   interaction = "attack", distance = 200 },
  },
}
