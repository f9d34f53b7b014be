-- An auctioneer in rules sells a sword by English auction, and a shield by Dutch auction, to four bidders in Lua.
--   --set loss=0.2   loses a fifth of the messages

return {
  name = "auction",
  time_limit = 90,
  level = { size = { 20, 20 } },
  radio = { loss = params.loss or 0 },
  society = { { name = "market" } },
  agents = {
    { name = "auctioneer", association = "market", at = { 0, 5 }, facing = 180, brain = "auctioneer.clp" },
    { name = "bidder", count = 4, association = "market", brain = "bidder.lua" },
  },
}
