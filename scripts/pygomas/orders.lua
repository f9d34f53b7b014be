-- What the layer asks of the game. A brain may send anything, so each order is checked.

local packs = require("pygomas.packs")
local terms = require("pygomas.terms")

local MAX_NUMBER = 1e9
local MAX_CALL_BYTES = 8000
local MAX_ANSWER_BYTES = 3700 -- a published text has 4,096
local MAX_ARGUMENTS = 32

---@class pygomas.Match
---@field living pygomas.Troop[]
---@field shots { shooter: pygomas.Troop, x: number, z: number }[] Those of this tick
---@field actions table<string, fun(troop: pygomas.Troop, ...: any): boolean, ...> The team's own

---@param ... any
---@return boolean
local function are_numbers(...)
  for index = 1, select("#", ...) do
    local value = select(index, ...)
    if type(value) ~= "number" or math.abs(value) > MAX_NUMBER then
      return false
    end
  end
  return true
end

---@type table<string, fun(troop: pygomas.Troop, match: pygomas.Match, ...: any)>
local ORDERS = {
  walk = function(troop, _, number, x, z)
    if are_numbers(number, x, z) then
      local goal = { math.round(x), math.round(z) }
      if not troop.terrain:can_walk(goal[1], goal[2]) then
        goal = { math.floor(x), math.floor(z) }
      end
      troop.trip = { number = number, goal = goal }
    end
  end,

  stop = function(troop)
    troop.trip, troop.is_walking = nil, false
  end,

  face = function(troop, _, angle)
    if are_numbers(angle) then
      troop.heading = { math.cos(angle), math.sin(angle) }
    end
  end,

  shoot = function(troop, match, x, z)
    if are_numbers(x, z) then
      table.insert(match.shots, { shooter = troop, x = x, z = z })
    end
  end,

  drop = function(troop, _, kind)
    if troop.rank.pack == kind then
      packs.drop(troop)
    end
  end,

  offer = function(troop, _, service)
    if type(service) == "string" then
      troop.services[service] = true
    end
  end,

  find = function(troop, match, service, belief)
    if type(service) ~= "string" or type(belief) ~= "string" then
      return
    end
    local names, bytes = {}, 0
    for _, other in ipairs(match.living) do
      if other ~= troop and other.side == troop.side and other.services[service] and bytes < MAX_ANSWER_BYTES then
        table.insert(names, other.name)
        bytes = bytes + #terms.write(other.name) + 1
      end
    end
    troop.news:add("providers", belief, names)
  end,

  -- Calls one of the team's own actions, whose name and arguments have come before, in parts.
  call = function(troop, match, number)
    local call = terms.read(troop.question)
    troop.question = ""
    if not are_numbers(number) then
      return
    elseif type(call) ~= "table" or not match.actions[call[1]] then
      return troop.news:add("answer", number, { false, "no such action, or its arguments are too long" })
    end
    local results = { match.actions[call[1]](troop, unpack(call, 2, MAX_ARGUMENTS + 1)) }
    local fits = #terms.write(results) <= MAX_ANSWER_BYTES
    troop.news:add("answer", number, fits and results or { false, "its results are too long" })
  end,
}

-- Obeys one order: a term as text, or after a `+` one part of a call.
---@param troop pygomas.Troop
---@param match pygomas.Match
---@param text any
return function(troop, match, text)
  if type(text) ~= "string" then
    return
  elseif text:sub(1, 1) == "+" then
    troop.question = (troop.question .. text:sub(2)):sub(1, MAX_CALL_BYTES)
    return
  end
  local order = terms.read(text)
  order = type(order) == "table" and order or { order }
  local obey = ORDERS[order[1]]
  if obey then
    obey(troop, match, order[2], order[3], order[4])
  end
end
