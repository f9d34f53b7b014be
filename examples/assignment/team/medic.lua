local raid = require("raid")

local REACH = 3

---@param know muss.Know
---@return muss.Answer
return function(know)
  local answer = raid(know)
  local nearest = know.friends[1]
  if nearest and nearest.distance < REACH then
    answer.act = { "heal", nearest.name }
  end
  return answer
end
