-- Reads the XML of every message that comes, and sends eight new ones at each tick.

local sent, sum = 0, 0

return function(know)
  for _, message in ipairs(know.messages) do
    sum += tonumber(message.element.attributes.n)
  end
  local messages = {}
  for place = 1, 8 do
    sent += 1
    messages[place] = { content = `<count n='{sent}'/>` }
  end
  return { goal = "hold", send = messages }
end
