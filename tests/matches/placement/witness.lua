-- Broadcasts a checksum of all that it knows, so that the least difference changes the match's digest.

local PRIME = 1000000007
local sum = 0

local function add(value)
  if type(value) == "table" then
    local keys = {}
    for key in value do
      table.insert(keys, key)
    end
    table.sort(keys)
    for _, key in keys do
      add(value[key])
    end
  elseif type(value) == "number" then
    -- Dividing by it tells 0 from -0.
    local sign = if 1 / value < 0 then 1 else 0
    sum = (sum * 31 + math.floor(value * 2 ^ 32) % PRIME + sign) % PRIME
  elseif type(value) ~= "function" then
    add(#tostring(value))
  end
end

local GOALS = { "seek-enemy", "attack-near", "attack-cover", "flee", "seek-friend", "patrol", "guard 0 0", "follow agent-0" }
local goal

return function(know)
  add(know)
  add({ know.can_stand(3, 4), know.can_see(0, 0, 9, 9), know.path_length(-12, 12) or 0 })
  if not goal or math.random() < 0.1 then
    goal = GOALS[math.random(#GOALS)]
  end
  return { goal = goal, say = { "enemy side", "rally" }, send = { { content = `<sum value='{sum}'/>` } } }
end
