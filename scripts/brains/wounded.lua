-- A wounded soldier knows no medic by name. It asks the facilitator, and walks to the aid post that it is told of.
-- Each asks in one of KQML's three ways, by the number that its name ends in.

local WAYS = { "recommend-one", "broker-one", "recruit-one" }
local HEALED = 70

local post, home
local next_question = 1

return function(know)
  home = home or { "go-to", know.self.x, know.self.z }
  if know.self.health >= HEALED then return { goal = home, why = "healed" } end

  local send = {}
  for _, message in ipairs(know.messages) do
    local content = if message.in_reply_to == "aid" then message.content or "" else ""
    local x, z = string.match(content, "<aid pos_x='(%-?[%d.]+)' pos_z='(%-?[%d.]+)'")
    if tonumber(x or "") and tonumber(z or "") then
      post = { "go-to", tonumber(x), tonumber(z) }
    elseif string.find(content, "^%(advertise") then
      send = { { performative = "ask-one", receiver = message.get("from"), content = "<aid/>", reply_with = "aid" } }
    end
  end
  if not post and know.time >= next_question then
    next_question = know.time + 3
    local number = tonumber(string.match(know.self.name, "%d%d?$") or "1")
    table.insert(send, { performative = WAYS[(number - 1) % #WAYS + 1], content = "<aid/>", reply_with = "aid" })
  end
  return { goal = post, send = send, why = if post then "going to the aid post" else "asking for a medic" }
end
