-- Two agents that tell each other as much as the radio allows.

local function talker(name, x)
  return { name = name, association = "talkers", at = { x, 0 }, brain = "talker.clp", decide_every = 1 }
end

return { time_limit = 200, society = { { name = "talkers" } }, agents = { talker("ada", -5), talker("bob", 5) } }
