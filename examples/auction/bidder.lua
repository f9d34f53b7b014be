-- Draws a private value from the seed, and bids as theory advises when all values are uniform and independent.

local auction = require("muss.auction")

local value = math.random(0, 100)

auction.bidder(function(lot, know)
  if lot.kind == "english" then return value end
  -- The winner of a Dutch auction pays its own bid, so it pays to bid less than the value.
  local bidders = #know.roster - 1
  return value * (bidders - 1) / bidders
end)

---@type muss.Think
return function(know)
  if know.time == 0 then
    print(know.self.name .. " values each item at " .. value)
  end
  return { send = auction.step(know) }
end
