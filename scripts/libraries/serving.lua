-- Being asked to do something. The work is done once, and each repeat of the question gets the same last word.

local conversation = require("muss.conversation")

local serving = {}

-- A task is remembered until its deadline. A question beyond this many has to be repeated until there is room.
local MAX_TASKS = 100

---@class muss.Duty What this agent has been asked to do
---@field from string
---@field id string
---@field protocol string
---@field deadline number
---@field term muss.Term
---@field is_new boolean True in the decision that first hears it
---@field last_word? { act: string, term: muss.Term }

---@param tasks muss.Duty[]
---@param message muss.Heard
local function take(tasks, message)
  for _, task in ipairs(tasks) do
    if task.id == message.id and task.from == message.from then
      local last_word = task.last_word
      if last_word then
        conversation.send(last_word.act, task.from, task, last_word.term)
      end
      return
    end
  end
  if conversation.now < message.deadline and #message.term > 0 and #tasks < MAX_TASKS then
    table.insert(tasks, {
      from = message.from,
      id = message.id,
      protocol = message.protocol,
      deadline = message.deadline,
      term = message.term,
      is_new = true,
    })
  end
end

---Only a last word, or the first reply, is sent.
---@param task muss.Duty
---@param act string?
---@param answer muss.Term?
local function reply(task, act, answer)
  if answer ~= nil and not conversation.is_term(answer) then
    error('an answer is a list, such as { "ammo", 5 }')
  end
  if act and conversation.FINAL_ACTS[act] then
    task.last_word = { act = act, term = answer or task.term }
  end
  if act and (task.last_word or task.is_new) then
    conversation.send(act, task.from, task, answer or task.term)
  end
  task.is_new = false
end

---Takes each message with this act as a task. `work` is called at each decision, until it gives its last word or the
---deadline comes.
---@param protocol string
---@param act string
---@param work fun(task: muss.Duty): string?, muss.Term?
function serving.serve(protocol, act, work)
  ---@type muss.Duty[]
  local tasks = {}
  conversation.always(function(heard)
    tasks = conversation.filter(tasks, function(task)
      return conversation.now < task.deadline
    end)
    for _, message in ipairs(heard) do
      if message.protocol == protocol and message.act == act then
        take(tasks, message)
      end
    end
    for _, task in ipairs(tasks) do
      if not task.last_word then
        reply(task, work(task))
      end
    end
  end)
end

return serving
