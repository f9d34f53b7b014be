-- Gives each kind of order in turn, calls for help, and sends a message that is outside the vocabulary.
local orders = { "order hold", "order attack foe", "order go-to 0 1" }

return function(know)
  return {
    say = { "help", "position", orders[math.min(know.time // 4.1 + 1, #orders)] },
    send = {
      { performative = "propose", receiver = "pupil", content = "<swap post='north'><now/>please</swap>",
        reply_with = "p2", in_reply_to = "p1", priority = 7 },
    },
  }
end
