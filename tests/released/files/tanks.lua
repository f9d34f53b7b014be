-- One tank of each weapon, with a matrix of the user's own, hunts a tank and a soldier: --set brain=FILE.
local brain = params.brain or "brains/matrix.lua"

return {
  time_limit = 40,
  level = {
    size = { 300, 300 },
    obstacles = { { at = { 0, -30 }, size = { 24, 5, 6 } }, { at = { 25, -20 }, radius = 5 } },
    trees = { { at = { -24, -40 } }, { at = { 16, -45 } } },
    debris = { { at = { 0, -45 }, size = { 60, 20 }, count = 30 } },
  },
  society = { { name = "hunters" }, { name = "hunted" } },
  agents = {
    { name = "cannon", count = 2, association = "hunters", body = "tank", at = { 0, -60 }, health = 2000, brain = brain },
    { name = "gunner", association = "hunters", body = "tank", weapon = "machine-gun", at = { -20, -60 }, brain = brain },
    { name = "sniper", association = "hunters", body = "tank", weapon = "long-gun", at = { 20, -60 }, brain = brain },
    { name = "escort", association = "hunters", at = { 40, -10 }, health = 500 },
    { name = "player", association = "hunted", body = "tank", weapon = "cannon", at = { 0, 30 }, health = 9000,
      brain = "tank-player", task = { patrol = { { 30, 30 }, { -30, 30 } } } },
    { name = "runner", association = "hunted", at = { 40, 20 }, facing = 180, health = 500 },
  },
}
