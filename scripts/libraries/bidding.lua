-- A call for proposals, which the contract net and the auctions share: cfp to the whole side, then propose or refuse
-- from each bidder, then accept-proposal to one and reject-proposal to the rest.
--
-- A call closes when every known bidder has answered, or at its deadline. At first the whole roster counts as bidders.
-- One that lets a call pass is not waited for again, until it answers another.

local conversation = require("muss.conversation")

local bidding = {}

-- A longer roster is not taken for bidders, and the first call then runs to its deadline.
local MAX_GUESSED_BIDDERS = 32
-- Stands for the bidders that are not known yet. It never answers.
local ANYONE = ""

---@class muss.Bid
---@field from string
---@field amount number

---For each protocol, the set of its known bidders.
---@type table<string, table<string, boolean>>
local known = {}

---@param term muss.Term
---@return number?
function bidding.last_number(term)
  local last = term[#term]
  if type(last) == "number" then return last end
  return nil
end

---@param bidders table<string, boolean>
local function guess(bidders)
  local know = conversation.know
  if #know.roster <= MAX_GUESSED_BIDDERS then
    for _, member in ipairs(know.roster) do
      if member.name ~= know.self.name then
        bidders[member.name] = true
      end
    end
  end
  if not next(bidders) then
    bidders[ANYONE] = true
  end
end

---@param one muss.Bid
---@param other muss.Bid
local function is_before(one, other)
  return one.amount < other.amount or (one.amount == other.amount and one.from < other.from)
end

---`on_close` gets the proposals: the lowest amount first, and then by name.
---@param about { id: string, protocol: string }
---@param term muss.Term
---@param wait number
---@param on_close fun(bids: muss.Bid[])
function bidding.call(about, term, wait, on_close)
  known[about.protocol] = known[about.protocol] or {}
  local bidders = known[about.protocol]
  local deadline = conversation.now + wait
  local call = { act = "cfp", to = "side", id = about.id, protocol = about.protocol, deadline = deadline, term = term }
  local has_answered, bids = {}, {}
  if not next(bidders) then
    guess(bidders)
  end

  function call.hear(message)
    if message.act ~= "propose" and message.act ~= "refuse" then return end
    bidders[message.from] = true
    local amount = bidding.last_number(message.term)
    -- An auction's rounds share one conversation, so an answer names its price.
    local is_stale = about.protocol ~= "fipa-contract-net" and amount and amount ~= bidding.last_number(term)
    if has_answered[message.from] or is_stale then return end
    has_answered[message.from] = true
    if message.act == "propose" and amount then
      table.insert(bids, { from = message.from, amount = amount })
    end
  end

  function call.check(is_late)
    if not next(bidders) then
      guess(bidders)
    end
    for name in pairs(bidders) do
      if not has_answered[name] then
        if not is_late then return end
        bidders[name] = nil
      end
    end
    call.is_closed = true
    table.sort(bids, is_before)
    on_close(bids)
  end

  conversation.keep_asking(call)
end

---Accepts the first bid, and rejects the others. `on_end` gets the winner's last word, or "silence".
---@param about { id: string, protocol: string }
---@param term muss.Term
---@param bids muss.Bid[]
---@param seconds number
---@param on_end fun(how: any, answer: muss.Term)
function bidding.award(about, term, bids, seconds, on_end)
  for index = 2, #bids do
    conversation.send("reject-proposal", bids[index].from, about, term)
  end
  conversation.ask("accept-proposal", bids[1].from, about, term, seconds, on_end)
end

---Answers each call. `proposal_for` gives the term to propose, or nil to refuse.
---@param protocol string
---@param proposal_for fun(call: muss.Heard): muss.Term?
function bidding.answer(protocol, proposal_for)
  conversation.always(function(heard)
    for _, call in ipairs(heard) do
      if call.protocol == protocol and call.act == "cfp" and #call.term > 0 then
        local proposal = proposal_for(call)
        conversation.send(proposal and "propose" or "refuse", call.from, call, proposal or call.term)
      end
    end
  end)
end

return bidding
