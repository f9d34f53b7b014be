-- One agent asks another to do something: request, then refuse or agree, then inform or failure.
--
--   local request = require("muss.request")
--   local asked = request.ask("bob", { "ammo" })              -- asked.status, and then asked.answer
--   request.serve(function(task, know) return "inform", { "ammo", know.self.ammo } end)
--   return function(know) return { send = request.step(know) } end

local conversation = require("muss.conversation")
local serving = require("muss.serving")

local PROTOCOL = "fipa-request"
local REPLIES = { agree = true, refuse = true, inform = true, failure = true }

local request = { step = conversation.step }
local is_serving = false

---@alias muss.Reply "agree"|"refuse"|"inform"|"failure"

---@param to string
---@param term muss.Term
---@param options? { seconds?: number, on_end?: muss.OnEnd }
---@return muss.Result
function request.ask(to, term, options)
  conversation.expect(type(to) == "string", "the name of an agent")
  conversation.expect(conversation.is_term(term), 'a term, such as { "fetch", 3, 4 }')
  local chosen = conversation.options(options, { seconds = 30, on_end = conversation.ignore })
  local result = { term = term, status = "running" }
  conversation.soon(function()
    local about = { id = conversation.new_id(), protocol = PROTOCOL }
    conversation.ask("request", to, about, term, chosen.seconds, function(how, answer)
      conversation.conclude(result, how, to, answer)
      chosen.on_end(result, conversation.know)
    end)
  end)
  return result
end

---`work` returns an act, and may add a term. No act at first is a refusal. After "agree" it is called at each decision,
---until it returns "inform" or "failure", or the deadline comes.
---@param work fun(task: muss.Duty, know: muss.Know): muss.Reply?, muss.Term?
function request.serve(work)
  conversation.expect(type(work) == "function", "a function that does the work")
  conversation.expect(not is_serving, "only one call of serve, before the brain's function")
  is_serving = true
  serving.serve(PROTOCOL, "request", function(task)
    local reply, answer = work(task, conversation.know)
    if reply and not REPLIES[reply] then
      error('a request\'s reply is "agree", "refuse", "inform" or "failure"')
    end
    if task.is_new and not reply then return "refuse" end
    return reply, answer
  end)
end

return request
