-- A medic keeps an aid post. It tells the facilitator so, and answers whoever asks where the post is.

local post

local function answer(message)
  -- A recruited question comes inside a forward, and its answer goes straight to the one who asked.
  local is_recruited = message.performative == "forward" and string.find(message.content or "", "<aid")
  local is_asked = message.performative == "ask-one" and message.element and message.element.name == "aid"
  if not (is_recruited or is_asked) then return nil end
  return {
    receiver = if is_recruited then message.get("from") else message.sender,
    content = string.format("<aid pos_x='%d' pos_z='%d'/>", post.x, post.z),
    in_reply_to = message.reply_with,
  }
end

local next_advert = 0

return function(know)
  for _, item in ipairs(know.items) do
    if item.kind == "health" then post = post or item end
  end
  if not post then return nil end

  local send = {}
  -- A radio may lose a message, so the offer is repeated.
  if know.time >= next_advert then
    next_advert = know.time + 10
    table.insert(send, { performative = "advertise", content = "<aid/>" })
  end
  for _, message in ipairs(know.messages) do
    local reply = #send < 8 and answer(message)
    if reply then table.insert(send, reply) end
  end
  return { send = send }
end
