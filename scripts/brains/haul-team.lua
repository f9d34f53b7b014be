-- haul-team: the foreman allots each crate by contract net, to the nearest haulers and to no more than it needs.
--
-- Until they hear each other, they work in gangs of three, which keep together by sight. The foreman leads one gang to
-- its crates, and the others search. So that is also how a side with no radio plays.

local net = require("muss.contract_net")

local GANG = 3
local HELLO_SECONDS = 4
local SILENCE_SECONDS = 15 -- with no word from a friend for this long, it does not count on the radio
local JOB_SECONDS = 60

---@class Order
---@field name string
---@field x number
---@field z number
---@field pushers? integer

---@type muss.Know
local know
---@type table<string, number> When each crate may be tried again
local shunned_until = {}
local failing_since = nil

---@param a { x: number, z: number }
---@param b { x: number, z: number }
---@return number
local function distance(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.z - b.z) ^ 2)
end

---@param list { name: string }[]
---@param name string
---@return any, integer
local function named(list, name)
  for index, thing in ipairs(list) do
    if thing.name == name then return thing, index end
  end
  return nil, 0
end

---@param name string
---@return boolean
local function is_shunned(name)
  return know.time <= (shunned_until[name] or -1)
end

---@param order Order
---@return muss.Goal
local function haul(order)
  if named(know.objects, order.name) or distance(know.self, order) < 4 then
    -- Crates from different quarters go to different parts of home, and so keep out of each other's way.
    local home = know.zones[1]
    local edge = home.radius * 0.55
    local x, z = math.clamp(order.x - home.x, -edge, edge), math.clamp(order.z - home.z, -edge, edge)
    return { "push", order.name, home.x + x, home.z + z }
  end
  return { "go-to", order.x, order.z }
end

-- How the work on a crate has ended, in the contract net's words, or nil while it goes on.
---@param order Order
---@return muss.LastWord?
local function ending(order)
  if not table.find(know.game.crates, order.name) then return "inform" end
  local outcome = know.outcome
  local is_failing = outcome and outcome.name == order.name and outcome.status == "failed"
  failing_since = is_failing and (failing_since or know.time) or nil
  if outcome and failing_since and know.time - failing_since > (outcome.why == "too-heavy" and 15 or 5) then
    shunned_until[order.name], failing_since = know.time + 20, nil
    return "failure"
  end
  return nil
end

-- The order that gives the most points for the way out and back, among those that pass a test.
---@param is_allowed? fun(order: Order): boolean
---@return Order?
local function best_order(is_allowed)
  local best, most = nil, 0
  for _, order in ipairs(know.game.orders) do
    local worth = order.pushers / (distance(know.self, order) + 2 * distance(order, know.zones[1]))
    if worth > most and not is_shunned(order.name) and (not is_allowed or is_allowed(order)) then
      best, most = order, worth
    end
  end
  return best
end

---@type Order? What it works on without a contract
local own_order = nil

-- ---- With a radio

---@param term muss.Term
---@return Order
local function order_in(term)
  return { name = tostring(term[2]), x = tonumber(term[3]) or 0, z = tonumber(term[4]) or 0 }
end

local bidder = net.bidder({
  cost = function(call) return not own_order and distance(know.self, order_in(call.term)) or nil end,
  work = function(job) return ending(order_in(job.term)) end,
})

---@type table<string, integer> The jobs that are not over, by crate
local jobs = {}

-- The foreman calls for all of a crate's pushers at once, and only when that many are free. So no two crates wait for
-- each other's pushers. It cannot bid on its own calls, so it takes the last place when the others are one short.
local function allot()
  local free = #know.roster - 1
  for _, name in ipairs(know.game.crates) do
    free = free - (jobs[name] or 0)
  end
  local order = best_order(function(one)
    local is_open = (jobs[one.name] or 0) == 0 and not (own_order and own_order.name == one.name)
    return is_open and one.pushers <= free + (own_order and 0 or 1)
  end)
  if not order then return end
  jobs[order.name] = math.min(free, order.pushers)
  if jobs[order.name] < order.pushers then
    own_order = order
  end
  local function on_end()
    jobs[order.name] = jobs[order.name] - 1
    shunned_until[order.name] = know.time + 10
  end
  for _ = 1, jobs[order.name] do
    net.announce({ "haul", order.name, order.x, order.z }, { seconds = JOB_SECONDS, wait = 2, on_end = on_end })
  end
end

-- ---- With none

local set_out_at = 1 -- until this time, a gang gathers at home

-- The first of a gang leads it to a crate, and the others take the one that their leader has gone to. One who has lost
-- its leader waits at home, where each haul ends.
---@return muss.Goal
local function work_in_a_gang()
  local _, number = named(know.roster, know.self.name)
  local gangs = math.max(1, math.floor(#know.roster / GANG))
  local leader = know.roster[(number - 1) % gangs + 1].name
  if know.game.orders and know.time > set_out_at then
    own_order = best_order()
  end
  local seen = named(know.friends, leader)
  for _, crate in ipairs(know.objects) do
    local is_open = table.find(know.game.crates, crate.name) and not is_shunned(crate.name)
    local is_at_rest = crate.velocity_x == 0 and crate.velocity_z == 0
    local is_chosen = leader == know.self.name and not know.game.orders and is_at_rest
      or seen and seen.seen and distance(seen, crate) < 3
    if is_open and is_chosen and not own_order then
      own_order = { name = crate.name, x = crate.x, z = crate.z }
    end
  end
  local is_lost = leader ~= know.self.name and not (seen and seen.age < 3)
  if is_lost or know.time <= set_out_at then
    return { "go-to", know.zones[1].x, know.zones[1].z }
  end
  -- No crate has this name, so the leader searches on, past the ones that it has shunned.
  return leader == know.self.name and { "find", "new-crate" } or { "follow", leader }
end

local heard_at, said_hello_at = -math.huge, -math.huge

---@param now muss.Know
---@return muss.Answer
return function(now)
  know = now
  if not know.game.crates then return {} end

  -- tactic contracts: once it hears a friend, it leaves its gang and works by contract
  if #know.messages > 0 then
    heard_at = know.time
  end

  local ending_of_own = own_order and ending(own_order)
  if ending_of_own then
    set_out_at = know.time + (ending_of_own == "inform" and 1.5 or 8)
    own_order = nil
  end
  local has_radio = know.time - heard_at < SILENCE_SECONDS
  ---@type muss.Goal
  local goal = "hold"
  if has_radio and know.game.orders then
    allot()
  elseif not has_radio and not own_order then
    goal = work_in_a_gang()
  end
  local send = net.step(know)
  if know.time - said_hello_at >= HELLO_SECONDS then
    said_hello_at = know.time
    table.insert(send, { term = { "hello" } })
  end
  local order = bidder.job and order_in(bidder.job.term) or own_order
  local tactics = not has_radio and "keep-together" or nil
  return { goal = order and haul(order) or goal, tactics = tactics, send = send, sleep = 0.4, wake = { "message" } }
end
