-- Haul. One side pushes crates into the zone `home`, and a new crate comes in for each that gets there.
-- One agent moves less than 100 kg, so most crates take two or three. A crate is worth a point for each that it takes.
-- All are told which `crates` are out. Only the foreman is told where they are, in its `orders`.
--
--   --set players=N   the haulers (6)          --set size=M    the side of the field, in metres (80)
--   --set crates=N    out at any time (4)      --set sight=M   the haulers' (9)
--   --set time=S      the time limit (100)     --set loss=, delay= and range= make the radio worse

local PLAYERS, SIZE, CRATES = params.players or 6, params.size or 80, params.crates or 4
local HOME_RADIUS = 7
local ROOM = 4 -- the metres of clear ground that a new crate has around it
local MAX_TRIES = 200
-- The kinds of crate, in the order in which they are dealt out. Each is wide enough for its pushers side by side.
local LOADS = {
  { pushers = 2, mass = 105, width = 2, colour = "orange" },
  { pushers = 3, mass = 205, width = 2.8, colour = "red" },
  { pushers = 2, mass = 105, width = 2, colour = "orange" },
  { pushers = 1, mass = 30, width = 1.3, colour = "yellow" },
}

local agents = {}
for number = 1, PLAYERS do
  agents[number] = {
    name = "blue-" .. number,
    association = "blue",
    role = number == 1 and "foreman" or "hauler",
    brain = "haul-team",
    ammo = 0,
    sight = { range = params.sight or 9 },
  }
end

---@param game muss.Game
---@param place muss.Point
---@return boolean
local function has_room(game, place)
  for eighth = 1, 8 do
    local x, z = place.x + ROOM * math.sin(eighth * math.pi / 4), place.z + ROOM * math.cos(eighth * math.pi / 4)
    if math.max(math.abs(x), math.abs(z)) > SIZE / 2 or not game:can_see(place, { x, z }) then
      return false
    end
  end
  return #game:within(place, 2 * ROOM) == 0
end

local dealt = 0

---@param game muss.Game
local function bring_a_crate(game)
  local place = game:free_place()
  for _ = 1, MAX_TRIES do
    local distance = game:distance(place, "home")
    if distance > 0.22 * SIZE and distance < 0.42 * SIZE and has_room(game, place) then
      break
    end
    place = game:free_place()
  end
  local load = LOADS[dealt % #LOADS + 1]
  local pushers = math.min(load.pushers, PLAYERS)
  dealt = dealt + 1
  game:create({
    kind = "crate",
    at = place,
    size = { load.width, 1.2, load.width },
    mass = load.mass - 100 * (load.pushers - pushers),
    colour = load.colour,
    data = { pushers = pushers },
  })
end

---@param game muss.Game
local function publish_the_crates(game)
  local orders = {}
  for number, crate in ipairs(game:objects("crate")) do
    orders[number] = { name = crate, x = math.round(crate.x), z = math.round(crate.z), pushers = crate.data.pushers }
  end
  game:publish("crates", game:objects("crate"))
  game:publish("orders", orders, { to = agents[1].name })
end

---@type muss.Scenario
return {
  name = "haul",
  time_limit = params.time or 100,
  rules = { strike_damage = 0 },
  radio = { loss = params.loss, delay = params.delay, range = params.range },
  level = require("muss.arena")({
    size = SIZE,
    symmetry = "none",
    density = 0.4,
    gap = 7,
    clear = { { at = { 0, 0 }, radius = HOME_RADIUS + 3 } },
  }),
  society = { { name = "blue" } },
  agents = agents,
  zones = { { name = "home", side = "blue", at = { 0, 0 }, radius = HOME_RADIUS } },
  game = {
    start = function(game)
      for _ = 1, CRATES do
        bring_a_crate(game)
      end
      publish_the_crates(game)
      game:every(1, publish_the_crates)
    end,

    arrived = function(game, crate, home)
      game:score(home.side, crate.data.pushers)
      for _, agent in ipairs(game:within(crate, 3, "agent")) do
        game:count(agent, "hauled")
      end
      game:note(crate.name .. " is home")
      game:remove(crate)
      bring_a_crate(game)
      publish_the_crates(game)
      game:plot("crates home", dealt - CRATES)
    end,
  },
}
