-- Checks every field of `know`. Its `why` names each thing that it has met, once. In drill.lua, that is everything.
local FLAGS = {
  "danger", "health_ok", "ammo_ok", "team_near", "enemy_on_sight", "enemy_near", "cover", "help_call", "under_attack",
  "leader",
}
local LOCATED = { distance = "number", x = "number", z = "number", age = "number" }
local CONTACT = { name = "string", seen = "boolean", heading = "number", velocity_x = "number", velocity_z = "number" }
local LISTS = {
  enemies = CONTACT, friends = CONTACT, calls = { name = "string" },
  items = { kind = "string" }, sounds = { kind = "string" }, scents = { kind = "string" },
}

local function check(value, fields)
  for field, kind in fields do
    assert(type(value[field]) == kind, `{field} is not a {kind}`)
  end
end

local met = {}
local told = {}

local function check_proposal(message)
  assert(message.sender == "captain" and message.reply_with == "p2" and message.in_reply_to == "p1")
  assert(string.find(message.content, "^<swap") and string.find(message.text, "^%(propose"))
  assert(message.get("priority") == "7" and message.get("absent") == nil)
  local element = message.element
  assert(element.name == "swap" and element.attributes.post == "north")
  assert(element.children[1].name == "now" and element.text == "please")
  met.messages = true
end

local function think(know)
  check(know, { time = "number" })
  check(know.odds, { enemies = "number", friends = "number" })
  check(know.self, {
    name = "string", association = "string", rank = "string", health = "number", ammo = "number",
    x = "number", z = "number", facing = "number", crouching = "boolean",
  })
  for _, flag in FLAGS do
    check(know, { [flag] = "boolean" })
    met[flag] = met[flag] or know[flag] or nil
  end
  for list, fields in LISTS do
    for _, entry in ipairs(know[list]) do
      check(entry, LOCATED)
      check(entry, fields)
      met[if entry.kind then `{list}.{entry.kind}` else list] = true
    end
  end
  if know.order then
    check(know.order, { from = "string", x = "number", z = "number" })
    assert(know.order.kind ~= "attack" or know.order.name == "foe")
    met[`order.{know.order.kind}`] = true
  end
  if know.task then met[`task.{know.task.kind}`] = true end
  for _, message in ipairs(know.messages) do
    if message.performative == "propose" then check_proposal(message) end
  end

  local untold = {}
  for name in met do
    if not told[name] then table.insert(untold, name) end
  end
  table.sort(untold)
  if untold[1] then told[untold[1]] = true end
  return { why = untold[1] }
end

return { version = 1, think = think }
