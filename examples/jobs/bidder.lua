-- Bids its distance for each job(NAME, X, Z), and does a job by walking there.

local net = require("muss.contract_net")

---@param job { term: any }
---@param know muss.Know
---@return number
local function distance(job, know)
  local across, along = job.term[3] - know.self.x, job.term[4] - know.self.z
  return math.sqrt(across * across + along * along)
end

local bidder = net.bidder({
  cost = distance,
  work = function(job, know)
    if job.is_new then
      print(know.self.name .. " begins " .. job.term[2])
    end
    if distance(job, know) > 1 then return nil end
    print(know.self.name .. " finishes " .. job.term[2])
    return "inform"
  end,
})

---@type muss.Think
return function(know)
  local send = net.step(know)
  local job = bidder.job
  return { send = send, goal = job and { "go-to", job.term[3], job.term[4] } }
end
