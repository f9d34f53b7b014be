-- 22 soldiers on three sides, one association in each corner of the standard level.

local ranks = { stratego = 3, spartan = 2, soldier = 1 }

return {
  name = "battle",
  time_limit = 600,
  radio = { loss = params.loss, delay = params.delay, range = params.range },
  level = require("muss.standard_level"),
  society = {
    { name = "humans", ranks = ranks, children = { { name = "blue" }, { name = "gold" } } },
    { name = "horde", ranks = ranks },
    { name = "monsters", ranks = ranks },
  },
  agents = {
    { name = "ada", association = "blue", rank = "stratego", at = { -39, -39 }, facing = 45 },
    { name = "blue", count = 4, association = "blue", rank = "soldier", at = { -43, -43 }, facing = 45 },

    { name = "leon", association = "gold", rank = "spartan", at = { 39, -39 }, facing = -45 },
    { name = "gold", count = 4, association = "gold", rank = "soldier", at = { 43, -43 }, facing = -45 },

    { name = "khan", association = "horde", rank = "spartan", at = { 39, 39 }, facing = -135, health = 120 },
    { name = "grunt", count = 6, association = "horde", rank = "soldier", at = { 43, 43 }, facing = -135,
      health = 120 },

    { name = "hydra", association = "monsters", rank = "spartan", at = { -39, 39 }, facing = 135,
      health = 220, ammo = 200 },
    { name = "ogre", count = 4, association = "monsters", rank = "soldier", at = { -43, 43 }, facing = 135,
      health = 180, ammo = 200 },
  },
}
