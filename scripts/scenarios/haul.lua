-- Haul. One side pushes crates into the zone `home`. One agent moves less than 100 kg, so most crates take two or three.
-- A crate is worth a point for each agent that it takes. Brains are told how many are `left`.
--
--   --set players=N   the haulers (6)          --set size=M    the side of the field, in metres (80)
--   --set crates=N    to bring home (12)       --set sight=M   the haulers' (20)
--   --set time=S      the time limit (180)     --set loss=, delay= and range= make the radio worse

local SIZE, CRATES = params.size or 80, params.crates or 12
local HOME_RADIUS = 7
-- The kinds of crate, in the order in which they are dealt out. Each is wide enough for its pushers side by side.
local LOADS = {
  { pushers = 2, mass = 140, width = 2, colour = "orange" },
  { pushers = 3, mass = 220, width = 2.8, colour = "red" },
  { pushers = 2, mass = 140, width = 2, colour = "orange" },
  { pushers = 1, mass = 50, width = 1.3, colour = "yellow" },
}

-- The crates lie in a ring around home, each in a slice of its own.
local crates = {}
local first_heading = math.random() * 2 * math.pi
for number = 1, CRATES do
  local load = LOADS[(number - 1) % #LOADS + 1]
  local heading = first_heading + (number + math.random() / 2) / CRATES * 2 * math.pi
  local distance = SIZE * (0.27 + 0.15 * math.random())
  crates[number] = {
    kind = "crate",
    at = { distance * math.sin(heading), distance * math.cos(heading) },
    size = { load.width, 1.2, load.width },
    mass = load.mass,
    colour = load.colour,
    data = { points = load.pushers },
  }
end

---@param game muss.Game
local function tell_how_many_are_left(game)
  local left = #game:objects("crate")
  game:publish("left", left)
  game:plot("crates left", left)
  if left == 0 then
    game:finish({ winner = "blue", reason = "every crate is home" })
  end
end

---@type muss.Scenario
return {
  name = "haul",
  time_limit = params.time or 180,
  radio = { loss = params.loss, delay = params.delay, range = params.range },
  level = require("muss.arena")({
    size = SIZE,
    symmetry = "none",
    density = 0.4,
    gap = 7,
    clear = { { at = { 0, 0 }, radius = HOME_RADIUS + 3 } },
  }),
  society = { { name = "blue" } },
  roles = { hauler = { ammo = 0, strike_damage = 0, sight = { range = params.sight or 20 }, brain = "haul-team" } },
  agents = { { name = "blue", count = params.players or 6, association = "blue", role = "hauler", at = { 0, 0 } } },
  zones = { { name = "home", side = "blue", at = { 0, 0 }, radius = HOME_RADIUS } },
  objects = crates,
  game = {
    start = tell_how_many_are_left,

    arrived = function(game, crate, home)
      game:score(home.side, crate.data.points)
      for _, agent in ipairs(game:within(crate, 3, "agent")) do
        game:count(agent, "hauled")
      end
      game:note(crate.name .. " is home")
      game:remove(crate)
      tell_how_many_are_left(game)
    end,
  },
}
