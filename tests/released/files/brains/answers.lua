-- Gives every form of answer, each for two seconds.
local TACTICS = "lead-target spare-friends save-rounds focus-fire dodge fire-on-the-move keep-watch sweep keep-together"

local answers = {
  "patrol",
  { goal = "seek-enemy", tactics = TACTICS, say = { "enemy", "position allies", "item side", "ask-position" } },
  { goal = "attack-far", tactics = { "dodge", "lead-target" }, why = "in range" },
  { goal = { "attack-near", "grunt-1" } },
  { "attack-cover", "grunt-2" },
  "flee", "seek-friend", "seek-health", "seek-ammo",
  { goal = "seek-cover", say = { "help side" } },
  "backup",
  { goal = "hold", say = { { "order", "go-to", 1, 2 } } },
  { goal = "go-to 4 -4", say = { "rally" } },
  { "go-to", -4, 4.5 },
  { sticks = { forward = 1, right = -0.5, look = 90, pitch = 5, jump = true, shoot = true } },
  { sticks = { crouch = true, strike = true } },
  { send = { { content = "<note/>" }, { performative = "propose", receiver = "scout-2", content = "<swap/>", reply_with = "p1" } } },
}

print(math.random(), math.pow(2, 0.5), math.sin(1), string.format("%d", 1), utf8.len("é"), bit32.band(3, 1))

-- After the last of them, it answers nil.
return function(know)
  return answers[know.time // 2 + 1]
end
