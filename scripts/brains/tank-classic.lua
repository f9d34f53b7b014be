-- The tank of Executanks. Of the rows that apply, those with the highest priority run together.
-- docs/tanks.md lists the kinds and the interactions.
return {
  version = 1,
  matrix = {
    { source = "tank", target = "none",     interaction = "go" },
    { source = "tank", target = "obstacle", interaction = "go-around" },
    { source = "tank", target = "tree",     interaction = "touch" },
    { source = "tank", target = "player",   interaction = "aim",    distance = 240 },
    { source = "tank", target = "player",   interaction = "attack", distance = 240 },
    { source = "tank", target = "player",   interaction = "ambush", distance = 15, priority = 1 },
    { source = "tank", target = "tank",     interaction = "wait",   priority = 2 },

    -- These replace the rows that it inherits from "tank".
    { source = "long-gun", target = "player", interaction = "aim",    distance = 350 },
    { source = "long-gun", target = "player", interaction = "attack", distance = 350 },
  },
}
