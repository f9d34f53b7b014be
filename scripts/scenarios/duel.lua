-- One against one, face to face in a small yard.

local x = math.random(-6, 6)

return {
  name = "duel",
  time_limit = 120,
  level = {
    size = { 40, 40 },
    crates = { { at = { 9, 6 } }, { at = { -9, -6 } } },
    pillars = { { at = { -11, 9 } }, { at = { 11, -9 } } },
    items = { { kind = "ammo", at = { 16, 0 } }, { kind = "ammo", at = { -16, 0 } } },
  },
  society = { { name = "blue" }, { name = "red" } },
  agents = {
    { name = "blue-1", association = "blue", at = { -x, -12 }, facing = 0 },
    { name = "red-1", association = "red", at = { x, 12 }, facing = 180 },
  },
}
