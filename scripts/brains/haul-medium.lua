-- haul-medium: the foreman calls the whole side to the oldest crate, however few it needs.

local CALL_SECONDS = 1
local PATIENCE_SECONDS = 40 -- the foreman then tries the next crate

---@type muss.Term? The last call: { "haul", name, x, z }
local call = nil
local called_at, began_at, skipped = -math.huge, 0, 0

---@param know muss.Know
---@return muss.Answer
return function(know)
  local send = {}
  for _, message in ipairs(know.messages) do
    call = message.term and message.term[1] == "haul" and message.term or call
  end
  local orders = know.game.orders
  if orders and #orders > 0 and know.time - called_at >= CALL_SECONDS then
    skipped = skipped + (know.time - began_at > PATIENCE_SECONDS and 1 or 0)
    local order = orders[skipped % #orders + 1]
    began_at = call and call[2] == order.name and began_at or know.time
    call, called_at = { "haul", order.name, order.x, order.z }, know.time
    send = { { term = call } }
  end
  local goal = call and { "go-to", call[3], call[4] }
  for _, crate in ipairs(know.objects) do
    if call and crate.name == call[2] then
      goal = { "push", crate.name, know.zones[1].x, know.zones[1].z }
    end
  end
  return { goal = goal, send = send, sleep = 0.4 }
end
