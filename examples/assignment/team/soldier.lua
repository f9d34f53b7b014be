local raid = require("raid")

---@param know muss.Know
---@return muss.Answer
return function(know)
  return raid(know)
end
