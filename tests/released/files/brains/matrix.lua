-- Every key, source, target and interaction of a tank's matrix.
return {
  version = 1,
  pace = 0.9,
  families = { artillery = { "long-gun" }, heavy = { "artillery", "cannon" } },
  matrix = {
    { source = "tank",        target = "none",     interaction = "go" },
    { source = "tank",        target = "tree",     interaction = "touch" },
    { source = "tank",        target = "player",   interaction = "attack", distance = 100 },
    { source = "tank",        target = "player",   interaction = "ambush", distance = 15, priority = 1 },
    { source = "heavy",       target = "obstacle", interaction = "skirt" },
    { source = "heavy",       target = "tank",     interaction = "follow" },
    { source = "cannon",      target = "player",   interaction = "aim" },
    { source = "artillery",   target = "player",   interaction = "lead",   distance = 350 },
    { source = "long-gun",    target = "player",   interaction = "attack", distance = 350 },
    { source = "machine-gun", target = "obstacle", interaction = "go-around" },
    { source = "machine-gun", target = "tank",     interaction = "wait" },
    { source = "machine-gun", target = "player",   interaction = "aim" },
  },
}
