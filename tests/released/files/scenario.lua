-- Every key of a scenario, but for those that name a level's files: levels/ has them.
--   --set brain=FILE    the scouts' brain
--   --set finder=NAME   the path finder, with levels and neighbours
--   --set avatar=FILE   the captain's
local ring = require("levels/ring")
local cells = require("muss.partition")({ 60, 60 }, 20)
assert(#cells >= 4 and #cells[1].at == 2 and #cells[1].size == 2)
assert(#require("muss.standard_level").walls > 0)
print("scenario loaded")

return {
  version = 1,
  name = "everything",
  time_limit = 40,
  tick_rate = 20,
  radio = { loss = 0.1, delay = 0.1, range = 60 },
  rules = {
    run_speed = 5.5, crouch_speed = 2, acceleration = 25, turn_rate = 300, jump_height = 1.1,
    shot_damage = 4, shot_speed = 55, shot_range = 50, shot_interval = 0.25, shot_spread = 1.5,
    strike_damage = 3, strike_range = 1.6, strike_interval = 0.4, friendly_fire = 0.5,
    step_sound = 9, crouch_sound = 4, shot_sound = 18, sound_decay = 6,
    health_pack = 40, ammo_box = 30, item_respawn = 5, scent_seconds = 20,
    speed_boost = 2, senses_boost = 1.8, boost_seconds = 6,
  },
  level = {
    size = { 60, 60 },
    cell = 0.5,
    navigation = { finder = params.finder, levels = params.levels, neighbours = params.neighbours },
    walls = {
      { at = { -12, 0 }, size = { 6, 2, 6 } },
      { at = { 12, 2 }, size = { 8, 0.4, 2 }, facing = 20, elevation = 1.3 },
    },
    crates = { { at = { 3, -6 } }, { at = { -4, 6 }, size = { 2, 1.2, 2 }, facing = 30, elevation = 0 } },
    statues = { { at = { 18, -14 } }, { at = { -18, 14 }, size = { 2, 3, 2 }, facing = 45, elevation = 0 } },
    ramps = { { at = { -12, -6 }, size = { 3, 2, 6 }, facing = 0, elevation = 0 } },
    pillars = ring(8, 24),
    ladders = { { at = { -9, 0 }, height = 2, facing = -90, elevation = 0 } },
    areas = { { at = { 6, 8 }, size = { 6, 4 }, cost = 4, facing = 10, elevation = 0 } },
    obstacles = {
      { at = { 10, 14 }, size = { 4, 3, 2 }, facing = 15, health = 40 },
      { at = { -8, 16 }, radius = 1.5, height = 3 },
    },
    trees = { { at = { 14, 18 } }, { at = { 16, 10 }, height = 6 } },
    debris = { { at = { 14, 16 }, size = { 10, 10 }, count = 10 }, { at = { 0, 20 }, size = { 2, 2 } } },
    items = {
      { kind = "health", at = { -12, 0 }, elevation = 2 },
      { kind = "ammo", at = { 5, -10 } },
      { kind = "speed", at = { 0, -11 } },
      { kind = "senses", at = { 0, 9 } },
    },
  },
  society = {
    { name = "humans", ranks = { captain = 2, soldier = 1 }, children = { { name = "scouts" }, { name = "guards" } } },
    { name = "horde" },
  },
  agents = {
    { name = "scout", count = 2, association = "scouts", rank = "soldier", at = { math.random(-1, 1), -12 },
      health = 5000, ammo = 300, brain = params.brain, decide_every = 2,
      sight = { range = 35, fov = 140, memory = 12, every = 2 },
      hearing = { range = 12, memory = 8, every = 4 },
      smell = { range = 6, every = 5 },
      task = { patrol = { { 0, -8 }, { 8, 2 } } } },
    { name = "captain", association = "guards", rank = "captain", at = { -12, 1 }, elevation = 2, facing = 90,
      body = "soldier", brain = "sentry", task = { hold = true }, avatar = params.avatar },
    { name = "guard", association = "guards", rank = "soldier", at = { 0, -20 },
      task = { go_to = { -13, -1 }, elevation = 2 } },
    { name = "grunt", count = 2, association = "horde", at = { 0, 12 }, facing = 180, health = 2000,
      brain = "classic", task = { go_to = { 0, 0 } } },
    { name = "late", association = "horde", at = { 20, 20 }, facing = 200, spawn_at = 10,
      body = "tank", weapon = "machine-gun" },
  },
}
