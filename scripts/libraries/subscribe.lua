-- One agent follows a value of another's: subscribe, then refuse or agree, then inform at each change, until cancel.
-- The subscriber renews it each second, and each renewal is answered with the value. So a lost change is made good,
-- and either side notices when the other has gone.
--
--   local subscribe = require("muss.subscribe")
--   local ammo = subscribe.to("bob", { "ammo" })              -- ammo.answer is the latest value
--   subscribe.publish(function(topic, know) return { "ammo", know.self.ammo } end)
--   return function(know) return { send = subscribe.step(know) } end

local conversation = require("muss.conversation")

local PROTOCOL = "fipa-subscribe"
local MAX_SUBSCRIBERS = 100

local subscribe = { step = conversation.step }
local is_publishing = false

---@class muss.Subscription: muss.Result
---@field cancel fun() Ends it, as done

---@param one any
---@param other any
---@return boolean
local function is_same(one, other)
  if type(one) ~= "table" or type(other) ~= "table" then return one == other end
  for index = 1, math.max(#one, #other) do
    if not is_same(one[index], other[index]) then return false end
  end
  return true
end

---A brain may change its table in place, and that must still count as a change.
---@param part any
---@return any
local function copy(part)
  if type(part) ~= "table" then return part end
  local parts = {}
  for index, inner in ipairs(part) do
    parts[index] = copy(inner)
  end
  return parts
end

---It fails if the publisher is silent for `seconds`.
---@param publisher string
---@param term muss.Term
---@param options? { seconds?: number, on_change?: muss.OnEnd, on_end?: muss.OnEnd }
---@return muss.Subscription
function subscribe.to(publisher, term, options)
  conversation.expect(type(publisher) == "string", "the name of an agent")
  conversation.expect(conversation.is_term(term), 'a term, such as { "ammo" }')
  local ignore = conversation.ignore
  local chosen = conversation.options(options, { seconds = 15, on_change = ignore, on_end = ignore })
  local result = { term = term, status = "running", partner = publisher }
  local question = { act = "subscribe", to = publisher, protocol = PROTOCOL, term = term }

  local function close(how, answer)
    question.is_closed = true
    conversation.conclude(result, how, publisher, answer)
    chosen.on_end(result, conversation.know)
  end
  function question.hear(message)
    if message.from ~= publisher then return end
    if message.act == "refuse" or message.act == "failure" then
      close(message.act, message.term)
    elseif message.act == "inform" then
      question.deadline = conversation.now + chosen.seconds
      if not is_same(result.answer, message.term) then
        result.answer = message.term
        chosen.on_change(result, conversation.know)
      end
    end
  end
  function question.check(is_late)
    if is_late then
      close("silence")
    end
  end
  function result.cancel()
    conversation.soon(function()
      if question.is_closed then return end
      conversation.send("cancel", publisher, question, term)
      close("inform", result.answer)
    end)
  end

  conversation.soon(function()
    question.id = conversation.new_id()
    question.deadline = conversation.now + chosen.seconds
    conversation.keep_asking(question)
  end)
  return result
end

---`value_of` is called for each subscriber at each decision. If it gives nil, that refuses or ends the subscription.
---@param value_of fun(topic: { from: string, term: muss.Term }, know: muss.Know): muss.Term?
function subscribe.publish(value_of)
  conversation.expect(type(value_of) == "function", "a function that gives a topic's value")
  conversation.expect(not is_publishing, "only one call of publish, before the brain's function")
  is_publishing = true
  local topics = {}

  local function hear(message)
    local function is_its_topic(known)
      return known.id == message.id and known.from == message.from
    end
    local topic = conversation.filter(topics, is_its_topic)[1]
    if topic and message.act == "cancel" then
      topic.deadline = 0
    elseif topic and message.act == "subscribe" then
      topic.deadline = message.deadline
      topic.is_renewed = true
    elseif message.act == "subscribe" and #message.term > 0 and #topics < MAX_SUBSCRIBERS then
      table.insert(topics, message)
    end
  end

  ---Returns whether the subscription goes on.
  local function tell(topic)
    if conversation.now >= topic.deadline then return false end
    local value = value_of(topic, conversation.know)
    if not value then
      conversation.send(topic.value and "failure" or "refuse", topic.from, topic, topic.term)
      return false
    end
    if not conversation.is_term(value) then
      error('a value is a list, such as { "ammo", 5 }')
    end
    if not topic.value then
      conversation.send("agree", topic.from, topic, topic.term)
    end
    if topic.is_renewed or not is_same(value, topic.value) then
      conversation.send("inform", topic.from, topic, value)
    end
    topic.value = copy(value)
    topic.is_renewed = false
    return true
  end

  conversation.always(function(heard)
    for _, message in ipairs(heard) do
      if message.protocol == PROTOCOL then
        hear(message)
      end
    end
    topics = conversation.filter(topics, tell)
  end)
end

return subscribe
