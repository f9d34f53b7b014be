-- Surrounds a soldier that stands still with everything that a brain can learn of: --set brain=FILE.
-- The chief has the same brain, and leads an association of its own.
local ranks = { major = 3, captain = 2, soldier = 1 }

return {
  time_limit = 12,
  rules = { shot_damage = 1 },
  level = {
    size = { 40, 40 },
    crates = { { at = { -3, 1 } } },
    items = {
      { kind = "health", at = { -3, 9 } }, { kind = "ammo", at = { -1.5, 9 } },
      { kind = "speed", at = { 1.5, 9 } }, { kind = "senses", at = { 3, 9 } },
    },
  },
  society = { { name = "humans", ranks = ranks, children = { { name = "blue" }, { name = "gold" } } }, { name = "red" } },
  agents = {
    { name = "pupil", association = "blue", rank = "soldier", at = { 0, 0 }, health = 1000, brain = params.brain,
      smell = { range = 20 }, task = { hold = true } },
    { name = "chief", association = "gold", rank = "captain", at = { 12, -12 }, health = 1000, brain = params.brain },
    { name = "orderly", association = "gold", rank = "soldier", at = { 14, -14 }, brain = "idle" },
    { name = "captain", association = "blue", rank = "captain", at = { 2, 2 }, health = 1000, brain = "brains/captain.lua" },
    { name = "major", association = "blue", rank = "major", at = { -15, -15 }, facing = 180, brain = "evolved" },
    { name = "foe", association = "red", at = { 0, 4 }, facing = 180, health = 5000, brain = "brains/foe.lua" },
  },
}
