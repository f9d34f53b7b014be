-- The contract net. A manager calls for bids on each job, and awards it to the cheapest: cfp, then propose or refuse,
-- then accept-proposal or reject-proposal, then inform or failure.
--
--   local net = require("muss.contract_net")
--   local job = net.announce({ "job", "t1", 3, 4 })           -- job.status, and then job.partner
--   local bidder = net.bidder({ cost = function(call, know) … end, work = function(job, know) … end })
--   return function(know) return { send = net.step(know) } end

local bidding = require("muss.bidding")
local conversation = require("muss.conversation")
local serving = require("muss.serving")

local PROTOCOL = "fipa-contract-net"
-- After a call that nobody bids on.
local PAUSE_SECONDS = 1

local net = { step = conversation.step }

-- The manager

-- It holds one call at a time, so that a bidder is not awarded two jobs at once.
local queue = {}
local is_calling = false
local paused_until = 0

local function enqueue(job)
  job.about = { id = conversation.new_id(), protocol = PROTOCOL }
  table.insert(queue, job)
end

local function finish(job, how, partner, answer)
  conversation.conclude(job.result, how, partner, answer)
  job.on_end(job.result, conversation.know)
end

local function try_again(job)
  if conversation.now < job.give_up_at then
    enqueue(job)
  else
    finish(job, "no-bids")
  end
end

local function award(job, bids)
  bidding.award(job.about, job.result.term, bids, job.seconds, function(how, answer)
    -- Only "busy" proves that the job was not begun. After silence it may have been done, so nobody else gets it.
    if how == "failure" and #answer == 1 and answer[1] == "busy" then
      try_again(job)
    else
      finish(job, how, bids[1].from, answer)
    end
  end)
end

conversation.always(function()
  if is_calling or #queue == 0 or conversation.know.time < paused_until then return end
  local job = table.remove(queue, 1)
  is_calling = true
  bidding.call(job.about, job.result.term, job.wait, function(bids)
    is_calling = false
    if #bids > 0 then
      award(job, bids)
    else
      paused_until = conversation.know.time + PAUSE_SECONDS
      try_again(job)
    end
  end)
end)

---A call takes at most `wait`. The manager goes on calling for `seconds`, and the winner has as long for the work.
---@param term muss.Term
---@param options? { seconds?: number, wait?: number, on_end?: muss.OnEnd }
---@return muss.Result
function net.announce(term, options)
  conversation.expect(conversation.is_term(term), 'a term, such as { "job", "t1", 3, 4 }')
  ---@type table
  local job = conversation.options(options, { seconds = 60, wait = 5, on_end = conversation.ignore })
  job.result = { term = term, status = "running" }
  conversation.soon(function()
    job.give_up_at = conversation.now + job.seconds
    enqueue(job)
  end)
  return job.result
end

-- The bidder

---@alias muss.LastWord "inform"|"failure"

---@class muss.Bidder
---@field job? muss.Duty The job that it is doing

---@class muss.BidderSkills
---@field cost fun(call: muss.Heard, know: muss.Know): number? Gives nil to refuse
---@field work fun(job: muss.Duty, know: muss.Know): muss.LastWord?, muss.Term? Gives nil while it goes on

local is_bidding = false

---A bidder does one job at a time, and refuses calls meanwhile.
---@param skills muss.BidderSkills
---@return muss.Bidder
function net.bidder(skills)
  local has_both = type(skills) == "table" and type(skills.cost) == "function" and type(skills.work) == "function"
  conversation.expect(has_both, "a table with the functions cost and work")
  conversation.expect(not is_bidding, "only one call of bidder, before the brain's function")
  is_bidding = true
  local bidder = {}

  conversation.always(function()
    if bidder.job and conversation.now >= bidder.job.deadline then
      bidder.job = nil
    end
  end)
  serving.serve(PROTOCOL, "accept-proposal", function(job)
    if job.is_new and bidder.job then return "failure", { "busy" } end
    bidder.job = job
    local reply, answer = skills.work(job, conversation.know)
    if not reply then return nil end
    if reply ~= "inform" and reply ~= "failure" then
      error('work returns "inform", "failure" or nil')
    end
    bidder.job = nil
    return reply, answer
  end)
  bidding.answer(PROTOCOL, function(call)
    local cost = not bidder.job and skills.cost(call, conversation.know)
    if not cost then return nil end
    if type(cost) ~= "number" then
      error("cost returns a number, or nil to refuse")
    end
    return { "cost", cost }
  end)
  return bidder
end

return net
