-- English and Dutch auctions. The auctioneer calls one price after another, as cfp lot(ITEM, PRICE), and each bidder
-- answers propose or refuse. An English price rises until one bidder is left. A Dutch price falls until one proposes.
--
--   local auction = require("muss.auction")
--   local sale = auction.english("sword", { start = 10, step = 5 })   -- sale.status, sale.winner and sale.price
--   local bidder = auction.bidder(function(lot, know) return 40 end)  -- bidder.won
--   return function(know) return { send = auction.step(know) } end

local bidding = require("muss.bidding")
local conversation = require("muss.conversation")
local serving = require("muss.serving")

local PROTOCOLS = { english = "fipa-auction-english", dutch = "fipa-auction-dutch" }

local auction = { step = conversation.step }

-- The auctioneer

---@class muss.Sale
---@field item string
---@field status "running"|"done"|"failed"
---@field why? "failure"|"silence"|"no-bids"
---@field winner? string
---@field price? number

---@class muss.SaleOptions
---@field start? number The first price
---@field step? number
---@field reserve? number The lowest price of a Dutch auction
---@field wait? number The most seconds for each price, and for the winner to confirm
---@field on_end? fun(sale: muss.Sale, know: muss.Know)

local function finish(lot, how, winner, price)
  local sale = lot.sale
  conversation.conclude(sale, how, winner)
  sale.winner = winner
  sale.price = price
  local news = how == "inform" and { "sold", sale.item, winner, price } or { "unsold", sale.item }
  conversation.send("inform", "side", lot, news)
  lot.on_end(sale, conversation.know)
end

local function sell(lot, price, bids)
  bidding.award(lot, { "lot", lot.sale.item, price }, bids, lot.wait, function(how)
    finish(lot, how, bids[1].from, price)
  end)
end

---`leader` is a bid at the price before this one.
local function call_english(lot, price, leader)
  bidding.call(lot, { "lot", lot.sale.item, price }, lot.wait, function(bids)
    if #bids > 1 then
      call_english(lot, price + lot.step, bids[1])
    elseif #bids == 1 then
      sell(lot, price, bids)
    elseif leader then
      sell(lot, leader.amount, { leader })
    else
      finish(lot, "no-bids")
    end
  end)
end

local function call_dutch(lot, price)
  bidding.call(lot, { "lot", lot.sale.item, price }, lot.wait, function(bids)
    if #bids > 0 then
      sell(lot, price, bids)
    elseif price - lot.step >= lot.reserve then
      call_dutch(lot, price - lot.step)
    else
      finish(lot, "no-bids")
    end
  end)
end

local function open(lot, item, protocol, call)
  lot.sale = { item = item, status = "running" }
  lot.protocol = protocol
  conversation.soon(function()
    lot.id = conversation.new_id()
    call(lot, lot.start)
  end)
  return lot.sale
end

---@param item string
---@param options? muss.SaleOptions
---@return muss.Sale
function auction.english(item, options)
  local lot = conversation.options(options, { start = 0, step = 1, wait = 10, on_end = conversation.ignore })
  conversation.expect(type(item) == "string", "the name of an item")
  conversation.expect(lot.step > 0, "a step above 0")
  return open(lot, item, PROTOCOLS.english, call_english)
end

---@param item string
---@param options muss.SaleOptions
---@return muss.Sale
function auction.dutch(item, options)
  local defaults = { start = 0, step = 1, reserve = 0, wait = 10, on_end = conversation.ignore }
  local lot = conversation.options(options, defaults)
  conversation.expect(type(item) == "string", "the name of an item")
  conversation.expect(lot.step > 0, "a step above 0")
  conversation.expect(options and options.start and lot.start >= lot.reserve, "a start, of at least the reserve")
  return open(lot, item, PROTOCOLS.dutch, call_dutch)
end

-- The bidder

---@class muss.Lot
---@field from string
---@field kind "english"|"dutch"
---@field item string
---@field price number

local is_bidding = false

---@param kind "english"|"dutch"
---@param message muss.Heard|muss.Duty
---@return muss.Lot?
local function lot_in(kind, message)
  local price = bidding.last_number(message.term)
  if message.term[1] ~= "lot" or #message.term ~= 3 or not price then return nil end
  return { from = message.from, kind = kind, item = message.term[2] --[[@as string]], price = price }
end

---`limit_for` gives the most that it would pay for a lot, or nil if it does not want it.
---@param limit_for fun(lot: muss.Lot, know: muss.Know): number?
---@return { won: muss.Lot[] }
function auction.bidder(limit_for)
  conversation.expect(type(limit_for) == "function", "a function that gives the most to pay")
  conversation.expect(not is_bidding, "only one call of bidder, before the brain's function")
  is_bidding = true
  local bidder = { won = {} }
  for _, kind in ipairs({ "english", "dutch" }) do
    serving.serve(PROTOCOLS[kind], "accept-proposal", function(award)
      local lot = lot_in(kind, award)
      if not lot then return "failure" end
      table.insert(bidder.won, lot)
      return "inform"
    end)
    bidding.answer(PROTOCOLS[kind], function(call)
      local lot = lot_in(kind, call)
      local limit = lot and limit_for(lot, conversation.know)
      if not lot or not limit then return nil end
      if type(limit) ~= "number" then
        error("a bidder's function returns a number, or nil to refuse")
      end
      return lot.price <= limit and call.term or nil
    end)
  end
  return bidder
end

return auction
