-- pyGOMAS's capture the flag. The allies must carry the flag into their base. The axis wins when the time is up, or
-- when every ally is dead. Nobody comes back.

local Terrain = require("pygomas.terrain")
local Troop = require("pygomas.troop")
local fire = require("pygomas.shots")
local look = require("pygomas.sight")
local obey = require("pygomas.orders")
local packs = require("pygomas.packs")

local CELL = Terrain.CELL
local TICK_RATE = 20
local TEAMS = { allied = 100, axis = 200 }
local PATH_WORK_PER_TICK = 100000 -- whoever asks for a path after that waits for the next tick

---@class pygomas.Setup
---@field name string
---@field time_limit number
---@field map pygomas.Map
---@field troops { name: string, side: "allied"|"axis", rank: string, amount: integer, brain: string }[]
---@field actions? table<string, function>

---@param base integer[]
---@return number x
---@return number z
local function middle(base)
  return (base[1] + base[3]) * CELL / 2, (base[2] + base[4]) * CELL / 2
end

---@param troop pygomas.Troop
---@param base integer[]
---@return boolean
local function is_inside(troop, base)
  local x, z = troop:square()
  return x > base[1] * CELL and x < base[3] * CELL and z > base[2] * CELL and z < base[4] * CELL
end

-- The shots of one tick land together, so that no seat fires first.
---@param game muss.Game
---@param match pygomas.Match
local function land_shots(game, match)
  local killers = {}
  for _, shot in ipairs(match.shots) do
    local victim = fire(shot.shooter, shot.x, shot.z, match.living)
    if victim and victim.health == 0 then
      killers[victim] = killers[victim] or shot.shooter
    end
  end
  match.shots = {}
  for index = #match.living, 1, -1 do
    local troop = match.living[index]
    if killers[troop] then
      if troop.agent.carrying then
        game:note(troop.name .. " drops the flag")
        packs.lay(troop.agent.carrying, troop:square())
      end
      game:kill(troop.agent, killers[troop].agent)
      table.remove(match.living, index)
    end
  end
end

---@param match pygomas.Match
local function move_all(match)
  local work = 0
  local first = math.random(math.max(1, #match.living))
  for turn = 1, #match.living do
    local troop = match.living[(first + turn) % #match.living + 1]
    if work < PATH_WORK_PER_TICK then
      work = work + troop:plan()
    end
    troop:walk()
    packs.pick_up(troop)
    troop:show()
  end
end

---@param setup pygomas.Setup
---@param terrain pygomas.Terrain
---@param match pygomas.Match
---@return muss.Hooks
local function referee(setup, terrain, match)
  local map = setup.map
  local by_name, is_decided = {}, false

  ---@type fun(game: muss.Game, side: string, reason: string)
  local function win(game, side, reason)
    if not is_decided then
      is_decided = true
      game:score(side)
      game:finish({ winner = side, reason = reason })
    end
  end

  -- With no allies at all, as in an arena, the match goes on until its time is up.
  local has_allies = false
  for _, troop in ipairs(match.living) do
    by_name[troop.name] = troop
    has_allies = has_allies or troop.side == "allied"
  end

  ---@param game muss.Game
  local function judge(game)
    local has_living_allies = false
    for _, troop in ipairs(match.living) do
      has_living_allies = has_living_allies or troop.side == "allied"
      if troop.agent.carrying and is_inside(troop, map.allied) then
        win(game, "allied", troop.name .. " has brought the flag home")
      end
    end
    if has_allies and not has_living_allies then
      win(game, "axis", "every ally is dead")
    end
  end

  return {
    start = function(game)
      local flag_x, flag_z = map.flag[1] * CELL, map.flag[2] * CELL
      packs.lay(assert(game:object("flag")), flag_x, flag_z)
      for _, troop in ipairs(match.living) do
        troop.game, troop.agent = game, assert(game:agent(troop.name))
        local base_x, base_z = middle(map[troop.side])
        local team, class = TEAMS[troop.side], troop.rank.class
        local start = { team, class, base_x, base_z, flag_x, flag_z, terrain.columns, terrain.rows }
        game:publish("start", start, { to = troop.agent })
        troop:show()
      end
      game:every(1, function()
        for _, troop in ipairs(match.living) do
          troop:recover()
        end
      end)
    end,

    actions = {
      orders = function(_, agent, ...)
        for _, order in ipairs({ ... }) do
          obey(by_name[agent.name], match, order)
        end
      end,
    },

    -- Soldiers look before they step, so that one who turns on the march gets a glance that way.
    tick = function(game)
      land_shots(game, match)
      for _, troop in ipairs(match.living) do
        look(troop, match.living, packs.lying)
      end
      move_all(match)
      judge(game)
    end,

    finish = function(game)
      win(game, "axis", "the time is up")
    end,
  }
end

---@param setup pygomas.Setup
---@return muss.Scenario
return function(setup)
  local map = setup.map
  local terrain = Terrain.new(map)
  local match = { living = {}, shots = {}, actions = setup.actions or {} }
  local agents, zones, society = {}, {}, {}
  for _, group in ipairs(setup.troops) do
    for number = 0, group.amount - 1 do
      local troop = Troop.new(group.name .. "_" .. number, group.side, group.rank, terrain, map[group.side])
      table.insert(match.living, troop)
      table.insert(agents, {
        name = troop.name,
        association = group.side,
        role = group.rank,
        brain = group.brain,
        at = terrain:in_level(troop.x + 0.5, troop.z + 0.5),
        body = { senses = {} },
        decide_every = 1,
      })
    end
  end
  for _, side in ipairs({ "allied", "axis" }) do
    local base = map[side]
    local size = { (base[3] - base[1]) * CELL, (base[4] - base[2]) * CELL }
    table.insert(society, { name = side })
    table.insert(zones, { name = side .. "-base", side = side, at = terrain:in_level(middle(base)), size = size })
  end
  local flag_at = terrain:in_level(map.flag[1] * CELL, map.flag[2] * CELL)
  return {
    name = setup.name,
    time_limit = setup.time_limit,
    tick_rate = TICK_RATE,
    -- The bodies do nothing by themselves.
    rules = { run_speed = 0, crouch_speed = 0, jump_height = 0, turn_rate = 1, shot_damage = 0, strike_damage = 0 },
    level = terrain:level(),
    society = society,
    agents = agents,
    zones = zones,
    objects = { { name = "flag", kind = "flag", side = "axis", at = flag_at } },
    game = referee(setup, terrain, match),
  }
end
