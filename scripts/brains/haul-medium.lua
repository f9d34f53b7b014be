-- haul-medium: the side works in fixed gangs of three, however few a crate needs. The foreman tells each where to go.

local GANG = 3
local CALL_SECONDS = 2

---@type muss.Term? The last call to its own gang: { "haul", gang, name, x, z }
local call = nil
local called_at = -math.huge
---@type string[] The foreman's: each gang's crate
local given = {}

-- A gang keeps its crate until that is home, and then gets the oldest that no other has.
---@param orders { name: string, x: number, z: number }[]
---@param gang integer
---@return muss.Term?
local function call_for(orders, gang)
  local chosen = nil
  for _, order in ipairs(orders) do
    if order.name == given[gang] or not (chosen or table.find(given, order.name)) then
      chosen = order
    end
  end
  given[gang] = chosen and chosen.name or ""
  return chosen and { "haul", gang, chosen.name, chosen.x, chosen.z }
end

---@param know muss.Know
---@return muss.Answer
return function(know)
  local gangs, own_gang = math.max(1, math.floor(#know.roster / GANG)), 1
  for number, member in ipairs(know.roster) do
    own_gang = member.name == know.self.name and number % gangs + 1 or own_gang
  end
  local send = {}
  if know.game.orders and know.time - called_at >= CALL_SECONDS then
    called_at = know.time
    for gang = 1, gangs do
      local term = call_for(know.game.orders, gang)
      send[#send + 1] = term and { term = term }
      call = gang == own_gang and term or call
    end
  end
  for _, message in ipairs(know.messages) do
    local term = message.term
    call = type(term) == "table" and term[1] == "haul" and term[2] == own_gang and term or call
  end
  local goal = call and { "go-to", call[4], call[5] }
  for _, crate in ipairs(know.objects) do
    if call and crate.name == call[3] then
      goal = { "push", crate.name, know.zones[1].x, know.zones[1].z }
    end
  end
  return { goal = goal, send = send, sleep = 1 }
end
